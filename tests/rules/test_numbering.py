import random

import pytest

from checks import exact_report, fixed, marked

SERIES = {
    "headings.md": "## {}. Title {}\n\n",
    "subheadings.md": "## 2.{} Title {}\n\n",
    "scenarios.md": "## Scenario {}: Title {}\n\n",
    "steps.md": "**Step {}:** Do task {}.\n\n",
    "items.md": "{}. Do task {}.\n",
    "cut.md": "{}. Do task {}.\n\n```\nx\n```\n\n",
    "captions.md": "![](a.png)\n\n*Figure {}: View {}*\n\n",
    "headings.rst": "Step {}: Title {}\n--------------------\n\n",
    "items.rst": "{}. Do task {}.\n\n",
    "captions.rst": ".. figure:: a.png\n\n   Figure {}. View {}\n\n",
    "headings.adoc": "== Part {}: Title {}\n\n",
    "items.adoc": "{}. Do task {}.\n",
    "captions.adoc": ".Listing {}. View {}\n----\nx\n----\n\n",
}


def written(filename, numbers):
    return "".join(SERIES[filename].format(n, chr(65 + at)) for at, n in enumerate(numbers))


def findings(filename, numbers):
    return exact_report(written(filename, numbers), filename, ["out-of-order"]).findings


@pytest.mark.parametrize("filename", SERIES)
@pytest.mark.parametrize(
    ("numbers", "says"),
    [
        ((1, 2, 2, 3), "is also the number of the one on line"),
        ((1, 2, 4, 5), "and there is no"),
        ((1, 2, 3, 4, 7, 8), "and there is no"),
        ((1, 3, 2, 4), "comes before"),
    ],
)
def test_a_wrong_number_is_one_finding(filename, numbers, says):
    (finding,) = findings(filename, numbers)
    assert says in finding.message and finding.related


@pytest.mark.parametrize("filename", SERIES)
@pytest.mark.parametrize(
    "numbers", [(1, 2, 3, 4), (1, 2, 3, 1, 2), (1, 1, 1, 1), (2, 4, 8, 16, 32)]
)
def test_series_that_restart_or_do_not_count_pass(filename, numbers):
    assert findings(filename, numbers) == []


@pytest.mark.parametrize("filename", ["items.md", "cut.md", "steps.md", "items.rst", "items.adoc"])
def test_the_fix_mends_any_one_repeat_or_gap(filename):
    chance = random.Random(filename)
    for _ in range(10):
        right = range(1, chance.randint(5, 8))
        at, by = chance.randrange(2, len(right)), chance.choice((-1, 1))
        text = written(filename, [n + by * (n > at) for n in right])
        assert fixed("out-of-order", text, filename=filename) == text
        assert fixed("out-of-order", text, True, filename) == written(filename, right)


@pytest.mark.parametrize(
    "text",
    [
        "# 1. A\n\n## 1.1 B\n\n# 2. C\n\n## «1.2» D",
        "## Step 1: Get it\n\n## Step 2: Build\n\n## Step 2 (optional): Tune\n\n## Step 3: Run",
        "## Step 1: A\n\n### Step 2: B\n\n## Step 3: C\n\n## Step 4: D",
        "## Python 2\n\n## Python 3\n\n## Python 3",
        "## 1.0.0\n\n- Added A.\n\n## 1.0.1\n\n- Fixed B.\n\n## 1.0.3\n\n- Fixed C.",
        "## 200 OK\n\n## 201 Created\n\n## 203 Other",
        "```\nFigure 1: A\n\nFigure 1: B\n```",
    ],
)
def test_just_the_marked_numbers_are_reported(text):
    assert marked("out-of-order", text) == text


def test_headings_may_count_down():
    text = "# History\n\n" + "".join(f"## 2.{n} Notes\n\nIt is new.\n\n" for n in (3, 2, 1))
    assert marked("out-of-order", text) == text
