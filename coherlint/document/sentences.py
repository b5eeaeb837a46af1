"""Split a paragraph into sentences, by the habits of technical writing."""

import re
from collections.abc import Iterator

from coherlint.english.abbreviations import (
    BEFORE_A_NUMBER,
    NEVER_FINAL,
    NEVER_OPENING,
    SENTENCE_OPENERS,
    SOMETIMES_FINAL,
)
from coherlint.regex import regex

_STOP = regex(r"""(?<![.!?…])([.!?…]++)["'”’»)\]]*+\s+(?=\S)|[。！？]++[」』）]*+\s*+(?=\S)""")
_LAST_WORD = regex(r"[\w.'’/-]*\Z")
_NEXT_WORD = regex(r"""["'“‘(\[]*([\w-]*)""")
_DOTTED = regex(r"(?:[a-z]\.)+[a-z]|ph\.d")


def sentence_spans(text: str) -> Iterator[tuple[int, int]]:
    """Yield each sentence's offsets. The caller hides code, where no sentence may end."""
    start = len(text) - len(text.lstrip())
    for stop in _STOP.finditer(text):
        if stop[1] is None or _ends_sentence(text, start, stop):
            yield start, stop.start() + len(stop[0].rstrip())
            start = stop.end()
    if start < (end := len(text.rstrip())):
        yield start, end


def _ends_sentence(text: str, start: int, stop: re.Match[str]) -> bool:
    last = _LAST_WORD.search(text, max(start, stop.start() - 30), stop.start())
    following = _NEXT_WORD.match(text, stop.end())
    assert last and following
    before, after = last[0], following[1]
    word = before.lower()
    lower_case = after.islower()
    if text[stop.end()] in ",;:)" or stop.start() == start:
        return False
    if stop[1] != ".":
        return after[:1].isupper() and (bool(before) or text[stop.start() - 1] != " ")
    if before == "ms" and not lower_case:
        return True
    if word in NEVER_FINAL or (word in BEFORE_A_NUMBER and after[:1].isdigit()):
        return False
    if word.isdigit() and len(word) < 3 and last.start() == start:
        return False
    if word in SOMETIMES_FINAL:
        return after[:1].isupper() and (word == "etc" or after.lower() in SENTENCE_OPENERS)
    if _DOTTED.fullmatch(word) or (len(before) == 1 and before.isupper() and _is_name(text, last)):
        return not lower_case and after.lower() in SENTENCE_OPENERS
    if after in NEVER_OPENING or (after.isdigit() and _in_brackets(text, stop.start())):
        return False
    if lower_case:
        # Names such as npm open sentences, but after a short word the stop may be an abbreviation.
        return stop[0][1].isspace() and (len(word) > 3 or word in ("it", "use", "one"))
    return True


def _in_brackets(text: str, at: int) -> bool:
    start = max(0, at - 80)
    return text.rfind("(", start, at) > text.rfind(")", start, at) and text[at + 1] != ")"


def _is_name(text: str, letter: re.Match[str]) -> bool:
    """Tell the initial in "John F. Kennedy" from the language in "written in C. Rust is not"."""
    earlier = text[max(0, letter.start() - 20) : letter.start()].split()
    return not earlier or earlier[-1][0].isupper() or earlier[-1] == "by" or letter[0] not in "CRXN"
