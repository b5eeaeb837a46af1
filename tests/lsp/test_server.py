"""The real server with the bundled model, driven over standard input and output."""

import asyncio
import json
import re
import subprocess
import sys

import pytest
from lsprotocol import types

from editor import editing, span
from pages import CLEAN, CUT_OFF, MENDED, REPEAT, SECOND_REPEAT, SLIPPED, TWICE

pytestmark = pytest.mark.slow


async def test_diagnostics_are_the_commands_under_the_same_baseline(project):
    project.write("my docs/a b.md", SECOND_REPEAT)
    project.run("--write-baseline", "base.json")
    project.write("coherlint.toml", 'baseline = "base.json"')
    text = "\n".join([SLIPPED, REPEAT, SECOND_REPEAT, CUT_OFF])
    uri = project.write("my docs/a b.md", text).as_uri()
    async with editing(project.root) as editor:
        editor.open(uri, text)
        shown = [
            f"my docs/a b.md:{d.range.start.line + 1}: {d.code} {d.message}"
            for d in await editor.diagnostics()
        ]
        assert len(shown) == 3
        assert shown == re.sub(r":\d+: ", ": ", project.run("--format", "concise").out).splitlines()
        editor.client.text_document_did_close(
            types.DidCloseTextDocumentParams(types.TextDocumentIdentifier(uri))
        )
        assert await editor.diagnostics() == []


@pytest.mark.parametrize(("encoding", "start", "end"), [("utf-16", 18, 35), ("utf-8", 21, 41)])
async def test_ranges_are_in_the_editors_units(project, encoding, start, end):
    text = "# A\u2028B\f\r\n\r\nPress 🚀 to café. Press 🚀 to café.\r\n"
    async with editing(project.root, encoding=encoding) as editor:
        editor.open("untitled:Untitled-1", text)
        (diagnostic,) = await editor.diagnostics()
    assert diagnostic.range == span(2, start, end)
    assert diagnostic.related_information[0].location.range == span(2, 0, start - 1)


async def test_a_change_drops_the_work_on_the_old_text(project):
    uri = (project.root / "a.md").as_uri()
    book = "\n\n".join(f"Task {n} ends at noon. It took {n} hours." for n in range(5000))
    async with editing(project.root) as editor:
        editor.open(uri, book)
        await asyncio.sleep(1)
        for text in (REPEAT, MENDED, REPEAT + SECOND_REPEAT):
            editor.type(uri, text)
        counts = {}
        while 4 not in counts:  # a short text may be done before the next one arrives
            published = await asyncio.wait_for(editor.published.get(), 60)
            counts[published.version] = len(published.diagnostics)
    assert 1 not in counts and counts[4] == 2


async def test_a_sentence_is_not_truncated_while_it_is_being_typed(project):
    uri = (project.root / "a.md").as_uri()
    async with editing(project.root) as editor:
        editor.open(uri, CUT_OFF.replace(" the\n", "\n"))
        await editor.diagnostics()
        editor.type(uri, CUT_OFF.replace(" the\n", " the \n"))
        assert await editor.rules() == []
        editor.save(uri, types.TextDocumentSaveReason.AfterDelay)
        assert await editor.rules() == []
        editor.save(uri)
        assert await editor.rules() == ["truncated"]
        editor.type(uri, CLEAN + CUT_OFF.replace(" the\n", " the \n"))
        assert await editor.rules() == ["truncated"]


async def test_hover_and_quick_fixes(project):
    uri = (project.root / "a.md").as_uri()
    document = types.TextDocumentIdentifier(uri)
    async with editing(project.root) as editor:
        editor.open(uri, REPEAT.replace("\n", "\r\n"))
        await editor.diagnostics()
        on, off = [
            await editor.client.text_document_hover_async(
                types.HoverParams(document, types.Position(2, column))
            )
            for column in (40, 3)
        ]
        actions = await editor.client.text_document_code_action_async(
            types.CodeActionParams(document, span(2, 40, 40), types.CodeActionContext([]))
        )
    assert off is None
    assert on.contents.kind == "plaintext" and "**" not in on.contents.value
    assert on.contents.value.split("\n\n") == [
        "repeated: An exact check found this, so it scores 0.00 of 1.",
        "Keep the better copy and delete the other.",
        "Fix: Delete the repeated sentence",
    ]
    assert {a.title: [(e.range, e.new_text) for e in a.edit.changes[uri]] for a in actions} == {
        "Delete the repeated sentence": [(span(2, len(TWICE), 2 * len(TWICE) + 1), "")],
        "Suppress repeated here": [(span(2, 0, 0), "<!-- coherlint-disable-next repeated -->\r\n")],
        "Suppress repeated in this file": [
            (span(0, 8, 8), "\r\n\r\n<!-- coherlint-disable-file repeated -->")
        ],
    }


async def test_each_folder_has_its_own_settings_and_they_reload(project):
    settings = project.write("one/coherlint.toml", 'ignore = ["repeated"]')
    one, two = project.root / "one", project.root / "two"
    async with editing(one, two) as editor:

        async def both():
            results = [await asyncio.wait_for(editor.published.get(), 60) for _ in range(2)]
            return [len(r.diagnostics) for r in sorted(results, key=lambda r: r.uri)]

        editor.open((one / "a.md").as_uri(), REPEAT)
        editor.open((two / "a.md").as_uri(), REPEAT)
        assert await both() == [0, 1]
        settings.write_text("")
        editor.file_changed(settings)
        assert await both() == [1, 1]
        editor.client.set_configuration(
            {"ignore": ["repeated"]}, section="coherlint", scope_uri=two.as_uri()
        )
        editor.client.workspace_did_change_configuration(types.DidChangeConfigurationParams(None))
        assert await both() == [1, 0]


