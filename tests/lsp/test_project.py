"""What the real server does with the project around a page: its settings, links and cache."""

import asyncio
import json
import os
import sqlite3
import sys
from contextlib import asynccontextmanager, closing

import pytest
from lsprotocol import types
from pytest_lsp import make_test_lsp_client

from editor import Editor, editing
from pages import SLIPPED

pytestmark = pytest.mark.slow
ARTICLE = "It needs a answer."
ACCEPT = "Accept this phrase for the project"
LOG_OF_TRIALS = """
import coherlint.trial

def damage(self, edits, damage=coherlint.trial.Trial.damage):
    open({!r}, "w").close()
    return damage(self, edits)

coherlint.trial.Trial.damage = damage
"""


@asynccontextmanager
async def capable_editor(folder):
    """One that creates files and registers features, as VS Code does. Gives what is registered."""
    client, published, registered = make_test_lsp_client(), asyncio.Queue(), {}
    handlers = client.protocol.fm.features
    handlers[types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS] = lambda params: published.put_nowait(params)
    handlers[types.CLIENT_REGISTER_CAPABILITY] = lambda params: registered.update(
        {own.method: own.register_options for own in params.registrations}
    )
    await client.start_io(sys.executable, "-m", "coherlint_lsp", "--stdio")
    edits = types.WorkspaceEditClientCapabilities(True, [types.ResourceOperationKind.Create])
    capabilities = types.ClientCapabilities(
        types.WorkspaceClientCapabilities(workspace_edit=edits),
        types.TextDocumentClientCapabilities(types.TextDocumentSyncClientCapabilities(True)),
    )
    await client.initialize_session(types.InitializeParams(capabilities, root_uri=folder.as_uri()))
    try:
        yield Editor(client, published), registered
    finally:
        await client.shutdown_session()
        await client.stop()


async def accept_edit(editor, uri):
    return next((a.edit for a in await editor.actions(uri) if a.title == ACCEPT), None)


def applied(text, edits):
    lines = [*text.splitlines(keepends=True), ""]
    for edit in reversed(edits):
        at = edit.range.start
        assert at == edit.range.end
        line = lines[at.line].encode("utf-16-le")
        parts = line[: 2 * at.character], line[2 * at.character :]
        lines[at.line] = edit.new_text.join(part.decode("utf-16-le") for part in parts)
    return "".join(lines)


async def test_accepting_a_phrase_edits_the_governing_file_and_the_finding_goes(project):
    before = '[tool.coherlint]\r\naccept = [\r\n  "🚀"  # ours\r\n]\r\n'
    project.write("coherlint.toml", "")
    settings = project.write("my docs/pyproject.toml", before)
    uri = (project.root / "my docs/a.md").as_uri()
    async with editing(project.root) as editor:
        editor.open(uri, ARTICLE)
        assert await editor.rules() == ["grammar"]
        after = applied(before, (await accept_edit(editor, uri)).changes[settings.as_uri()])
        assert after == before.replace("  # ours", ',  # ours\r\n  "a answer"')
        editor.file_changed(project.write(settings, after))
        assert await editor.rules() == []


async def test_a_settings_file_is_made_at_the_root_and_then_edited_in_its_buffer(project):
    project.git("init")
    project.write("pyproject.toml", '[project]\nname = "x"\n')
    uri, settings = project.write("docs/a.md", "").as_uri(), project.root / "coherlint.toml"
    async with capable_editor(project.root / "docs") as (editor, registered):
        editor.open(uri, ARTICLE)
        await editor.diagnostics()
        creation, change = (await accept_edit(editor, uri)).document_changes
        assert creation.uri == change.text_document.uri == settings.as_uri()
        assert applied("", change.edits) == 'accept = ["a answer"]\n'
        assert "**/coherlint.toml" in str(registered[types.TEXT_DOCUMENT_DID_CHANGE])

        project.write(settings, "")
        editor.open(
            settings.as_uri(), unsaved := '# Not the the saved text\naccept = ["x"]', "toml"
        )
        assert await editor.rules() == []
        (change,) = (await accept_edit(editor, uri)).document_changes
        assert change.text_document.version == 1
        text = applied(unsaved, change.edits)
        assert text.endswith('["x", "a answer"]')
        editor.type(settings.as_uri(), text)
        await editor.diagnostics()
        assert await accept_edit(editor, uri) is None
        project.write(settings, text)
        editor.save(settings.as_uri())
        published = [await asyncio.wait_for(editor.published.get(), 60) for _ in range(2)]
        assert [list(own.diagnostics) for own in published if own.uri == uri] == [[]]


