"""The training loop, and the passage network's loss."""

import json
from types import SimpleNamespace
from xml.etree import ElementTree

import pytest
import torch

from coherlint.models.classes import CLASSES, FOLLOWS, GARBLED, SKIPS, SOUND
from coherlint.models.encoding import Encoded
from coherlint_trainer.checkpoints import load_state
from coherlint_trainer.passage.joins import UNKNOWN
from coherlint_trainer.passage.loss import Batch, Reading, caught, read, total_loss
from coherlint_trainer.passage.network import pooled
from coherlint_trainer.training.loop import Task, fit
from coherlint_trainer.training.schedule import Steps


class Fixed:
    """A network that gives these logits."""

    device, config = torch.device("cpu"), SimpleNamespace(pad_token_id=0)

    def __init__(self, logits):
        self.logits = logits

    def __call__(self, **inputs):
        return self


def batch_of(sentences, faulty=()):
    passages = [Encoded([0] * 9, [], [])] * (sentences[-1][0] + 1)
    return Batch(passages, torch.tensor(sentences), [*faulty])


def test_the_loss_is_that_of_each_sentence_pooled_alone():
    logits = torch.randn(2, 9, 8, generator=torch.Generator().manual_seed(0))
    rows = [(0, 1, 2, SOUND, UNKNOWN, -1), (0, 2, 9, GARBLED, SKIPS, 3), (1, 1, 5, UNKNOWN, 0, -1)]
    first, second, third = (pooled(logits[row, a:b]) for row, a, b, *_ in rows)
    expected = -(
        first[: len(CLASSES)].log_softmax(0)[SOUND]
        + second[: len(CLASSES)].log_softmax(0)[GARBLED]
        + second[len(CLASSES) :].log_softmax(0)[SKIPS]
        + logits[0, 2:9, GARBLED].softmax(0)[1:5].sum().log()
        + third[len(CLASSES) :].log_softmax(0)[FOLLOWS]
    )
    batch = batch_of(rows)
    assert total_loss(read(Fixed(logits), batch), batch).item() == pytest.approx(expected.item())


@pytest.mark.parametrize("output", [SOUND, len(CLASSES) + FOLLOWS])
def test_a_faulty_passage_must_be_doubted_more_than_its_original(output):
    def contrast(doubted):
        logits = torch.tensor([9.0, 0, 0, 0, 0, 9, 0, 0]).repeat(2, 9, 1)
        logits[doubted, :, output] = 5
        rows = [(row, 1, 4, SOUND, FOLLOWS, -1) for row in (0, 1)]
        paired, apart = batch_of(rows, [0]), batch_of(rows)
        reading = read(Fixed(logits), paired)
        return total_loss(reading, paired) - total_loss(reading, apart)

    assert contrast(0) < 0.1 < 3 < contrast(1)


def test_validation_counts_the_faults_below_the_limit_that_sound_sentences_set():
    scores = torch.tensor([*range(101), 5, 9, 11, 50.0])[:, None]
    batch = batch_of([(0, 0, 1, int(at > 100), UNKNOWN, -1) for at in range(105)])
    shares = caught([Reading(scores, scores, scores)], [batch], 0.1)
    assert shares == {"faults_caught": 0.5, "joins_caught": 0}


@pytest.mark.parametrize(("keeps_best", "kept"), [(True, 3), (False, 10)])
def test_the_best_and_the_last_state_are_both_kept_and_the_curves_drawn(tmp_path, keeps_best, kept):
    model = torch.nn.Linear(1, 1, bias=False)
    torch.nn.init.zeros_(model.weight)
    task = Task(
        model,
        torch.optim.SGD(model.parameters()),
        lambda progress: [SimpleNamespace(texts=1, tokens=1, terms=1)] * 2,
        lambda batch: -model.weight.sum(),
        lambda: {"nearness": -abs(model.weight.item() - 3)},
        clip=None,
    )
    list(fit(task, Steps(10, lambda step: 1.0, 10, keeps_best=keeps_best), tmp_path))
    stored = (load_state(tmp_path / name, "")["model"] for name in ("best.pt", "checkpoint.pt"))
    assert [model.weight.item(), *(state["weight"].item() for state in stored)] == [kept, 3, 10]
    log = [*map(json.loads, (tmp_path / "log.jsonl").read_bytes().splitlines())]
    assert [row["validation"]["nearness"] for row in log[:4]] == [-2, -1, 0, -1]
    titles = [t.text for t in ElementTree.parse(tmp_path / "curves.svg").iterfind(".//{*}text")]
    assert titles == ["loss: -9 to 0, over 10 steps", "nearness: -7 to 0, over 10 steps"]
