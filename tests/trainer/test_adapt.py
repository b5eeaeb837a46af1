"""`adapt`, which fits a model to a team's own pages."""

import json
import shutil
from random import Random

import numpy as np
import pytest

from coherlint import Linter
from coherlint.models.folder import BUNDLED, VECTORS, ModelFolder
from coherlint.models.vectors import unit
from coherlint_trainer.adapting.topic import adapted_weights, quiet_offset
from coherlint_trainer.adapting.vectors import contrast, tuned_table
from coherlint_trainer.cli import main
from coherlint_trainer.data.written import PROSE
from coherlint_trainer.encoder.topic import TopicExamples
from coherlint_trainer.runs.files import read_rows
from coherlint_trainer.runs.pipeline import SAMPLE_DATA
from pages import PASTED


def test_the_gradient_is_that_of_the_loss():
    vectors, step = np.random.default_rng(0).normal(size=(2, 6, 4))
    is_near = np.eye(6, k=1) + np.eye(6, k=-1)
    up, down = (contrast(vectors + size * step, is_near)[0] for size in (1e-5, -1e-5))
    assert (contrast(vectors, is_near)[1] * step).sum() == pytest.approx((up - down) / 2e-5, 1e-3)


def test_words_of_one_subject_move_together_and_unused_ones_stay():
    rng = Random(0)
    table = np.random.default_rng(0).integers(-8, 8, (45, 19)).astype(np.int8)
    subjects = [range(start, start + 5) for start in range(0, 40, 5)]
    sentences = [rng.sample(words, 2) for words in subjects * 20 for _ in range(16)]
    tuned = tuned_table(table, sentences)

    def likeness(rows):
        own = unit(rows[:5, :-3].astype(float))
        return (own @ own.T).mean()

    assert likeness(tuned) > likeness(table) + 0.3
    assert (tuned[40:] == table[40:]).all() and (tuned[:, -3:] == table[:, -3:]).all()


def test_a_word_of_every_sentence_counts_for_less():
    table = np.full((3, 7), 55, np.int8)
    assert tuned_table(table, [[0, 1]] + [[0, 0]] * 9)[:, 0].tolist() == [5, 28, 55]


@pytest.mark.parametrize("shift", [-1.5, 0.7])
def test_the_offset_undoes_a_shift_of_the_odds(shift):
    odds = np.random.default_rng(0).normal(-2, 1, 500)
    assert quiet_offset(odds, odds + shift, 0.2) == pytest.approx(-shift)
    assert quiet_offset(odds[:0], odds[:0], 0.2) == 0


@pytest.mark.parametrize("seed", range(10))
def test_the_offset_never_raises_more_findings(seed):
    before, after = np.random.default_rng(seed).normal(size=(2, 3 + 20 * seed))
    assert (after + quiet_offset(before, after, 1.5) > 1.5 + 1e-9).sum() <= (before > 1.5).sum()


@pytest.mark.parametrize(("faults", "is_fitted"), [(100, True), (5, False)])
def test_a_telling_column_gets_weight_if_the_faults_are_enough(faults, is_fitted):
    is_fault = np.arange(1000) < faults
    odds, telling = np.random.default_rng(0).normal(size=(2, 1000)) + 2 * is_fault
    inputs = np.column_stack([odds, np.ones(1000), telling])
    examples = TopicExamples(is_fault, inputs, np.zeros(1000))
    weights = adapted_weights([0, 0], examples, examples, 2.5)
    assert weights[1] > 0.7 if is_fitted else weights == [0, 0]
    assert (examples.sound_odds(weights) > 2.501).sum() <= (examples.sound_odds([0, 0]) > 2.5).sum()


def test_pages_with_almost_no_prose_leave_the_weights_alone(project):
    for number, text in enumerate(["", "# Title\n", "```\ncode\n```\n", "- a\n- b\n", "Hi.", "\n"]):
        project.write(f"docs/{number}.md", text)
    result = project.run("adapt", "docs", "--out", "ours", command=main)
    assert result.status == 0, result.err
    adapted = ModelFolder.open(project.root / "ours/model")
    assert adapted.topic_weights == ModelFolder.open(BUNDLED).topic_weights


def test_it_tunes_the_vectors_and_gives_the_same_model_when_repeated(project):
    for row in list(read_rows(PROSE))[:24]:
        project.write(f"docs/{row['id']}.md", "\n\n".join(row["paragraphs"]))

    def adapt():
        result = project.run("adapt", "docs", "--out", "ours", command=main)
        assert result.status == 0, result.err
        return json.loads(result.out), ModelFolder.open(project.root / "ours/model")

    record, model = adapt()
    assert model.name == "adapted" and record["vectors"]["sentences"] > 100
    assert model.sha256["model.onnx"] == ModelFolder.open(BUNDLED).sha256["model.onnx"]
    assert (np.load(f"ours/model/{VECTORS}") != np.load(BUNDLED / VECTORS)).any()
    assert model.topic_weights.sentence[1:] != ModelFolder.open(BUNDLED).topic_weights.sentence[1:]
    assert Linter("ours/model").score(PASTED).score > 0
    assert adapt() == (record, model)
    project.write("ours/run.json", "{}")
    assert (
        "holds a trained model" in project.run("adapt", "docs", "--out", "ours", command=main).err
    )


def test_with_weights_it_trains_on_and_gets_no_looser_than_the_bundled_model(
    smoke_run, project, monkeypatch
):
    """The smoke model stands for the bundled one, which would take minutes."""
    bundled = shutil.copytree(smoke_run / "model", project.root / "bundled")
    manifest = json.loads((bundled / "model.json").read_bytes())
    for limits in manifest["thresholds"].values():
        limits["off-topic"] = 0.001
    (bundled / "model.json").write_text(json.dumps(manifest))
    for module in (
        "coherlint.models.folder",
        "coherlint_trainer.export.calibration",
        "coherlint_trainer.adapting.model",
    ):
        monkeypatch.setattr(f"{module}.BUNDLED", bundled)
    for row in read_rows(SAMPLE_DATA / "docs/train.jsonl"):
        project.write(f"docs/{row['id']}", row["markdown"])
    quick = "--set=training.max_steps=2", "--set=training.step_tokens=512"
    result = project.run(
        "adapt", "docs", "--out", "ours", "--weights", "bundled", *quick, command=main
    )
    assert result.status == 0, result.err
    done = json.loads((project.root / "ours/run.json").read_bytes())["done"]
    assert done["pairs"]["pairs"] > 20 and done["corpus"]["sentences"].keys() == {
        "docs",
        "held out",
    }
    model = ModelFolder.open(project.root / "ours/model")
    assert (
        model.name == "adapted" and model.sha256["model.onnx"] != manifest["sha256"]["model.onnx"]
    )
    assert all(limits["off-topic"] <= 0.001 for limits in model.thresholds.values())
