import pytest

from checks import exact_report, fixed, marked

TABLE = "| a | b |\n|---|---|\n| 1 | 2 |\n"
LISTING = "```\nx\n```\n\n*Listing {}: Some code*\n\n"
STEPS = "1. Make a key.\n2. {}\n3. Log in.\n"


@pytest.mark.parametrize(
    "text",
    [
        f"The table «above» has the limits.\n\n{TABLE}",
        f"{TABLE}\nThe table «below» has the limits.",
        "Run the «above» command:\n\n    go",
        "# A\n\n    one\n\n# B\n\nThe example «above» calls `connect`:\n\n    connect()",
        "# A\n\n    one\n\n# B\n\nThe example above prints this:\n\n    1",
        f"![Limits](a.png)\n\nThe table above has the limits.\n\n{TABLE}",
        "{% include a.md %}\n\nRun the command above:\n\n    go",
        "Put the code above the loop:\n\n    go",
        '# Limits\n\nText.\n\n# B\n\nSee the "Limits" section «below».',
        '<a name="x"></a>\n## Limits\n\nText.\n\n## B\n\nSee [them](#x) «below».',
        f"{LISTING.format(1)}«Listing 3» shows a loop:\n\n{LISTING.format(2)}",
        f"{LISTING.format(1)}«Listing 1» shows a loop:\n\n{LISTING.format(2)}",
        f"{LISTING.format(1)}Change Listing 1 as follows:\n\n{LISTING.format(2)}",
        f"{LISTING.format(1)}{LISTING.format(2)}This calls «Listing 4».",
        f"{LISTING.format(1)}See «Listing 1» below.",
        f"{LISTING.format(1)}See Listing 4 of the standard.",
        f"{LISTING.format('3-4')}It builds on Listing 2-1 and Listing 3-2, as Listing 3-5 does.",
        "See Figure 2.",
        "## Fix\n\nIt looks like this:\n\n## `src/app.js`\n\n    go()",
        STEPS.format("If it fails, go to «step 5»."),
        STEPS.format("Paste the key from «step 2»."),
        STEPS.format("Do as in «step 3» above."),
        STEPS.format("Paste the key from step 1, or skip to step 3."),
        STEPS.format("Go on with step 5 of the guide, at time step 9."),
    ],
)
def test_just_the_marked_words_are_reported(text):
    assert marked("dead-reference", text) == text


@pytest.mark.parametrize(
    ("filename", "text"),
    [
        ("a.rst", "See :ref:`limits` «above».\n\n.. _limits:\n\nLimits\n======\n\nText."),
        ("a.rst", "Limits\n======\n\nText.\n\nOther\n=====\n\nSee `Limits`_ «below»."),
        ("a.rst", "The example «above» starts it::\n\n    go"),
        ("a.rst", ".. image:: a.png\n\nThe figure «below» shows it."),
        ("a.rst", ".. figure:: a.png\n\n   Figure 1. A view\n\nSee «Figure 2»."),
        ("a.rst", "#. Make a key.\n#. If it fails, go to «step 4»."),
        ("a.adoc", "See <<limits>> «above».\n\n[[limits]]\n== The limits\n\nText."),
        ("a.adoc", "The table «above» has them.\n\n|===\n|a |b\n|==="),
        ("a.adoc", ". Make a key.\n. Paste the key from «step 2»."),
    ],
)
def test_other_formats(filename, text):
    assert marked("dead-reference", text, filename) == text


def test_a_wrong_number_names_the_caption_and_takes_its_number():
    text = f"Listing 9 shows a loop:\n\n{LISTING.format(1)}"
    (finding,) = exact_report(text, rules=["dead-reference"]).findings
    assert finding.message == 'This says "Listing 9", but it leads in to "Listing 1" on line 7.'
    assert fixed("dead-reference", text, unsafe=True) == text.replace("9", "1")


def test_a_wrong_side_is_turned():
    text = f"The table above has the limits.\n\n{TABLE}"
    assert fixed("dead-reference", text) == text
    assert fixed("dead-reference", text, unsafe=True) == text.replace("above", "below")
