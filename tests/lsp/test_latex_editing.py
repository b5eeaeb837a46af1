"""LaTeX through the real server."""

from editor import editing


async def test_a_chapter_is_fixed_and_follows_a_label_in_another_file(project):
    main = "\\begin{document}\\section{Jobs}\\label{jobs}\n\\input{one}\n\\end{document}\n"
    project.write("main.tex", main)
    text = "It is the the job of Section~\\ref{jobs}.\n"
    uri = project.write("one.tex", text).as_uri()
    async with editing(project.root) as editor:
        editor.open(uri, text, "latex")
        assert await editor.rules() == ["garbled"]
        changes = (action.edit.changes or {} for action in await editor.actions(uri))
        edits = [edit.new_text for change in changes for edit in change.get(uri, ())]
        assert {"", "% coherlint-disable-next garbled\n"} <= set(edits)
        editor.file_changed(project.write("main.tex", main.replace("{jobs}", "{work}")))
        assert sorted(await editor.rules()) == ["dead-reference", "garbled"]
