"""The tagger's slips, its training, and its way into a model folder and back."""

import io
import json
import shutil
from contextlib import closing
from random import Random

import numpy as np
import pytest
import torch

from coherlint import Linter
from coherlint.models.folder import BUNDLED, ModelFolder
from coherlint.models.judge import Judge, readings
from coherlint.models.runtime import Runtime
from coherlint.models.tagger import TaggerRuntime
from coherlint.models.tagger_text import WordEncoder, tagger_words
from coherlint.models.vectors import SentenceVectors, unit
from coherlint.readers import read
from coherlint.scoring.scorer import Scorer
from coherlint_trainer.files import read_rows
from coherlint_trainer.pipeline import SAMPLE_DATA, run_stages
from coherlint_trainer.recipe import read_recipe
from coherlint_trainer.tagger import reviews
from coherlint_trainer.tagger.corpus import Corpus, apply_reviews, docs_sentences, real_slips
from coherlint_trainer.tagger.graph import tagger_graph
from coherlint_trainer.tagger.judge import fit_probes, fit_weights, reviewed_cases
from coherlint_trainer.tagger.network import load_tagger
from coherlint_trainer.tagger.recipe import Judging, Vectors
from coherlint_trainer.tagger.slips import FAMILIES, SlipPlanter, tagged_slip
from coherlint_trainer.tagger.statistics import Statistics
from coherlint_trainer.tagger.tags import INDEX, TAGS, repair_tags
from coherlint_trainer.tagger.vectors import train_vectors
from pages import CLEAN

SENTENCES = [
    s.split() for row in read_rows(SAMPLE_DATA / "docs/train.jsonl") for s in docs_sentences(row)
]


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    out = tmp_path_factory.mktemp("tagger")
    run_stages(read_recipe("tagger-smoke"), out, None)
    return out


@pytest.mark.parametrize(
    ("wrong", "right", "tags"),
    [
        ("", "to", ["insert:to"]),
        ("", "rare", ["insert"]),
        ("would be", "", ["delete", "delete"]),
        ("be can", "can be", ["swap", "keep"]),
        ("Its", "It's", ["replace:it's"]),
        ("copy", "copies", ["ending:y>ies"]),
        ("form", "forum", ["replace"]),
    ],
)
def test_a_tag_is_the_repair(wrong, right, tags):
    assert repair_tags(wrong.split(), right.split()) == tags


@pytest.mark.parametrize("family", FAMILIES)
def test_a_family_tags_just_the_words_that_it_changed(family):
    planter = SlipPlanter(Statistics(SENTENCES * 4, []), {family: 1}, Random(0))
    planted = [(words, planter.plant(words, 1)) for words in SENTENCES]
    assert sum(words != tagged.words for words, tagged in planted) > 5
    for words, (new, tags) in planted:
        assert len(new) == len(tags) and set(tags) <= INDEX.keys()
        faulty = [at for at, tag in enumerate(tags) if tag != "keep"] or [len(words)]
        assert (new == words) == (set(tags) == {"keep"}) and new[: faulty[0]] == words[: faulty[0]]
        assert new[faulty[-1] + 2 :] == words[len(words) - len(new[faulty[-1] + 2 :]) :]


def test_a_real_slip_is_found_by_comparing_a_paragraph_with_its_repair(project):
    after = "It is simple. You need to restart it."
    row = {"project": "a", "kind": "lost", "before": after.replace("to ", ""), "after": after}
    project.write("docs/slips-train.jsonl", json.dumps(row))
    ((_, slip),) = real_slips(project.root)
    assert dict(zip(*tagged_slip(slip), strict=True))["restart"] == "insert:to"


def test_markup_becomes_marks():
    (block,) = read("- Run `x` from *the* [guide](a.md):\n\n      code").blocks
    assert (
        " ".join(tagger_words(block.sentences[0], block))
        == "<item> Run <code> from <em>the <link>guide : <then-code>"
    )


def test_it_learns_and_leaves_a_model_that_lints(run):
    losses = [json.loads(line)["loss"] for line in (run / "log.jsonl").read_bytes().splitlines()]
    assert sum(losses[-10:]) < 0.9 * sum(losses[:10])
    linter = Linter(run / "model", cache=False, sensitivity="high")
    assert linter.model_name.startswith("tagger-smoke ")
    assert "garbled" in [f.rule for f in linter.check(CLEAN + "\nIt is the the end.").findings]
    assert (run / "model/model.onnx").read_bytes() == (BUNDLED / "model.onnx").read_bytes()


def test_a_run_can_go_on_from_an_exported_tagger(run):
    (trained, runs), (restored, same_runs) = (
        load_tagger(str(run / n)) for n in ("weights", "model")
    )
    batch = [*map(WordEncoder(trained.tokenizer).encode, SENTENCES[:20])]
    with torch.no_grad():
        assert torch.allclose(trained(batch), restored(batch), atol=0.1)
        assert not torch.allclose(trained(batch), load_tagger(trained.base)[0](batch), atol=1)
    assert runs == same_runs and len(runs) == 1


