"""One version of a document, and the editor's terms for places and edits in it."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from lsprotocol import types

from coherlint.document import Edit, Range, Source
from coherlint.readers import source_of
from coherlint_lsp.checking import Buffer, edit_end, shared_start
from coherlint_lsp.positions import editor_range


class Part(NamedTuple):
    """A text document of the protocol: a whole page, or one cell."""

    uri: str
    version: int
    text: str
    is_prose: bool = True


@dataclass(frozen=True)
class Snapshot:
    parts: tuple[Part, ...]
    buffer: Buffer
    encoding: str

    @cached_property
    def source(self) -> Source:
        return source_of(self.buffer.text, self.buffer.filename)

    def location(self, place: Range) -> types.Location:
        at, inside = self._in_part(*self.source.span(place))
        return types.Location(self.parts[at].uri, inside)

    def difference(self, uri: str, after: Source) -> Edit | None:
        """One edit of one part, from the first character that changes to the last."""
        at, before = [part.uri for part in self.parts].index(uri), self.source
        base = before.cells[at].start if before.cells else 0
        old, new = (s.text[slice(*s.cells[at][:2])] if s.cells else s.text for s in (before, after))
        if old == new:
            return None
        end = edit_end(old, new)
        start = min(end, shared_start(old, new))
        return Edit(base + start, base + len(old) - len(new) + end, new[start:end])

    def workspace_edit(self, edits: Iterable[Edit], versioned: bool) -> types.WorkspaceEdit:
        changes: dict[Part, list[types.TextEdit]] = defaultdict(list)
        for start, end, text in edits:
            at, inside = self._in_part(start, end)
            written = text.replace("\n", self._part_sources[at].line_end)
            changes[self.parts[at]].append(types.TextEdit(inside, written))
        if not versioned:
            return types.WorkspaceEdit(changes={part.uri: some for part, some in changes.items()})
        return types.WorkspaceEdit(
            document_changes=[
                types.TextDocumentEdit(
                    types.OptionalVersionedTextDocumentIdentifier(part.uri, part.version), some
                )
                for part, some in changes.items()
            ]
        )

    @cached_property
    def _part_sources(self) -> list[Source]:
        return [Source(part.text) for part in self.parts]

    def _in_part(self, start: int, end: int) -> tuple[int, types.Range]:
        """The index of the part where a stretch starts, and what lies in that part."""
        at = (self.source.cell_number(start) or 1) - 1
        base = self.source.cells[at].start if self.source.cells else 0
        return at, editor_range(self._part_sources[at], start - base, end - base, self.encoding)
