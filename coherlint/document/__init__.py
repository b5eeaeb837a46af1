"""The document model: what every reader makes and every rule reads."""

from coherlint.document.source import Cell, Edit, Position, Range, Source, Span
from coherlint.document.structure import (
    Block,
    Code,
    Comment,
    Document,
    Heading,
    ItemList,
    Link,
    Section,
    Sentence,
    Word,
)

__all__ = [
    "Block", "Cell", "Code", "Comment", "Document", "Edit", "Heading", "ItemList", "Link",
    "Position", "Range", "Section", "Sentence", "Source", "Span", "Word",
]  # fmt: skip
