"""A change to one page that breaks a link in another."""

import pytest

from coherlint.index.facts import FactCache
from coherlint.index.files import Files
from coherlint.index.project import Index
from coherlint.sites.changes import linking_to

INTERSPHINX = {"conf.py": 'extensions = ["sphinx.ext.intersphinx"]'}


def staged(site, before, after):
    site.write(before)
    site.project.commit()
    site.write({name: text for name, text in after.items() if text is not None})
    for name in (name for name, text in after.items() if text is None):
        (site.project.root / name).unlink()
    site.project.git("add", "-A")
    return site.findings("--staged", *(name for name, text in after.items() if text is not None))


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ({"a.md": "See [it](b.md#oars).", "b.md": "# Oars"}, {"b.md": "# Paddles"}),
        ({"a.md": "See [it](b.md#b-1).", "b.md": "# B\n\n# B"}, {"b.md": "# B"}),
        ({"a.md": "See [it](b.md#an-oar).", "b.md": "# An oar"}, {"b.md": "# Anoar"}),
        ({"a.md": "See [it](b.md).", "b.md": "# B"}, {"b.md": None}),
        ({"a.md": "See [it](b.md#b).", "b.md": "# B\n\n::: x"}, {"b.md": "# C\n\n::: x"}),
        (
            {"a.md": "See [it](b.md#oars).", "b.md": "{!c.md!}", "c.md": "# Oars"},
            {"c.md": "# Paddles"},
        ),
        (
            {"a.md": "See [the oars][oars].\n\n{!b.md!}", "b.md": "[oars]: a.html"},
            {"b.md": "[p]: a.html"},
        ),
        (
            {**INTERSPHINX, "a.rst": "See :ref:`oars`.", "b.rst": ".. _oars:\n\nOars\n===="},
            {"b.rst": "Oars\n===="},
        ),
        (
            {**INTERSPHINX, "a.rst": ".. _oars:\n\nOars\n====\n\nSee :ref:`oars`."},
            {"a.rst": "Oars\n====\n\nSee :ref:`oars`."},
        ),
        (
            {"a.adoc": "= A\n\nSee <<oars>>.\n\ninclude::b.adoc[]", "b.adoc": "[[oars]]\n== B"},
            {"b.adoc": "== B"},
        ),
    ],
)
def test_the_linking_page_is_reported_when_only_the_changed_one_is_named(site, before, after):
    assert [name.partition(".")[0] for name, _ in staged(site, before, after)] == ["a"]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ({"a.md": "See [it](b.md#masts).", "b.md": "# Oars"}, {"b.md": "# Paddles"}),
        ({"a.md": "See [it](b.md#oars).", "b.md": "# Oars"}, {"b.md": "::: oars"}),
        ({"a.md": "See [it](b.md).", "b.md": "# B"}, {"b.md": None, "b.md.in": "", "c.md": "# C"}),
        (
            {**INTERSPHINX, "a.rst": "See :ref:`oars`.", "b.rst": ".. _oars:\n\nB\n="},
            {"b.rst": "B\n=", "c.rst": ".. _oars:\n\nC\n="},
        ),
    ],
)
def test_an_old_fault_or_a_target_that_lives_on_is_not_reported(site, before, after):
    assert staged(site, before, after) == []


def test_the_new_name_of_a_heading_or_a_page_is_given(site):
    before = {"a.md": "See [a](b.md#oars) and [b](c.md).", "b.md": "# Oars", "c.md": "# C"}
    found = staged(site, before, {"b.md": "# Paddles", "c.md": None, "sea.md": "# C"})
    hints = [finding["message"].rpartition(" ")[2] for _, finding in found]
    assert hints == ['"#paddles"?', '"sea.md"?']


def test_a_change_that_removes_no_target_reads_no_other_page(tmp_path):
    def index(text):
        files = Files(
            tmp_path, lambda: pytest.fail("it was listed"), versions={"b.md": lambda: text}
        )
        return Index(files, FactCache(None))

    now, before = index(b"# B\n\nNew text.\n\n# C\n"), index(b"# B\n\nOld text.\n")
    assert [*linking_to(now, before, frozenset(["b.md"]))] == []
