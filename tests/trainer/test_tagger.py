"""The tagger's slips, its training, and its way into a model folder and back."""

import io
import json
import shutil
from random import Random

import numpy as np
import pytest
import torch
from torch.nn.functional import cross_entropy
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from coherlint import Linter
from coherlint.models.folder import BUNDLED, ModelFolder
from coherlint.models.tagger import TaggerRuntime
from coherlint.models.tagger_text import WordEncoder, tagger_words
from coherlint.models.vectors import SentenceVectors, unit
from coherlint.readers import read
from coherlint_trainer.files import read_rows
from coherlint_trainer.pipeline import SAMPLE_DATA, run_stages
from coherlint_trainer.recipe import read_recipe
from coherlint_trainer.tagger import reviews
from coherlint_trainer.tagger.corpus import apply_reviews, docs_sentences, real_slips
from coherlint_trainer.tagger.graph import tagger_graph
from coherlint_trainer.tagger.network import Tagger, load_tagger
from coherlint_trainer.tagger.pairs import EDITED, SIMILAR, Pair, labelled, pairs_of
from coherlint_trainer.tagger.recipe import Vectors
from coherlint_trainer.tagger.slips import FAMILIES, SlipPlanter, tagged_slip
from coherlint_trainer.tagger.statistics import Statistics
from coherlint_trainer.tagger.tags import INDEX, TAGS, repair_tags
from coherlint_trainer.tagger.vectors import train_vectors
from coherlint_trainer.tagger.vocabulary import pieces_of
from pages import CLEAN

SENTENCES = [
    s.split() for row in read_rows(SAMPLE_DATA / "docs/train.jsonl") for s in docs_sentences(row)
]

