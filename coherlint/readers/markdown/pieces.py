"""Read a page in pieces that end at its headings, so that an edit costs only its own piece."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise, takewhile
from typing import NamedTuple

from coherlint.document import Cell, Comment, Document, Section, Source
from coherlint.document.memo import Memo
from coherlint.document.moving import add_moved_parts, moved_blocks, moved_heading
from coherlint.document.structure import Anchors
from coherlint.readers.builder import Builder
from coherlint.readers.markdown.containers import front_matter_end, unwrap_containers
from coherlint.readers.markdown.events import EventReader
from coherlint.readers.markdown.masking import SENTINELS, Gap, Masked, blank, mask_tags
from coherlint.readers.markdown.parser import NEXT_HEADING, definitions, events, labels

_Gaps = tuple[tuple[int, Gap], ...]


class _Piece(NamedTuple):
    start: int
    """Where it stood when it was read."""
    parts: Document


def read_markdown(document: Document, text: str, mdx: bool) -> None:
    document.find_anchors, document.body_start = _anchors, front_matter_end(text)
    masked = _masked(text, mdx)
    starts = [0, *(at for at in masked.headings if at)]
    pieces = [*takewhile(bool, _pieces(masked, starts, document.memo))]
    if len(pieces) < len(starts):  # the parser takes a heading for code or HTML
        starts = starts[: len(pieces) + 1]
        pieces = [*_pieces(masked, starts, document.memo)]
    for start, piece in zip(starts, pieces, strict=True):
        assert piece
        _append(document, piece, start)
    _add_comments(document, masked, 0)


def _pieces(masked: Masked, starts: list[int], memo: Memo) -> Iterator[_Piece | None]:
    texts = [masked.text[start:end] for start, end in pairwise([*starts, len(masked.text)])]
    defined: dict[str, str] = {}
    for text in reversed(texts):  # the first definition of a label holds
        if "]:" in text:
            defined |= memo.get((definitions, text), definitions, text)
    gap_starts = [start for start, _ in masked.gaps]
    for start, text in zip(starts, texts, strict=True):
        # A gap at the start of a heading goes before it.
        first = bisect_right(gap_starts, start) if start else 0
        stop = bisect_right(gap_starts, start + len(text))
        gaps = tuple([(at - start, gap) for at, gap in masked.gaps[first:stop]])
        used = memo.get((labels, text), labels, text) if defined else frozenset()
        content = text, gaps, "".join(_lines(used, defined)), start == starts[-1]
        yield memo.get((_read_piece, *content), _read_piece, start, *content)


def read_cells(document: Document, text: str) -> None:
    """Each cell is parsed alone, so what it leaves open does not run into the next."""
    document.find_anchors, builder, cells = _anchors, Builder(document), document.source.cells
    prose: dict[Cell, Masked] = {
        cell: _masked(text[cell.start : cell.end], mdx=False) for cell in cells if cell.is_prose
    }
    defined: dict[str, str] = {}
    for masked in prose.values():
        defined = definitions(masked.text) | defined
    for cell in cells:
        if own := prose.get(cell):
            before = "".join(_lines(labels(own.text), defined))
            _feed(builder, cell.start, own.text, tuple(own.gaps), before, is_last=True)
            _add_comments(document, own, cell.start)
        else:
            builder.add_code(cell.start, cell.end)
    if first := next((cell for cell in prose if cell.start < cell.end), None):
        document.body_start = first.start + front_matter_end(text[first.start : first.end])


def _masked(text: str, mdx: bool) -> Masked:
    body = front_matter_end(text)
    text = blank(text[:body]) + re.sub(f"[{SENTINELS}]", "\ufffd", text[body:])
    masked = mask_tags(text, mdx)
    unwrap_containers(masked, text, mdx)
    masked.gaps.sort()
    return masked


def _lines(used: frozenset[str], defined: dict[str, str]) -> Iterator[str]:
    return (defined[label] for label in sorted(used) if label in defined)


def _read_piece(start: int, text: str, gaps: _Gaps, before: str, is_last: bool) -> _Piece | None:
    parts = Document(Source(""), [Section(start)])
    is_closed = _feed(Builder(parts), start, text, gaps, before, is_last)
    return _Piece(start, parts) if is_closed else None


def _feed(builder: Builder, start: int, text: str, gaps: _Gaps, before: str, is_last: bool) -> bool:
    """`before` defines the text's labels. False if no heading could follow the text."""
    before = before and f"{before}{NEXT_HEADING}"
    reader = EventReader(builder, text, start, [(start + at, gap) for at, gap in gaps])
    shift, end, is_closed = start - len(before), len(before) + len(text), is_last
    for name, value, first, stop in events(before + text + NEXT_HEADING * (not is_last)):
        if first >= end and not is_last:
            is_closed = name == "Start" and "Heading" in value and not reader.unread_depth
            break
        if first >= len(before):
            reader.take(name, value, first + shift, stop + shift)
    reader.finish()
    return is_closed


def _append(document: Document, piece: _Piece, start: int) -> None:
    by, sections = start - piece.start, document.sections
    add_moved_parts(document, piece.parts, by)
    outer = sections[-1].headings
    # A later piece opens with a heading, so its first section is empty.
    for section in piece.parts.sections[1:] if start else piece.parts.sections:
        own = [moved_heading(heading, by) for heading in section.headings]
        above = [heading for heading in outer if heading.level < own[0].level] if own else outer
        sections[-1].end = section.start + by
        blocks = moved_blocks(section.blocks, by)
        sections.append(
            Section(section.start + by, len(document.source.text), (*above, *own), blocks)
        )
    if not start:
        del sections[0]


def _add_comments(document: Document, masked: Masked, base: int) -> None:
    for text, start, end in sorted(masked.comments, key=lambda comment: comment.start):
        if not document.is_code(base + start):
            document.comments.append(Comment(text, base + start, base + end))


def _anchors(document: Document) -> Anchors:
    from coherlint.readers.markdown.anchors import find_anchors

    return find_anchors(document)
