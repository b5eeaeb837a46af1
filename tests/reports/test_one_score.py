"""Every command shows the same score for a sentence, and says what a page's score means."""

import json
import re
import shutil

import pytest

from coherlint.models.folder import BUNDLED
from coherlint.reports.wording import score_label, standing
from pages import CLEAN, REPEAT, SLIP, SLIPPED

SCORE = r"([01]\.\d\d)"


@pytest.mark.parametrize("sensitivity", ["normal", "high"])
def test_check_score_explain_and_the_report_agree(project, sensitivity):
    project.write("a.md", f"{SLIPPED}\n{REPEAT}\n{SLIP}\n")

    def run(*arguments):
        return project.run(*arguments, "--sensitivity", sensitivity)

    page, checked = (run(name, "--format", "json").files["a.md"] for name in ("score", "check"))
    scores = {tuple(s["start"].values()): s["score"] for s in page["sentences"]}
    found = {tuple(f["start"].values()): f["score"] for f in checked["findings"]}
    assert page["score"] == checked["score"] and found.items() <= scores.items()
    if sensitivity == "normal":
        assert {at for at, score in scores.items() if score < 0.5} == set(found)

    html = run("score", "--format", "html").out
    shown = re.findall(f'data-score="{SCORE}', html)
    assert [*map(float, shown)] == pytest.approx([*scores.values()], abs=0.01)
    assert re.findall(rf"(?m)^ +\d+   {SCORE} ", run("score").out) == shown
    labels = dict(zip(scores, shown, strict=True))
    assert re.findall(f"; score {SCORE}", html) == [labels[at] for at in found]
    by_model = [labels[at] for at, score in found.items() if score]
    assert by_model and re.findall(f"It scores {SCORE}", run("check").out) == by_model
    for (line, column), label in labels.items():
        out = run("explain", f"a.md:{line}:{column}").out
        assert f"The sentence scores {label} of 1." in out
        assert min(re.findall(rf"(?m)^  \S+ +{SCORE} +{SCORE}", out))[0] >= label


@pytest.mark.parametrize(
    ("published", "words", "percentile"),
    [
        ([0.999, 1], "lower than 99 in 100", 0),
        ([0, 0.001], "higher than 99 in 100", 100),
        ([], "", None),
    ],
)
def test_a_pages_score_is_set_against_published_pages(project, published, words, percentile):
    model = shutil.copytree(BUNDLED, project.root.parent / "model")
    manifest = json.loads((model / "model.json").read_bytes()) | {"published_scores": published}
    (model / "model.json").write_text(json.dumps(manifest))
    project.write("a.md", CLEAN)
    project.write("b.md", SLIPPED)
    command = "score", "--model", model, "--format"
    assert project.run(*command, "json").files["a.md"]["percentile"] == percentile
    for form, times in ("full", 2), ("html", 4):
        said = re.findall(r"(\w+ than \d+ in \d+) published pages", project.run(*command, form).out)
        assert said == [words] * times * bool(words)


def test_the_words_for_a_percentile_claim_no_more_than_is_so():
    assert [standing(p).removesuffix(" published pages") for p in (2, 10, 11, 49, 50, 98)] == [
        "lower than 9 in 10",
        "lower than 9 in 10",
        "lower than 8 in 10",
        "lower than 5 in 10",
        "higher than 5 in 10",
        "higher than 9 in 10",
    ]


def test_a_reported_score_is_not_rounded_up_to_a_half():
    assert [*map(score_label, (0.4999, 0.5, 0.126))] == ["0.49", "0.50", "0.13"]
