"""The protocol's notebook synchronisation."""

import asyncio

import pytest
from lsprotocol import types

from editor import editing, span
from pages import TWICE

pytestmark = pytest.mark.slow

MARKUP, CODE = types.NotebookCellKind.Markup, types.NotebookCellKind.Code


def cell(number):
    return f"vscode-notebook-cell:/a.ipynb#{number}"


class Notebook:
    def __init__(self, editor, uri, cells):
        self.editor, self.uri, self.count = editor, uri, len(cells)
        listed = [types.NotebookCell(kind, cell(n)) for n, (kind, _) in enumerate(cells)]
        items = [types.TextDocumentItem(cell(n), "", 1, text) for n, (_, text) in enumerate(cells)]
        document = types.NotebookDocument(uri, "jupyter-notebook", 1, listed)
        editor.client.notebook_document_did_open(
            types.DidOpenNotebookDocumentParams(document, items)
        )

    async def diagnostics(self):
        return [await self.editor.diagnostics() for _ in range(self.count)]

    def change(self, **changes):
        event = types.NotebookDocumentChangeEvent(
            cells=types.NotebookDocumentCellChanges(**changes)
        )
        self.editor.client.notebook_document_did_change(
            types.DidChangeNotebookDocumentParams(
                types.VersionedNotebookDocumentIdentifier(2, self.uri), event
            )
        )

    def edit(self, number, edit):
        change = types.TextDocumentContentChangePartial(edit.range, edit.new_text)
        document = types.VersionedTextDocumentIdentifier(2, cell(number))
        self.change(text_content=[types.NotebookDocumentCellContentChanges(document, [change])])


async def test_findings_and_fixes_are_in_the_lines_of_their_cell(project):
    text = f"A\u2028B\r\n\r\n🚀 Go. {TWICE} {TWICE} It reads the the log."
    cells = [(MARKUP, "# Tokens"), (CODE, "x"), (MARKUP, text)]
    async with editing(project.root) as editor:
        notebook = Notebook(editor, (project.root / "a.ipynb").as_uri(), cells)
        first, second, (found, _) = await notebook.diagnostics()
        assert (first, second, found.range) == ([], [], span(2, 40, 72))
        assert found.related_information[0].location == types.Location(cell(2), span(2, 7, 39))
        assert await editor.actions(cell(0), ["source.fixAll"]) == []
        (action,) = await editor.actions(cell(2), ["source.fixAll"])
        notebook.edit(2, *action.edit.changes[cell(2)])
        assert await notebook.diagnostics() == [[], [], [found]]


@pytest.mark.parametrize("changed", [None, 0])
async def test_each_cell_gets_its_fixes_when_all_ask_at_once(project, changed):
    texts = [f"It reads the the {thing} at noon." for thing in ("log", "queue", "mail")]
    async with editing(project.root, debounce=60_000) as editor:
        uri = (project.root / "a.ipynb").as_uri()
        notebook = Notebook(editor, uri, [(MARKUP, text) for text in texts])
        notebook.edit(1, types.TextEdit(span(0, 0, 2), "He"))
        asked = asyncio.gather(*(editor.actions(cell(n), ["source.fixAll"]) for n in range(3)))
        await asyncio.sleep(0)
        if changed is not None:
            notebook.edit(changed, types.TextEdit(span(0, 0, 0), "Wait. "))
        for number, actions in enumerate(await asked):
            edits = [edit for action in actions for edit in action.edit.changes[cell(number)]]
            sizes = [(e.range.end.character - e.range.start.character, e.new_text) for e in edits]
            assert sizes == ([] if number == changed else [(len("the "), "")])


async def test_cells_are_checked_together_as_they_come_and_go(project):
    cells = [(MARKUP, "# Jobs\n\nRun the following command:"), (CODE, "run()")]
    async with editing(project.root) as editor:
        notebook = Notebook(editor, "untitled:Untitled-1.ipynb", cells)
        assert await notebook.diagnostics() == [[], []]
        gone = types.NotebookDocumentCellChangeStructure(
            types.NotebookCellArrayChange(1, 1), did_close=[types.TextDocumentIdentifier(cell(1))]
        )
        notebook.change(structure=gone)
        cleared, (found,) = await notebook.diagnostics()
        assert (cleared, found.code) == ([], "dead-reference")
        editor.client.notebook_document_did_close(
            types.DidCloseNotebookDocumentParams(types.NotebookDocumentIdentifier(notebook.uri), [])
        )
        assert await editor.diagnostics() == []