async def test_a_warning_has_its_level_and_the_hover_has_the_score_of_check(project):
    project.write("coherlint.toml", 'warn = ["garbled"]')
    uri = project.write("a.md", text := f"{SLIPPED}\n# Keys\n\n{ARTICLE}\n").as_uri()
    findings = project.run("--format", "json").files["a.md"]["findings"]
    async with editing(project.root) as editor:
        editor.open(uri, text)
        diagnostics = await editor.diagnostics()
        for diagnostic, finding in zip(diagnostics, findings, strict=True):
            params = types.HoverParams(types.TextDocumentIdentifier(uri), diagnostic.range.start)
            hover = await editor.client.text_document_hover_async(params)
            assert f"scores {finding['score']:.2f} of 1" in hover.contents.value
    assert [types.DiagnosticSeverity(d.severity).name for d in diagnostics] == ["Warning", "Error"]


@pytest.mark.parametrize("event", ["watched file", "save"])
async def test_a_change_to_a_linked_page_is_seen(project, event):
    target = project.write("b.md", "# Setup\n\nIt is easy.\n")
    uri = (project.root / "a.md").as_uri()

    async def rules():
        while (published := await asyncio.wait_for(editor.published.get(), 60)).uri != uri:
            pass
        return [diagnostic.code for diagnostic in published.diagnostics]

    async with editing(project.root) as editor:
        if event == "save":
            editor.open(target.as_uri(), target.read_text())
        editor.open(uri, "Read about [the setup](b.md#setup) first.")
        assert await rules() == []
        for title, expected in ("Start", ["dead-reference"]), ("Setup", []):
            project.write(target, f"# {title}\n\nIt is easy.\n")
            editor.save(target.as_uri()) if event == "save" else editor.file_changed(target)
            assert await rules() == expected


@pytest.mark.parametrize("request_name", ["hover", "code action"])
async def test_no_fix_is_tried_until_one_is_asked_for(project, tmp_path, monkeypatch, request_name):
    log, uri = tmp_path / "tried", (project.root / "a.md").as_uri()
    (tmp_path / "sitecustomize.py").write_text(LOG_OF_TRIALS.format(str(log)))
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    async with editing(project.root) as editor:
        editor.open(uri, ARTICLE)
        assert await editor.rules() == ["grammar"]
        editor.type(uri, f"{ARTICLE}\n")
        assert await editor.rules() == ["grammar"] and not log.exists()
        if request_name == "hover":
            params = types.HoverParams(types.TextDocumentIdentifier(uri), types.Position(0, 10))
            await editor.client.text_document_hover_async(params)
        else:
            await editor.actions(uri)
        assert log.exists()


async def test_no_report_is_written_to_the_disk_cache(project, tmp_path, monkeypatch):
    def stored():
        if not (file := next(tmp_path.glob("cache/**/reports.sqlite"), None)):
            return 0
        with closing(sqlite3.connect(file)) as database:
            return sum(line.startswith("INSERT") for line in database.iterdump())

    monkeypatch.setenv("COHERLINT_CACHE_DIR", str(tmp_path / "cache"))
    uri = project.write("a.md", ARTICLE).as_uri()
    async with editing(project.root) as editor:
        editor.open(uri, ARTICLE)
        assert await editor.rules() == ["grammar"]
        assert await editor.actions(uri) and await editor.actions(uri, ["source.fixAll"])
        editor.save(uri)
        assert await editor.rules() == ["grammar"]
    assert stored() == 0
    assert json.loads(project.run("--format", "json").out)["files"] and stored() > 0
