"""The core counts code points from 1. Editors count UTF-8, UTF-16 or UTF-32 units from 0."""

from lsprotocol import types

from coherlint.document import Source

CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}


def editor_range(source: Source, start: int, end: int, encoding: str) -> types.Range:
    codec, unit = CODECS[encoding]

    def position(offset: int) -> types.Position:
        line, column = source.position(min(offset, len(source.text)))
        before = source.byte_order_mark * (line == 1) + source.lines[line - 1][: column - 1]
        return types.Position(line - 1, len(before.encode(codec, "surrogatepass")) // unit)

    return types.Range(position(start), position(end))


def overlaps(one: types.Range, other: types.Range) -> bool:
    return one.start <= other.end and other.start <= one.end
