"""Whether a line is laid out in columns, which any change of its length would break."""

import re

from coherlint.regex import regex

_MARGIN = regex(r"[ \t>]*+(?:(?:[-*+•]|\(?\w{1,3}[.)])[ \t]++)?")
_GAP = regex(r"(?<=\S)(?:\s{3,}+|(?<![.!?])(?<![.!?][\"'”’)])\s\s|\s*\t\s*+| ?[|│] ?)(?=\S)")
_LONGEST_ROW = 1000


def in_columns(text: str, offset: int) -> bool:
    """Whether the line at `offset` has wide gaps of its own, or lines up with a neighbour's."""
    before = text[max(0, offset - 2 * _LONGEST_ROW) : offset].split("\n")
    after = text[offset : offset + 2 * _LONGEST_ROW].split("\n")
    line, neighbours = before[-1] + after[0], [*before[-2:-1], *after[1:2]]
    own = _gaps(line)
    if len(own) > 1 or any(gap[0].startswith("   ") for gap in own):
        return True
    starts = {word.start() for word in re.finditer(r"(?<!\S)\S", line.expandtabs())}
    for other in neighbours:
        for gap in _gaps(other):
            if own and gap[0].strip(" ") and gap[0].strip(" ") in own[0][0]:
                return True  # both are parted by tabs, or by bars
            if gap[0].isspace() and len(other[: gap.end()].expandtabs()) in starts:
                return True
    return False


def _gaps(line: str) -> list[re.Match[str]]:
    """The gaps between cells. Two spaces after a sentence are none, nor is a bar in code."""
    margin = _MARGIN.match(line)
    assert margin
    line = re.sub("`[^`]*+`", lambda code: "x" * len(code[0]), line)
    return list(_GAP.finditer(line, margin.end()))
