"""Look up a link's fragment on a page, whichever site generator makes its slugs."""

import re
import unicodedata
from collections import Counter
from functools import cached_property
from urllib.parse import unquote

from coherlint.document.structure import Document, Heading

_ALWAYS_THERE = re.compile(
    r"(?i)|top|readme|toc(?:_[\d.]+)?|l\d+(?:-l?\d+)?|fn(?:ref)?[:-]?\w+|footnotes?(?:[-_]\w+)?|[/!:].*|.*[=\ue000].*"
)
_MARKUP = re.compile(r"(?<=\])\([^()]*+\)|<[^<>`]*+>(?![^`]*+`)|\{[^{}]*+\}|:[a-z_]++:")
_LONGEST_HEADING = 500


def key(text: str) -> str:
    """Generators agree on letters and digits, and on little else."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).lower()))


def is_among(fragment: str, keys: list[str]) -> bool:
    is_known = key(unquote(fragment).removeprefix("user-content-")) in keys
    return is_known or bool(_ALWAYS_THERE.fullmatch(fragment))


class Targets:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._headings: dict[str, list[Heading]] = {}
        seen: Counter[str] = Counter()
        for heading in document.headings:
            keys = self._keys(heading)
            seen.update(keys)
            # GitHub counts the second copy as 1, and some generators as 2.
            keys |= {f"{k}{n}" for k in keys if seen[k] > 1 for n in (seen[k] - 1, seen[k])}
            for name in keys:
                self._headings.setdefault(name, []).append(heading)

    def headings(self, fragment: str) -> list[Heading]:
        return self._headings.get(key(unquote(fragment).removeprefix("user-content-")), [])

    def has(self, fragment: str) -> bool:
        if self.headings(fragment) or _ALWAYS_THERE.fullmatch(fragment):
            return True
        return key(unquote(fragment).removeprefix("user-content-")) in self._others

    @property
    def keys(self) -> list[str]:
        return sorted(self._others.union(self._headings))

    @cached_property
    def _others(self) -> set[str]:
        document = self._document
        titles = re.findall(r"(?m)^title ?[:=](.*)", document.source.text[: document.body_start])
        return {"", *map(key, (*document.anchors.names, *titles))}

    def _keys(self, heading: Heading) -> set[str]:
        written = self._document.source.text[heading.start : heading.end][:_LONGEST_HEADING]
        texts = {
            heading.text[:_LONGEST_HEADING],
            written,
            _MARKUP.sub("", written),
            heading.anchor or "",
        }
        texts |= {
            text.replace("&", word) for text in texts if "&" in text for word in ("and", "amp")
        }
        texts |= {text.replace("'", "39").replace('"', "quot") for text in texts}
        texts |= {text.encode("ascii", "ignore").decode() for text in texts}
        keys = set(map(key, texts))
        return (keys | {name.lstrip("0123456789") for name in keys}) - {""}
