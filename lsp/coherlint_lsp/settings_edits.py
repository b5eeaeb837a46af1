"""Add a phrase to the `accept` list of a settings file, by insertions alone.

Each likely place is tried, and the TOML parser says whether it was the right one.
"""

import json
import re
import tomllib
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from coherlint.document import Edit, Source

_MOST_TRIES = 20
_STRING = (
    r'"""(?:\\[\s\S]|"(?!"")|[^"\\])*+"{3,5}|' r"'''(?:'(?!'')|[^'])*+'{3,5}"
    r"""|"(?:\\.|[^"\\\n])*+"|'[^'\n]*+'"""
)  # fmt: skip
_GAP = r"(?:\s|#.*+)*+"
_KEY = re.compile(r"""accept["']?[ \t]*+=[ \t]*+\[""")
_ITEM = re.compile(rf"{_GAP}(?P<string>{_STRING})(?P<comma>{_GAP},)?")
_REST_OF_LINE = re.compile(r"[ \t]*+(?:#.*+)?(?=\n)")
_NAME = r"""[ \t]*+["']?{}["']?[ \t]*+"""
_TOOL, _OWN = _NAME.format("tool"), _NAME.format("coherlint")
_HEADER = re.compile(rf"(?m)^([ \t]*+)\[{_TOOL}\.{_OWN}\].*+")
_DOTTED = re.compile(rf"(?m)^((?:{_TOOL}\.)?{_OWN}\.).*+")
_INLINE = re.compile(r"""coherlint["']?[ \t]*+=[ \t]*+\{([ \t]*+)""")
_TABLE = re.compile(r"(?m)^[ \t]*+\[")


def accepting(text: str, phrase: str) -> list[Edit] | None:
    """For a text with LF line ends. None if it is not valid, or has the phrase already."""
    if (wanted := _parsed(text)) is None:
        return None
    tools = wanted.get("tool")
    table = tools.get("coherlint") if isinstance(tools, dict) else wanted
    if not isinstance(table, dict) or not isinstance(known := table.get("accept", []), list):
        return None
    if phrase in known:
        return None
    item = json.dumps(phrase, ensure_ascii=False).replace("\x7f", r"\u007f")
    if "accept" in table:
        tries = (_in_list(text, key.end(), item) for key in _KEY.finditer(text))
    else:
        tries = ([edit] for edit in _new_keys(text, f"accept = [{item}]", table is wanted))
    table["accept"] = [*known, phrase]
    source = Source.of_clean(text)
    right = (e for e in islice(tries, _MOST_TRIES) if _parsed(source.edited(e).text) == wanted)
    return next(right, None)


def _parsed(text: str) -> dict[str, Any] | None:
    try:
        return tomllib.loads(text, parse_float=str)  # nan is not equal to itself
    except (ValueError, RecursionError):
        return None


def _in_list(text: str, start: int, item: str) -> list[Edit]:
    """At its end, on a line of its own if the last item ends its line."""
    last, end = None, start
    while found := _ITEM.match(text, end):
        last, end = found, found.end()
    rest = _REST_OF_LINE.match(text, end)
    if last is None:
        at = rest.end() if rest else start
        return [Edit(at, at, f"\n{_indent(text, start)}  {item}," if rest else item)]
    after, comma = last.end("string"), "," * bool(last["comma"])
    if not rest:
        return [Edit(after, after, f", {item}")]
    line = Edit(rest.end(), rest.end(), f"\n{_indent(text, last.start('string'))}{item}{comma}")
    if comma:
        return [line]
    is_adjacent = after == rest.end()
    return [line._replace(text=f",{line.text}")] if is_adjacent else [Edit(after, after, ","), line]


def _indent(text: str, offset: int) -> str:
    line = text[text.rfind("\n", 0, offset) + 1 : offset]
    return line[: len(line) - len(line.lstrip(" \t"))]


def _new_keys(text: str, setting: str, is_at_top: bool) -> Iterator[Edit]:
    if is_at_top:
        starts = chain((table.start() for table in _TABLE.finditer(text)), [len(text)])
        yield from (_above(text, start, setting) for start in starts)
        return
    for header in _HEADER.finditer(text):
        yield Edit(header.end(), header.end(), f"\n{header[1]}{setting}")
    for dotted in _DOTTED.finditer(text):
        yield Edit(dotted.end(), dotted.end(), f"\n{dotted[1]}{setting}")
    for inline in _INLINE.finditer(text):
        comma = ", " * (text[inline.end() : inline.end() + 1] != "}")
        yield Edit(inline.end(), inline.end(), f"{setting}{comma}")
    # The file has only overrides, and TOML lets their table come after them.
    gap = "\n" if text.endswith("\n") else "\n\n"
    yield Edit(len(text), len(text), f"{gap}[tool.coherlint]\n{setting}\n")


def _above(text: str, start: int, setting: str) -> Edit:
    """Above a table and its comments, or after all else if `start` is the end of the text."""
    lines = text[:start].split("\n")
    if start < len(text):
        lines.pop()
        while lines and lines[-1].lstrip().startswith("#") and not lines[-1].startswith("#:"):
            lines.pop()
    while lines and not lines[-1].strip():
        lines.pop()
    if not lines:
        return Edit(0, 0, f"{setting}\n" + "\n" * (start < len(text) and text[0] != "\n"))
    end = len("\n".join(lines))
    return Edit(end, end, f"\n{setting}")
