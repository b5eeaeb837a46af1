"""The paper's classifier on the trainer's own DeBERTa layers, in miniature."""

import pytest
import torch
from transformers import AutoModel

from coherlint import Linter
from coherlint.models.folder import checksums
from coherlint.models.runtime import Runtime
from coherlint_trainer.evaluation.models import open_model
from coherlint_trainer.export.onnx_export import write_manifest
from coherlint_trainer.papers.singh import int8
from coherlint_trainer.papers.singh.classifier import Classifier
from coherlint_trainer.papers.singh.lean import LeanClassifier, open_classifier
from coherlint_trainer.papers.singh.training import Tuning, fine_tune, learning_curve
from coherlint_trainer.runs.files import TrainerError
from coherlint_trainer.training.tiny import TINY_DEBERTA, resolve_base

WORDS = "sat and ran on the mat under a bed".split()
TEXTS = [" ".join([animal, *WORDS[:end]]) for animal in ("cat", "dog") for end in range(1, 8)]
EXAMPLES = [(text, text.startswith("cat")) for text in TEXTS]
UNUSED = ["Λόγος ἦν ἀρχῇ"]


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    return resolve_base(TINY_DEBERTA, [*TEXTS, *UNUSED] * 5, tmp_path_factory.mktemp("base"))


@pytest.fixture(scope="module")
def trained(base, tmp_path_factory):
    plan = Tuning(base, 40, 14, 5e-3, frozen_layers=1, dropout=0, lean=True, validations=4)
    list(fine_tune(EXAMPLES, plan, 0, out := tmp_path_factory.mktemp("lean"), EXAMPLES))
    return out


@pytest.mark.parametrize("layers", [1, 2])
def test_the_logit_is_that_of_the_plain_network_with_or_without_padding(base, layers, monkeypatch):
    monkeypatch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda: False)  # both in fp32
    classifier, plain = LeanClassifier(base, layers=layers), AutoModel.from_pretrained(base)
    texts = [text for text in TEXTS if len(classifier.encoder.whole(text)) <= 21]
    rows = (torch.tensor([classifier.encoder.whole(text)]) for text in texts)
    states = (plain(ids, output_hidden_states=True).hidden_states[layers] for ids in rows)
    wanted = [classifier.head(own[0, 0]).item() for own in states]
    assert texts[3:] and classifier.logits(texts) == pytest.approx(wanted, abs=2e-3)


@pytest.mark.parametrize("layers", [1, 2, 9])
def test_frozen_layers_in_int8_give_nearly_the_same_logits(base, layers):
    classifier = LeanClassifier(base)
    exact = torch.tensor(classifier.logits(TEXTS))
    classifier.run_in_int8(layers, TEXTS)
    errors = torch.tensor(classifier.logits(TEXTS)) - exact
    assert 0 < errors.std() < 0.25 * exact.std()


def test_one_very_large_channel_does_not_round_the_others_away(base, monkeypatch):
    monkeypatch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda: False)
    torch.manual_seed(0)
    classifier = LeanClassifier(base).eval()
    with torch.no_grad():
        for layer in classifier.network.layers:
            layer.up.weight.normal_(std=0.3), layer.down.weight.normal_(std=0.3)
            layer.up.bias[0], layer.down.weight[:, 0] = 5000, 0
    exact = torch.tensor(classifier.logits(TEXTS))
    exported = int8.reader(classifier, classifier.encoder, TEXTS)(TEXTS)
    classifier.run_in_int8(2, TEXTS)
    for rounded in exported, classifier.logits(TEXTS):
        assert (torch.tensor(rounded) - exact).std() < 0.25 * exact.std()


def test_it_learns_and_reports_the_accuracy_by_the_windows_seen(trained):
    logits = open_classifier(trained / "weights").logits(TEXTS)
    assert [logit > 0 for logit in logits] == [label for _, label in EXAMPLES]
    curve = learning_curve(trained)["curve"]
    assert [point["windows_seen"] for point in curve] == [140, 280, 420, 560]
    assert (curve[-1]["accuracy"], curve[-1]["margin"]) == (100, 0)


def test_frozen_weights_neither_learn_nor_fill_the_checkpoint(base, trained):
    before, after = (LeanClassifier(path).state_dict() for path in (base, trained / "weights"))
    stored = torch.load(trained / "checkpoint.pt")["model"].keys()
    assert {name.rsplit(".", 2)[0] for name in stored} == {"head", "network.layers.1"}
    for name in "network.pieces.weight", "network.layers.0.up.weight", "network.layers.1.up.weight":
        assert torch.allclose(before[name], after[name], atol=1e-3) == (name not in stored)


def test_the_export_keeps_unused_pieces_and_scores_as_the_weights_do(trained, tmp_path):
    classifier = open_classifier(trained / "weights")
    int8.export(classifier, classifier.encoder, TEXTS, tmp_path)
    int8.export(classifier, classifier.encoder, TEXTS, tmp_path / "again")
    assert checksums(tmp_path) == checksums(tmp_path / "again")  # so cached scores serve both
    write_manifest(tmp_path, "window", "lean", {})
    assert Runtime.open(tmp_path).encoder.whole(UNUSED[0]) == classifier.encoder.whole(UNUSED[0])
    documents = [[text] for text in TEXTS]
    exact = [scores.overall for scores in open_model(trained / "weights")(documents)]
    assert Linter(tmp_path).score_documents(documents) == pytest.approx(exact, abs=0.03)
    quick = int8.reader(classifier, classifier.encoder, TEXTS)
    assert list(quick(TEXTS)) == pytest.approx(classifier.logits(TEXTS), abs=0.2)


@pytest.mark.parametrize("lean", [False, True])
def test_a_batch_that_is_read_in_parts_gives_the_same_gradient(base, tmp_path, lean):
    """After one step, Adam's first moment is a tenth of the gradient."""

    def one_step(part_tokens):
        plan = Tuning(base, 1, 14, 1e-3, dropout=0, lean=lean, part_tokens=part_tokens)
        list(fine_tune(EXAMPLES, plan, 0, out := tmp_path / str(part_tokens)))
        state = torch.load(out / "checkpoint.pt")
        moments = [own["exp_avg"].flatten() for own in state["optimiser"]["state"].values()]
        return state["progress"]["batches"], torch.cat(moments)

    (one, whole), (several, summed) = one_step(4096), one_step(60)
    assert one == 1 and several > 2 and (whole - summed).norm() < 0.02 * whole.norm()


def test_training_by_the_clock_goes_past_its_epochs(base, tmp_path, monkeypatch):
    ticks = iter(range(10**6))
    monkeypatch.setattr(
        "coherlint_trainer.training.loop.time",
        type("Clock", (), {"monotonic": lambda: next(ticks)}),
    )
    shares = list(
        fine_tune(EXAMPLES, Tuning(base, 1, 14, 1e-3, lean=True, minutes=0.1), 0, tmp_path)
    )
    assert shares == pytest.approx([1 / 3, 2 / 3, 1])


def test_the_checkpoint_of_another_network_is_refused(trained, miniature):
    with pytest.raises(TrainerError, match="another network"):
        list(fine_tune(EXAMPLES, Tuning(miniature("bert"), 1, 14, 1e-3), 0, trained))


def test_another_family_ignores_lean(miniature, tmp_path):
    list(fine_tune(EXAMPLES, Tuning(miniature("bert"), 1, 14, 1e-3, lean=True), 0, tmp_path))
    assert isinstance(open_classifier(tmp_path / "weights"), Classifier)
