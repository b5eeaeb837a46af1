import pytest

from coherlint.document import Edit
from coherlint.document.protection import Protection
from coherlint.readers import read


def allows(marked, name, new):
    """Whether the text between « and » may give way to `new`."""
    edit = Edit(marked.index("«"), marked.index("»") - 1, new)
    return Protection(read(marked.replace("«", "").replace("»", ""), name)).allows([edit])


PROTECTED = {
    "a.md": [
        'It says "read «this» file" to us.',
        "It says “read «this» file” to us.",
        "It says 'read «this» file' to us.",
        "It says ‘the users’ copy of «this» file’ to us.",
        'It says "Stop. Read «this» file. Go on." to us.',
        'It says "read «this» file and stops.',
        'It says: "Stop.\n\nRead «this» file.\n\nThen go on."',
        "It says <q>read «this» file</q> to us.",
        "> Read «this» file.",
        "> - Read «this» file.",
        "> [!quote]\n> Read «this» file.",
        "<blockquote>\n\nRead «this» file.\n\n</blockquote>",
        "!!! quote\n    Read «this» file.",
        "```{epigraph}\nRead «this» file.\n```",
        "Read «this» file [sic] now.",
        "Read «this» file (sic).",
        "Read «this» file. [sic] It goes on.",
        "Read [«this» file](a.md) now.",
        "Read [«this» file] now.",
        "Read [it](«this».md) now.",
        "Read https://example.org/«this» now.",
        'Read <a href="a.md">«this» file</a> now.',
        "Read `«this» file` now.",
        "Read «`this`» now.",
        "Read <code>«this» file</code> now.",
        "Read ![it](a.png)«this» file.",
        "Read <!-- old --> «this» file.",
        "    read «this» file",
        "| Read «this» |\n|---|",
        "Mode  Use\nfast  reads «this» file",
    ],
    "a.rst": [
        "It says:\n\n   «this» is all.",
        ".. epigraph::\n\n   Read «this» file.",
        "It has _`«this» target` now.",
        "Read `«this» file <a.html>`_ now.",
        "Read :ref:`«this» file <a>` or :term:`a bed` now.",
        "Read «this»_ now.",
    ],
    "a.adoc": [
        "[quote]\nRead «this» file.",
        "____\nRead «this» file.\n____",
        'It says "`read «this» file`" to us.',
        "Read <<a,«this» file>> now.",
        "Read link:a.html[«this» file] now.",
        "Read\nifdef::a[]\n«this»\nendif::[]\nfile.",
    ],
    "a.txt": [
        "She wrote:\n\n    Read «this» file.",
        "She wrote:\n    Read «this» file.",
        "> Read «this» file.",
        "Run `cat «this» file` now.",
        "It is below.\n\ngrep «this» file",
        "It is below.\n\n```\nRead «this» file.\n```",
        "Name\tUse\nfast\tReads «this» file.",
        "Name | Use\nFast | Reads «this» file.",
        "-a     Read «this» file.",
        "Short    Stops.\nThe «this» Goes on.",
    ],
}
FREE = {
    "a.md": [
        'It says "stop", so read «this» file and say "go".',
        "The users' copy of «this» file isn't theirs.",
        "See `Peach`’s copy of «this» file, and `Plum`’s.",
        'It fits a 19" rack, «this» shelf and a 7" box.',
        "> [!NOTE]\n> Read «this» file.",
        "> A quote.\n\n«This» is ours.",
        "It was thier [sic] file. Read «this» one.",
        "Read «this» [file](a.md) or `that`.",
        "It ends.  Read «this» file.\nIt ends.  Then stop.",
        "1.  Read «this» file,\n    and stop.",
    ],
    "a.txt": ["Title\n-----\n\n   Read «this» file.\n\n   Then stop.", "- read «this» file"],
}


def cases(pages):
    return [(name, text) for name, texts in pages.items() for text in texts]


@pytest.mark.parametrize("new", ["", "that"])
@pytest.mark.parametrize(("name", "text"), cases(PROTECTED))
def test_protected_words_stay(name, text, new):
    assert not allows(text, name, new)


@pytest.mark.parametrize(("name", "text"), cases(FREE))
def test_the_words_beside_them_may_change(name, text):
    assert allows(text, name, "that")


def test_an_insertion_may_stand_before_a_link_but_not_within_it():
    assert allows("Read «»[long file](a.md) now.", "a.md", "the ")
    assert not allows("Read [«»long file](a.md) now.", "a.md", "the ")
    assert not allows("It says:\n\n   «»Long file is read.", "a.rst", "The ")


def test_a_whole_sentence_takes_its_link_and_code_along_unless_it_is_quoted():
    sentence = 'Read [it](a.md) with `cat` or "more".'
    assert allows(f"{sentence}« {sentence}»", "a.md", "")
    assert not allows('"Read it now."« "Read it now."»', "a.md", "")
    assert not allows('He said "Stop.« Read it now.» Go."', "a.md", "")
