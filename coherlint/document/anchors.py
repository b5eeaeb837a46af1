"""Gather a page's anchors from its sections, so that an edit costs only its own section."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from coherlint.document.sections import CachedSection, cached_sections
from coherlint.document.structure import Anchors, Code, Document

Scan = Callable[[str, Sequence[Code]], Iterable[tuple[str, str]]]
"""It takes a section's source and its code. It gives values, each after its field of `Anchors`."""


def gathered_anchors(document: Document, scan: Scan) -> Anchors:
    fields: dict[str, Any] = defaultdict(list, names=[])
    for own in cached_sections(document):
        for field, value in own.memo.get(scan, _scanned, scan, document, own):
            fields[field].append(value)
    fields["is_part"] = "is_part" in fields
    return Anchors(may_have_more="includes" in fields or "generators" in fields, **fields)


def source_and_code(document: Document, own: CachedSection) -> tuple[str, list[Code]]:
    """Offsets count from the section's start."""
    at, code = own.start, own.parts.get("code", ())
    moved = [Code(start - at, end - at, is_block) for start, end, is_block in code]
    return document.source.text[at : own.end], moved


def _scanned(scan: Scan, document: Document, own: CachedSection) -> list[tuple[str, str]]:
    return [*scan(*source_and_code(document, own))]
