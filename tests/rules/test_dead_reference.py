import pytest

from checks import marked
from coherlint.rules.registry import RULES


@pytest.mark.parametrize(
    "text",
    [
        "# A\n\nSee «[it](#b)».",
        "# Café & tea\n\nSee [it](#caf%C3%A9--tea), [it](#cafe-and-tea) and [it](#top).",
        "# A\n\n## B\n\n## B\n\nSee [it](#b-1), but not «[it](#a-1)».",
        '# A {#go}\n\n<a name="x"></a>See [it](#go) and [it](#x).',
        "{% include a.md %}\n\nSee [it](#b).",
        "See [a](#a), [b](#b) and [c](#c).",
        "| A |\n|---|\n| «[it](#b)» |",
        "It keeps a year«[^age]».",
        "It keeps[^a].\n\n[^a]: Mostly.",
        "See «[the guide][guide]» first.",
        "It reads a[i][j], \\[x\\]\\[ab\\] and [^a-z].",
        "# A\n\nText.\n\n# B\n\nSee [the start](#a) «below».",
        "# A\n\nSee [the end](#b) below.\n\n# B\n\nText.",
        '# A\n\nSee the "«Limits»" section below.',
        '# A\n\nSee the "Limits" section below.\n\n# Known limits\n\nText.',
        "# A\n\nRun «the following command»:\n\n# B\n\nText.",
        "# A\n\nUse the following tools:\n\n## B\n\nText.",
        "Run the following command:\n\n    go",
    ],
)
def test_just_the_marked_words_are_reported(text):
    assert marked("dead-reference", text) == text


def test_a_link_to_another_page_follows_its_changes_past_the_cache(project):
    project.git("init")
    project.write(
        "docs/a.md", "See [it](../b%20c.md#setup), [it](gone.md#x) and [it](../../out.md#x)."
    )
    project.write("../out.md", "# Private\n")
    for heading, places in (("Setup", []), ("Install", ["docs/a.md:1"]), ("Setup", [])):
        project.write("b c.md", f"# {heading}\n\nIt is easy.\n")
        assert project.places("docs") == places
    project.write("b c.md", "{% include setup.md %}\n")
    assert project.places("docs") == []


def test_snapshot(rule_snapshot):
    rule_snapshot("dead-reference", RULES["dead-reference"].example)
