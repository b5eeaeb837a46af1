"""Follow the protocol's messages about a notebook, whose changes always come as edits."""

import re
from collections.abc import Iterable, Sequence

from lsprotocol import types

from coherlint_lsp.checking import NOTEBOOK
from coherlint_lsp.positions import CODECS
from coherlint_lsp.snapshot import Part

SYNC = types.NotebookDocumentSyncOptions(
    [types.NotebookDocumentFilterWithNotebook(NOTEBOOK)], save=True
)


def opened(
    cells: Iterable[types.NotebookCell], items: Iterable[types.TextDocumentItem]
) -> list[Part]:
    return _in_order(cells, {item.uri: Part(item.uri, item.version, item.text) for item in items})


def changed(
    old: Sequence[Part],
    cells: Iterable[types.NotebookCell],
    changes: types.NotebookDocumentCellChanges,
    encoding: str,
) -> list[Part]:
    """`cells` are in their new order."""
    parts = {part.uri: part for part in old}
    for item in (changes.structure and changes.structure.did_open) or ():
        parts[item.uri] = Part(item.uri, item.version, item.text)
    for content in changes.text_content or ():
        uri = content.document.uri
        text = parts[uri].text if uri in parts else ""
        for change in content.changes:
            if isinstance(change, types.TextDocumentContentChangePartial):
                start, end = (
                    _index(text, at, encoding) for at in (change.range.start, change.range.end)
                )
                text = text[:start] + change.text + text[end:]
            else:
                text = change.text
        parts[uri] = Part(uri, content.document.version, text)
    return _in_order(cells, parts)


def _in_order(cells: Iterable[types.NotebookCell], parts: dict[str, Part]) -> list[Part]:
    return [
        parts[cell.document]._replace(is_prose=cell.kind == types.NotebookCellKind.Markup)
        for cell in cells
        if cell.document in parts
    ]


def _index(text: str, position: types.Position, encoding: str) -> int:
    lines = [*re.finditer(r"([^\r\n]*)(?:\r\n?|\n|\Z)", text)]
    if position.line >= len(lines):
        return len(text)
    line, (codec, unit) = lines[position.line], CODECS[encoding]
    before = line[1].encode(codec, "surrogatepass")[: position.character * unit]
    return line.start() + len(before.decode(codec, "surrogatepass"))
