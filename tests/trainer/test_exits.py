"""A miniature ALBERT, trained with its exits and written as a loop, and the bundled one."""

import shutil
from itertools import islice

import numpy as np
import pytest
import torch
from safetensors.torch import load_file
from transformers import AlbertConfig, AlbertModel, AutoTokenizer

from coherlint.models.adapters.passage import PassageAdapter
from coherlint.models.exits import fault_log_odds
from coherlint.models.folder import BUNDLED
from coherlint.models.passages import PARAGRAPH, MarkedSentence, section_units
from coherlint.models.runtime import Runtime
from coherlint.readers import read
from coherlint_trainer.passage.corpus import collect
from coherlint_trainer.passage.exits import FILE, Exits
from coherlint_trainer.passage.export import export
from coherlint_trainer.passage.network import load_network, logits_by_head
from coherlint_trainer.passage.synthesis import synthesise
from coherlint_trainer.passage.training import train
from coherlint_trainer.pipeline import SAMPLE_DATA
from coherlint_trainer.tiny import resolve_base
from coherlint_trainer.training.schedule import Schedule
from pages import CLEAN, CUT_OFF, PASTED

SCHEDULE = Schedule(5, 1e-3, 600, checkpoint_minutes=0, max_steps=12)
UNITS = [
    MarkedSentence("The dog found a ball.", PARAGRAPH),
    MarkedSentence("It ran to the river."),
    MarkedSentence("It swam."),
]


@pytest.fixture(scope="module")
def samples():
    pages = list(collect(SAMPLE_DATA, ["docs"], 0.1))
    families = {"docs": dict.fromkeys(["pasted", "shuffled", "spliced", "cut-off"], 1)}
    return list(islice(synthesise(pages, {"docs": 1}, families, 0), 50))


@pytest.fixture(scope="module")
def run(tmp_path_factory, samples):
    out = tmp_path_factory.mktemp("albert")
    lines = (line for sample in samples for line in sample.lines)
    tokenizer = AutoTokenizer.from_pretrained(resolve_base("tiny", lines, out))
    tokenizer.save_pretrained(out / "base")
    sizes = {"hidden_size": 32, "intermediate_size": 64, "num_attention_heads": 2}
    config = AlbertConfig(len(tokenizer), 16, num_hidden_layers=6, initializer_range=0.1, **sizes)
    torch.manual_seed(0)
    AlbertModel(config).save_pretrained(out / "base")
    list(train(out / "base", samples, SCHEDULE, out, 0))
    export(out / "weights", samples, out / "model", "small", {})
    return out


def test_each_exit_of_the_loop_follows_its_torch_head(run, samples):
    runtime, (model, _) = Runtime.open(run / "model"), load_network(run / "weights")
    encoded = runtime.encoder.passage(samples[0].lines)
    last, *early = logits_by_head(model, Exits(model.config, run / "weights"), [encoded])
    stages = list(runtime.stages(encoded.ids, encoded.types, list(runtime.exits)))
    assert list(runtime.exits) == [2, 3, 4]
    for logits, head in zip(stages, [*early, last], strict=True):
        assert logits[encoded.spans[0][0] :] == pytest.approx(torch.cat(head).detach(), abs=0.05)
    assert np.array_equal(stages[-1], runtime.run(encoded.ids, encoded.types))


def test_only_a_quick_request_stops_and_at_the_first_exit_that_is_sure(run):
    runtime, kind = Runtime.open(run / "model"), PassageAdapter()
    (whole,), (quick,) = kind.requests("Dog", UNITS), kind.requests("Dog", UNITS, quick=True)
    ids, types, spans = runtime.encoder.passage(whole)
    outputs = [kind.pool(logits, spans) for logits in runtime.stages(ids, types, [2, 3, 4])]
    highest = [max(some) for some in fault_log_odds(kind.rows(outputs[1]), whole[1:])]
    runtime.exits = {2: [-99] * 4, 3: [x + 0.01 for x in highest], 4: [99] * 4}
    assert (kind.infer(runtime, quick), kind.infer(runtime, whole)) == (outputs[1], outputs[3])
    runtime.exits[3][2] -= 0.02
    assert kind.infer(runtime, quick) == outputs[2]


def test_order_is_doubted_by_the_paragraph():
    rows = [[1, 0, order, 2, 3] for order in (5, 1, 2, 4)]
    assert fault_log_odds(rows, ["A.", "¶ B.", "C.", "• D."]) == [[-1] * 4, [0.5], [1] * 4, [2] * 4]


def test_a_stopped_run_ends_with_the_same_exits(run, samples, tmp_path):
    list(islice(train(run / "base", samples, SCHEDULE, tmp_path, 0), 5))
    list(train(run / "base", samples, SCHEDULE, tmp_path, 0))
    whole, broken = (load_file(out / "weights" / FILE) for out in (run, tmp_path))
    assert all(torch.equal(whole[name], broken[name]) and whole[name].any() for name in whole)


def test_weights_without_exits_export_a_network_that_never_stops_early(run, samples, tmp_path):
    weights = shutil.copytree(run / "weights", tmp_path / "weights")
    (weights / FILE).unlink()
    export(weights, samples, tmp_path / "model", "plain", {})
    assert Runtime.open(tmp_path / "model").exits == {}


def test_the_bundled_model_stops_early_on_sound_text_only():
    runtime, kind = Runtime.open(BUNDLED), PassageAdapter()

    def stops(text):
        units = section_units(read(text).sections[-1])
        (whole,), (quick,) = (kind.requests("Caching", units, quick) for quick in (False, True))
        return kind.infer(runtime, quick) != kind.infer(runtime, whole)

    assert [stops(text) for text in (CLEAN, PASTED, CUT_OFF)] == [True, False, False]
