"""The tagger's slips, its training, and its way into a model folder and back."""

import json
from random import Random

import pytest
import torch

from coherlint import Linter
from coherlint.models.folder import BUNDLED
from coherlint.models.tagger_text import WordEncoder, tagger_words
from coherlint.readers import read
from coherlint_trainer.files import read_rows
from coherlint_trainer.pipeline import SAMPLE_DATA, run_stages
from coherlint_trainer.recipe import read_recipe
from coherlint_trainer.tagger.corpus import docs_sentences, real_slips
from coherlint_trainer.tagger.network import load_tagger
from coherlint_trainer.tagger.slips import FAMILIES, SlipPlanter, tagged_slip
from coherlint_trainer.tagger.statistics import Statistics
from coherlint_trainer.tagger.tags import INDEX, repair_tags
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
