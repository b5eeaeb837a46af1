"""`adapt` without PyTorch."""

import json
from random import Random

import numpy as np
import pytest

from coherlint import Linter
from coherlint.models.folder import BUNDLED, VECTORS
from coherlint.models.vectors import unit
from coherlint_trainer.adapting.vectors import contrast, tuned_table
from coherlint_trainer.cli import main
from coherlint_trainer.files import read_rows
from coherlint_trainer.written import PROSE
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


def test_it_tunes_the_vectors_and_gives_the_same_model_when_repeated(project):
    for row in list(read_rows(PROSE))[:24]:
        project.write(f"docs/{row['id']}.md", "\n\n".join(row["paragraphs"]))

    def adapt():
        result = project.run("adapt", "docs", "--out", "ours", command=main)
        assert result.status == 0, result.err
        return json.loads(result.out)["vectors"], Linter("ours/model").model_name

    record, name = adapt()
    assert name.startswith("adapted ") and any(record["screens"].values())
    assert (np.load(f"ours/model/{VECTORS}") != np.load(BUNDLED / VECTORS)).any()
    assert [finding.rule for finding in Linter("ours/model").check(PASTED).findings] == [
        "off-topic"
    ]
    assert adapt() == (record, name)
    project.write("ours/run.json", "{}")
    assert (
        "holds a trained model" in project.run("adapt", "docs", "--out", "ours", command=main).err
    )
