"""reStructuredText, with what Sphinx adds to it."""

import re

from coherlint.document import Document, Edit
from coherlint.readers.reader import Reader

_ITEM_MARKERS = r"(?:[ \t]*+(?:[-*+•]|\(?(?:\w{1,9}|#)[.)])[ \t])*+[ \t]*+"


def _read(document: Document, text: str) -> None:
    from coherlint.readers.rst.blocks import read_rst

    read_rst(document, text)


def _comment_above(document: Document, start: int, comment: str) -> Edit:
    """Inside the paragraph's list item, or else above the directive or field that it starts in."""
    text = document.source.text
    line = text.rfind("\n", 0, start) + 1
    if not (opening := re.compile(_ITEM_MARKERS).fullmatch(text, line, start)):
        start = line + len(text[line:start]) - len(text[line:start].lstrip())
    margin = re.sub(r"\S", " ", opening[0] if opening else text[line:start])
    return Edit(start, start, f"{comment}\n\n{margin}")


READERS = (
    Reader(
        name="reStructuredText",
        suffixes=(".rst", ".rest"),
        language_ids=("restructuredtext", "rst"),
        read=_read,
        comment=".. {}",
        comment_above=_comment_above,
    ),
)
