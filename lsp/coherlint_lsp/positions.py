"""The core counts code points from 1. Editors count UTF-8, UTF-16 or UTF-32 units from 0."""

from lsprotocol import types

from coherlint.document import Position, Range, Source

_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


class Positions:
    def __init__(self, text: str, source: Source, encoding: str) -> None:
        self._source = source
        self._codec, self._unit = _CODECS[encoding]
        self._byte_order_mark = "\ufeff" if text.startswith("\ufeff") else ""

    def position(self, position: Position) -> types.Position:
        before = self._source.lines[position.line - 1][: position.column - 1]
        if position.line == 1:
            before = self._byte_order_mark + before
        units = len(before.encode(self._codec, "surrogatepass")) // self._unit
        return types.Position(position.line - 1, units)

    def range(self, place: Range) -> types.Range:
        return types.Range(self.position(place.start), self.position(place.end))


def overlaps(one: types.Range, other: types.Range) -> bool:
    return one.start <= other.end and other.start <= one.end