@pytest.mark.parametrize("setting", ['"[x](command:y)" = 1', 'model = "gone"', 'baseline = "gone"'])
async def test_a_bad_setting_shows_one_message_and_the_server_lives_on(project, setting):
    settings = project.write("coherlint.toml", setting)
    uri = (project.root / "a.md").as_uri()
    async with editing(project.root) as editor:
        editor.open(uri, MENDED)
        assert await editor.rules() == []
        editor.type(uri, REPEAT)
        assert await editor.rules() == []
        assert await editor.actions(uri, ["source.fixAll"]) == []
        settings.write_text("")
        editor.file_changed(settings)
        assert await editor.rules() == ["repeated"]
        (message,) = editor.client.messages
    assert message.type == types.MessageType.Error and "](" not in message.message


async def test_excluded_files_and_other_text_files_are_left_alone(project):
    project.write("coherlint.toml", 'exclude = ["old/"]')
    async with editing(project.root) as editor:
        for name, rules in {"old/a.txt": [], "a.py": [], "a.txt": ["repeated"]}.items():
            editor.open((project.root / name).as_uri(), f"{TWICE} {TWICE}", "plaintext")
            assert await editor.rules() == rules
        editor.open(
            (project.root / "b.txt").as_uri(), f"# {TWICE} {TWICE}\nclick>=8\n", "plaintext"
        )
        assert await editor.rules() == []


@pytest.mark.parametrize("chosen_by", ["settings file", "editor"])
@pytest.mark.parametrize(("trusted", "rules"), [(False, ["repeated"]), (True, [])])
async def test_only_a_trusted_workspace_chooses_the_model(project, chosen_by, trusted, rules):
    async with editing(project.root, trusted=trusted) as editor:
        if chosen_by == "editor":
            settings = {"model": "missing", "trusted": True}
            editor.client.set_configuration(settings, section="coherlint")
        else:
            project.write("coherlint.toml", 'model = "missing"')
        editor.open((project.root / "a.md").as_uri(), REPEAT)
        assert await editor.rules() == rules


async def test_the_focus_is_underlined_and_fix_all_applies_every_safe_fix(project):
    uri, text = (project.root / "a.md").as_uri(), "It is the the job. It needs a answer. It ends."
    async with editing(project.root) as editor:
        editor.open(uri, text)
        assert [d.range for d in await editor.diagnostics()] == [span(0, 6, 13), span(0, 28, 36)]
        assert await editor.actions(uri, ["refactor"]) == []
        assert {action.kind for action in await editor.actions(uri)} == {"quickfix"}
        (action,) = await editor.actions(uri, ["source.fixAll"])
    (edit,) = action.edit.changes[uri]
    fixed = text[: edit.range.start.character] + edit.new_text + text[edit.range.end.character :]
    assert fixed == "It is the job. It needs an answer. It ends."


async def test_a_markdown_file_edited_as_mdx_gets_mdx_comments(project):
    uri = (project.root / "a.md").as_uri()
    async with editing(project.root) as editor:
        editor.open(uri, f"{TWICE} {TWICE}", "mdx")
        await editor.diagnostics()
        _, *comments = await editor.actions(uri)
    assert [action.edit.changes[uri][0].new_text[:3] for action in comments] == ["{/*", "{/*"]


async def test_only_a_file_that_bears_on_a_page_has_it_checked_again(project):
    target = project.write("b.md", "# Setup\n\nIt is easy.\n")
    async with editing(project.root) as editor:
        editor.open((project.root / "a.md").as_uri(), "Read about [the setup](b.md#setup) first.")
        assert await editor.rules() == []
        editor.file_changed(project.write("package.json", "{}"))
        await asyncio.sleep(0.5)
        assert editor.published.empty()
        editor.file_changed(project.write(target, "# Install\n\nIt is easy.\n"))
        assert await editor.rules() == ["dead-reference"]


async def test_a_misspelt_editor_setting_is_named(project):
    async with editing(project.root, sensitivty="low") as editor:
        editor.open((project.root / "a.md").as_uri(), REPEAT)
        await editor.diagnostics()
        assert "did you mean 'sensitivity'" in editor.client.messages[0].message


@pytest.mark.parametrize(("methods", "status"), [(["exit"], 1), (["shutdown", "exit"], 0)])
def test_exit_says_whether_shutdown_came_first(methods, status):
    messages = [{"id": 0, "method": "initialize", "params": {"capabilities": {}}}]
    messages += [{"method": name} | ({"id": 1} if name == "shutdown" else {}) for name in methods]
    bodies = [json.dumps({"jsonrpc": "2.0"} | message) for message in messages]
    sent = "".join(f"Content-Length: {len(body)}\r\n\r\n{body}" for body in bodies).encode()
    run = subprocess.run([sys.executable, "-m", "coherlint_lsp"], input=sent, capture_output=True)
    assert run.returncode == status
