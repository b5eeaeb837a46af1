"""A document's parts in the order of reading, inside the lists and quotes that hold them."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from coherlint.document import Block, Document, Heading, Span

_RUN_OF_LINES = re.compile(r"(?m)^(?=.*[^\W\d]).+(?:\n(?=.*[^\W\d]).+)*")
"""Each has a letter."""


class Unread(NamedTuple):
    """Lines that are neither prose nor code, such as a term, an image or front matter."""

    start: int
    end: int


Leaf = Block | Heading | Span | Unread
"""A span is code or a table, which is shown as it was written."""


class _Container(NamedTuple):
    start: int
    end: int
    depth: int
    """Of two with one range, the lower holds the other."""
    opening: str
    closing: str


def layout(document: Document) -> Iterator[Leaf | str]:
    """Each leaf, and between them the tags that open and close containers."""
    leaves: list[Leaf] = [*document.headings, *document.blocks, *document.tables]
    leaves += (Span(code.start, code.end) for code in document.code if code.is_block)
    parts: list[Leaf | _Container] = [*leaves, *_unread(document.source.text, leaves)]
    parts = sorted(
        [*parts, *_containers(document)],
        key=lambda p: (p.start, -p.end, p.depth) if isinstance(p, _Container) else (p.start, 0, 0),
    )
    opened: list[_Container] = []
    for part in parts:
        while opened and opened[-1].end <= part.start:
            yield opened.pop().closing
        if isinstance(part, _Container):
            opened.append(part)
        yield part.opening if isinstance(part, _Container) else part
    yield from (container.closing for container in reversed(opened))


def _unread(text: str, leaves: Iterable[Leaf]) -> Iterator[Unread]:
    reached = 0
    for start, end in [*sorted((leaf.start, leaf.end) for leaf in leaves), (len(text), len(text))]:
        stop = start if start == len(text) else text.rfind("\n", reached, start)
        yield from (Unread(*run.span()) for run in _RUN_OF_LINES.finditer(text, reached, stop))
        reached = max(reached, end)


def _containers(document: Document) -> Iterator[_Container]:
    for quote in document.quotes:
        yield _Container(*quote, 0, "<blockquote>", "</blockquote>")
    for items in document.lists:
        first = items.first_number
        tags = ("<ul>", "</ul>") if first is None else (f'<ol start="{first}">', "</ol>")
        yield _Container(items.start, items.end, 1, *tags)
        yield from (_Container(*item, 2, "<li>", "</li>") for item in items.items)
