"""Find what a reference can point at, besides the titles."""

import re

from coherlint.document import Document
from coherlint.document.structure import Anchors

_TARGET = re.compile(
    r"\.\. ++_`?([^`\n]{1,200}?)`?:(?=\s|$)|\.\. ++\[#?([\w.-]*+)\]|_`([^`]{1,200}+)`"
    r"|`([^`<]{1,200}+)<[^`<>]{1,2000}+>`_(?!_)|`<([^`<>]{1,200}+)>`_|:name: (.*)"
)
_GENERATED = re.compile(r"^[ \t]*+(?:\.\. ++(?:\w*include|auto\w+|raw) ?::|\{%)", re.M)


def find_anchors(document: Document) -> Anchors:
    text = document.source.text
    found = [*_TARGET.finditer(text)]
    # A footnote that is numbered automatically can be called by its number too.
    footnotes = sum(match[2] is not None for match in found) if "[#" in text else 0
    names = [*(match[match.lastindex or 0] for match in found), *map(str, range(footnotes + 1))]
    return Anchors(names, bool(_GENERATED.search(text)))