PAIRS = [
    ("The server reads the file at once.", "It reads a file."),
    ("Each key is kept for a year, and then the server makes a new one.", "No key is kept."),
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
    def loss(tagger):
        """On the same sentences, since the log mixes steps on words with steps on pairs."""
        encoder = WordEncoder(tagger.tokenizer)
        logits = tagger([encoder.encode(words) for words, _ in planted]).detach()
        return cross_entropy(logits, torch.tensor([INDEX[t] for _, tags in planted for t in tags]))

    planter = SlipPlanter(Statistics(SENTENCES * 4, []), dict.fromkeys(FAMILIES, 1), Random(0))
    planted, trained = (
        [planter.plant(w, 1) for w in SENTENCES],
        load_tagger(str(run / "weights"))[0],
    )
    assert loss(trained) < 0.9 * loss(Tagger(trained.base))
    linter = Linter(run / "model", cache=False, sensitivity="high")
    assert linter.model_name.startswith("tagger-smoke ")
    assert "garbled" in [f.rule for f in linter.check(CLEAN + "\nIt is the the end.").findings]
    assert (run / "model/model.onnx").read_bytes() == (BUNDLED / "model.onnx").read_bytes()


def test_a_run_can_go_on_from_an_exported_tagger(run):
    (trained, runs), (restored, same_runs) = (
        load_tagger(str(run / n)) for n in ("weights", "model")
    )
    batch = [*map(WordEncoder(trained.tokenizer).encode, SENTENCES[:20])]
    pairs = [WordEncoder(trained.tokenizer).encode_pair(*pair) for pair in PAIRS]
    with torch.no_grad():
        assert torch.allclose(trained(batch), restored(batch), atol=0.1)
        assert torch.allclose(trained.relations(pairs), restored.relations(pairs), atol=0.1)
        assert not torch.allclose(trained(batch), load_tagger(trained.base)[0](batch), atol=1)
    assert runs == same_runs and len(runs) == 1


def test_our_forward_pass_gives_what_transformers_does(run):
    base = str(run / "tiny-deberta")
    tagger, theirs = Tagger(base).eval(), AutoModelForSequenceClassification.from_pretrained(base)
    pairs = [WordEncoder(tagger.tokenizer).encode_pair(*pair) for pair in PAIRS]
    with torch.no_grad():
        wanted = torch.cat([theirs(torch.tensor([pair.ids])).logits for pair in pairs])
        assert torch.allclose(tagger.relations(pairs), wanted[:, [1, 0, 2]], atol=1e-4)
    assert (wanted[0] - wanted[1]).abs().max() > 0.01


@pytest.mark.parametrize("repeats", [1, 12])
def test_the_graph_follows_the_torch_model_at_any_length(run, repeats):
    tagger, words = load_tagger(str(run / "weights"))[0].eval(), SENTENCES[0] * repeats
    runtime = TaggerRuntime(tagger_graph(tagger, {}).SerializeToString(), tagger.tokenizer, TAGS)
    with torch.no_grad():
        wanted = tagger([WordEncoder(tagger.tokenizer).encode(words)]).numpy()
    assert np.abs(runtime.logits(words) - wanted).mean() < 0.03


def test_no_screen_stops_a_pair(run):
    tagger = load_tagger(str(run / "weights"))[0].eval()
    graph = tagger_graph(tagger, dict.fromkeys(map(int, tagger.screens), 100.0))
    runtime = TaggerRuntime(graph.SerializeToString(), tagger.tokenizer, TAGS)
    with torch.no_grad():
        wanted = tagger.relations([WordEncoder(tagger.tokenizer).encode_pair(*PAIRS[0])])[0]
    assert not len(runtime.logits(SENTENCES[0]))
    assert runtime.relations(*PAIRS[0]) == pytest.approx(wanted, abs=0.1)


def test_a_pruned_vocabulary_splits_a_word_as_before_if_it_has_its_pieces(run):
    whole = AutoTokenizer.from_pretrained(run / "tiny-deberta").backend_tokenizer
    pruned = load_tagger(str(run / "weights"))[0].tokenizer
    kept, words = set(pieces_of(pruned)), {w for words in SENTENCES for w in words[1:-1]}
    splits = {word: whole.encode(word).tokens for word in words}
    covered = [word for word in words if kept.issuperset(splits[word])]
    assert len(kept) == 400 < whole.get_vocab_size() and len(words) / 2 < len(covered) < len(words)
    assert all(pruned.encode(word).tokens == splits[word] for word in covered)
    assert all("".join(pruned.encode(word).tokens) == "".join(splits[word]) for word in words)


def test_two_published_sentences_are_never_labelled_a_contradiction():
    texts = ["If the file exists, it is read.", "If the file is missing, it is made."]
    pairs = pairs_of(texts, 5, Random(0))
    (similar,) = [pair for pair in pairs if pair.family == SIMILAR]
    assert set(similar[:2]) == set(texts)
    assert labelled(similar, [0.1, 0.8, 0.1]).relations == [0.1, 0, 0.9]
    assert labelled(Pair(*texts, EDITED), [0.1, 0.8, 0.1]).relations == [0.1, 0.8, 0.1]


def test_without_steps_for_vectors_a_model_keeps_those_of_its_partner(run, tmp_path):
    out = shutil.copytree(run, tmp_path / "run")
    run_stages(read_recipe("tagger-smoke", ["vectors.steps=0"]), out, None, "export")
    own, bundled = ModelFolder.open(out / "model"), ModelFolder.open(BUNDLED)
    for name in "vectors.npy", "regressions.json":
        assert own.sha256[name] == bundled.sha256[name]
    assert own.sha256[own.vectors_tokenizer] == bundled.sha256[bundled.vectors_tokenizer]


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


def test_one_recipe_trains_both_networks(run, tmp_path):
    out = shutil.copytree(run, tmp_path / "run")
    for stage in "partner", "export":
        run_stages(read_recipe("tagger-smoke", ["partner_recipe=default-smoke"]), out, None, stage)
    model, partner = ModelFolder.open(out / "model"), ModelFolder.open(out / "partner/model")
    assert model.sha256["model.onnx"] == partner.sha256["model.onnx"]
    assert model.sha256["model.onnx"] != ModelFolder.open(BUNDLED).sha256["model.onnx"]
    assert read_recipe("bundled") == read_recipe("tagger") | {"partner_recipe": "default"}
