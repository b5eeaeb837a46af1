"""The ids that site generators make of a heading.

They agree on its letters and digits, and on little else. A spelling stands for all their ids: it
has `-` where each puts a break, `~` where some do, and `*` where a variable is filled in.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable
from itertools import accumulate

from coherlint.document.memo import memoised
from coherlint.regex import regex

_LONGEST = 500
_MARKUP = regex(
    r"(?<=\])(?:\([^()]*+\)|\[[^\[\]]*+\])|<[^<>`]*+>(?![^`]*+`)|\{[^{}]*+\}|:[a-z_\d+-]++:"
    r"|\((?:C|R|TM)\)"
)
_VARIABLE = regex(r"\{[{%][^{}]*+\}\}?|\{[\w.:-]++\}(?!`)|\|[\w-]++\||%[\w.-]++%")
_UNSURE_BREAK = regex(r"(?<=[a-z])(?=[A-Z\d])|(?<=\d)(?=[a-zA-Z])|(?<=[A-Z])(?=\d|[A-Z][a-z])")
_BREAK = regex(r"[\W_]+")
_PLAIN = regex(r"#+ (?!.*(?:--|\.\.|:\S+:|\b_|_\b|  ))[A-Za-z\d ,.:?/()'`_-]+\n?")
_WORDS_FOR_MARKS = ({"&": "and"}, {"&": "amp", "'": "39", '"': "quot", "<": "lt", ">": "gt"})


def key(text: str) -> str:
    """Its letters and digits alone."""
    return _BREAK.sub("", unicodedata.normalize("NFKD", text).lower())


def label_name(label: str) -> str:
    """Sphinx compares labels whole, but for case and spaces."""
    return " ".join(label.replace("\\", "").lower().strip("\"' ").split())


def spellings(text: str, written: str = "") -> list[str]:
    """Of an id, or of a heading with its source."""
    text, written = text[:_LONGEST], written[:_LONGEST]
    texts = {text, written, _MARKUP.sub("", written)}
    for words in _WORDS_FOR_MARKS:
        table = {ord(mark): f"~{word}~" for mark, word in words.items()}
        texts |= {own.translate(table) for own in texts if not words.keys().isdisjoint(own)}
    texts |= {re.sub(r"[^\0-\x7f]", "~", own) for own in texts if not own.isascii()}
    found = set(map(_spelled, texts))
    found |= {own.lstrip("0123456789-~") for own in found if written}
    if len(parts := _VARIABLE.split(written or text)) > 1:
        found.add("*".join(key(_MARKUP.sub("", part)) for part in parts))
    return sorted(found - {""})


def key_of_spelling(spelling: str) -> str:
    return spelling.replace("-", "").replace("~", "")


def fits(fragment: str, spelling: str, needs_breaks: bool) -> bool:
    """Whether a fragment with the same letters and digits parts them in the same places."""
    words = _words(fragment)
    if "-".join(words) == spelling:
        return True
    breaks = _ends(words)
    needed = _ends(spelling.replace("~", "").split("-")) if needs_breaks else set()
    return needed <= breaks <= _ends(re.split("[-~]", spelling))


def fills(letters: str, spelling: str) -> bool:
    """Whether some values of a spelling's variables give these letters and digits."""
    first, *middle, last = spelling.split("*")
    at = len(first)
    for part in middle:
        if (at := letters.find(part, at)) < 0:
            return False
        at += len(part)
    return letters.startswith(first) and letters[at:].endswith(last)


def is_plain(written: str) -> bool:
    """Whether a Markdown heading is so simple that no extension changes its id."""
    return len(written) < _LONGEST and bool(_PLAIN.fullmatch(written))


def github_slug(text: str) -> str:
    return re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-")


def python_markdown_slug(text: str) -> str:
    return re.sub(r"[-\s]+", "-", re.sub(r"[^\w\s-]", "", text.lower()).strip())


def asciidoctor_slug(text: str) -> str:
    return re.sub(r"[ ._-]+", "_", "_" + re.sub(r"[^\w .-]", "", text.lower())).rstrip("_")


SLUGS: dict[str, Callable[[str], str]] = {
    "github": github_slug,
    "python-markdown": python_markdown_slug,
}


def _spelled(text: str) -> str:
    if not text.isascii():
        text = unicodedata.normalize("NFKD", re.sub(r"[^\S ]", "~", text))
    marked = _UNSURE_BREAK.sub("~", text).lower()
    return _BREAK.sub(lambda gap: "-" if " " in gap[0] else "~", marked).strip("-~")


@memoised
def _words(fragment: str) -> list[str]:
    return [*filter(None, _BREAK.split(unicodedata.normalize("NFKD", fragment).lower()))]


def _ends(words: Iterable[str]) -> set[int]:
    return set(accumulate(map(len, words)))
