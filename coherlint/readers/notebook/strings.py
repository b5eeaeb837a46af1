"""Find the cells in a notebook's JSON, with the place of each string of their sources."""

import json
from collections.abc import Iterator
from typing import NamedTuple

from coherlint.document import Span
from coherlint.errors import InputError
from coherlint.regex import regex

_BETWEEN = regex(r"[\s,:]*+")
_DECODER = json.JSONDecoder()


class SavedCell(NamedTuple):
    is_markdown: bool
    start: int
    """Of its source."""
    strings: list[Span]
    """Without their quotes."""


def find_cells(text: str) -> list[SavedCell]:
    kinds = _cell_types(text)
    cells = _children(text, _members(text, text.index("{"))["cells"].start)
    found = []
    for kind, cell in zip(kinds, cells, strict=True):
        source = _members(text, cell.start)["source"]
        strings = _children(text, source.start) if text[source.start] == "[" else [source]
        inside = [Span(start + 1, end - 1) for start, end in strings]
        found.append(SavedCell(kind == "markdown", source.start, inside))
    return found


def _cell_types(text: str) -> list[str]:
    """Raises an error that says what keeps the text from being a notebook."""
    try:
        notebook = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"not a notebook: {_cause(text, error)}") from error
    version = notebook.get("nbformat", 4) if isinstance(notebook, dict) else 4
    if version != 4:
        raise InputError(
            f"its notebook format is {str(version)[:20]}, and only 4 is read; "
            "save it again in Jupyter"
        )
    if not isinstance(notebook, dict) or not isinstance(cells := notebook.get("cells"), list):
        raise InputError("not a notebook: it has no list of cells")
    for number, cell in enumerate(cells, 1):
        if not isinstance(cell, dict) or not isinstance(cell.get("cell_type"), str):
            raise InputError(f"cell {number} has no cell_type")
        source = cell.get("source")
        if not all(isinstance(s, str) for s in (source if isinstance(source, list) else [source])):
            raise InputError(f"the source of cell {number} is not a string or a list of strings")
    return [cell["cell_type"] for cell in cells]


def _cause(text: str, error: Exception) -> str:
    if not isinstance(error, json.JSONDecodeError):
        return "its JSON is nested too deep, or has a number that is too long"
    if not text.strip():
        return "the file is empty"
    if text.startswith("version https://git-lfs"):
        return "it is a Git LFS pointer; run `git lfs pull`"
    if text.startswith("<<<<<<<", error.pos):
        return f"it has a merge conflict at line {error.lineno}"
    return f"its JSON is broken at line {error.lineno}, column {error.colno}: {error.msg}"


def _children(text: str, at: int) -> Iterator[Span]:
    """What the array or object at `at` holds, keys too. The JSON is known to be sound."""
    at += 1
    while (gap := _BETWEEN.match(text, at)) and text[gap.end()] not in "]}":
        at = _DECODER.raw_decode(text, gap.end())[1]
        yield Span(gap.end(), at)


def _members(text: str, at: int) -> dict[str, Span]:
    spans = _children(text, at)
    return {json.loads(text[key.start : key.end]): next(spans) for key in spans}