def test_a_screen_stops_the_network_only_below_its_limit(run):
    tagger, words = load_tagger(str(run / "weights"))[0].eval(), SENTENCES[0]
    with torch.no_grad():
        states = tagger.word_states([WordEncoder(tagger.tokenizer).encode(words)])
        (layers,), (odds,) = tagger.screens, tagger.screen_odds(states)
    for margin, rows in (-0.1, len(words)), (0.1, 0):
        graph = tagger_graph(tagger, {int(layers): float(odds.max()) + margin})
        assert (
            len(TaggerRuntime(graph.SerializeToString(), tagger.tokenizer, TAGS).logits(words))
            == rows
        )


def test_training_brings_the_vectors_of_neighbours_together(run):
    def neighbours(steps):
        table = train_vectors(tagger, SENTENCES, Vectors(8, steps), 0)
        np.save(file := io.BytesIO(), table)
        rows = unit(SentenceVectors(file.getvalue(), tagger.tokenizer).of([*map(" ".join, bare)]))
        return (rows[1:] * rows[:-1]).sum(1).mean() - (rows[20:] * rows[:-20]).sum(1).mean()

    tagger, bare = load_tagger(str(run / "weights"))[0], [words[1:-1] for words in SENTENCES]
    assert neighbours(60) > neighbours(1) + 0.1


def test_reviews_repair_slips_and_keep_hard_negatives(monkeypatch):
    slip, hard, unclear, plain = (
        ["<block>", "It", word, ".", "<end>"] for word in ("run", "a", "b", "c")
    )
    known = {
        reviews.digest(slip): reviews.Review(reviews.SLIP, 2, 3, ("runs",)),
        reviews.digest(hard): reviews.Review(reviews.SOUND, 2, 3, None),
        reviews.digest(unclear): reviews.Review(reviews.UNCLEAR),
    }
    assert {review.verdict for review in reviews._reviews().values()} == {
        "slip",
        "sound",
        "unclear",
    }
    monkeypatch.setattr(reviews, "_reviews", lambda: known)
    mended, (found,), negatives = apply_reviews([slip, hard, unclear, plain])
    assert (mended, negatives) == ([["<block>", "It", "runs", ".", "<end>"], hard, plain], [hard])
    assert tagged_slip(found).tags[2] == "ending:>s"


def test_a_fitted_judge_tells_slips_from_sound_sentences(monkeypatch):
    """The sample text has no reviews, so it gets some: a lost word in a copy of each sentence."""
    rng, known, sentences = Random(0), {}, []
    for words in (words for words in SENTENCES if len(words) > 9 and "the" in words):
        at, other = words.index("the"), rng.randrange(2, len(words) - 3)
        sentences += words, [*words[:at], *words[at + 1 :]]
        known[reviews.digest(words)] = reviews.Review(reviews.SOUND, other, other, ("the",))
        known[reviews.digest(sentences[-1])] = reviews.Review(reviews.SLIP, at, at, ("the",))
    monkeypatch.setattr(reviews, "_reviews", lambda: known)
    half, network = len(sentences) // 4 * 2, Runtime.open(BUNDLED)
    fitted = fit_probes(network, Corpus({"docs": sentences[:half]}, []), Judging(layers=4), 0)
    judge, scores = Judge(json.dumps(fitted).encode()), {False: [], True: []}
    for case in reviewed_cases(Corpus({"docs": sentences[half:]}, [])):
        written, repaired = (judge.infer(network, reading) for reading in readings(*case[:4]))
        scores[case.is_fault].append(written[0] + repaired[1])
    assert np.mean(np.greater.outer(scores[True], scores[False])) > 0.9

    monkeypatch.setattr("coherlint_trainer.tagger.judge.SUSPECT_ODDS", -9)
    monkeypatch.setattr(
        TaggerRuntime, "infer", lambda _, words: (2, 1.0, INDEX["insert:the"], 1.0, 0.0)
    )
    with closing(Scorer(ModelFolder.open(BUNDLED), None, 1)) as scorer:
        weights, record = fit_weights(scorer, Corpus({"docs": sentences}, []), Judging(), 0)
    assert record["sound"] == record["slips"] == len(sentences) // 2
    assert weights["repair"].keys() - weights["broken"].keys() == {"pair"}


def test_one_recipe_trains_both_networks(run, tmp_path):
    out = shutil.copytree(run, tmp_path / "run")
    for stage in "partner", "probes", "export":
        run_stages(read_recipe("tagger-smoke", ["partner_recipe=default-smoke"]), out, None, stage)
    model, partner = ModelFolder.open(out / "model"), ModelFolder.open(out / "partner/model")
    assert model.sha256["model.onnx"] == partner.sha256["model.onnx"]
    assert model.sha256["model.onnx"] != ModelFolder.open(BUNDLED).sha256["model.onnx"]
    assert read_recipe("bundled") == read_recipe("tagger") | {"partner_recipe": "default"}
