"""A miniature ALBERT, trained and written as a loop."""

from itertools import islice

import pytest
import torch
from safetensors.torch import load_file
from transformers import AlbertConfig, AlbertModel, AutoTokenizer

from coherlint.models.runtime import Runtime
from coherlint_trainer.passage.albert_graph import load_albert
from coherlint_trainer.passage.corpus import collect
from coherlint_trainer.passage.export import export
from coherlint_trainer.passage.network import load_network, token_logits
from coherlint_trainer.passage.synthesis import synthesise
from coherlint_trainer.passage.training import train
from coherlint_trainer.pipeline import SAMPLE_DATA
from coherlint_trainer.tiny import resolve_base
from coherlint_trainer.training.schedule import Schedule

SCHEDULE = Schedule(5, 1e-3, 600, checkpoint_minutes=0, max_steps=12)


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


def test_the_loop_follows_the_torch_model_to_any_layer(run, samples):
    runtime, (model, _) = Runtime.open(run / "model"), load_network(run / "weights")
    ids, types, spans = encoded = runtime.encoder.passage(samples[0].lines)
    with torch.no_grad():
        logits = torch.cat(token_logits(model, [encoded]))
        given = torch.tensor([ids])
        states = model(given, token_type_ids=given * 0 + 1, output_hidden_states=True).hidden_states
    assert runtime.run(ids, types)[spans[0][0] :] == pytest.approx(logits, abs=0.05)
    assert runtime.states(ids, 2) == pytest.approx(states[2][0], abs=0.1)
    assert runtime.states(ids, 2) != pytest.approx(states[3][0], abs=0.1)


def test_the_weights_are_read_back_from_the_exported_file(run, samples):
    restored = load_albert((run / "model/model.onnx").read_bytes()).eval()
    batch = [Runtime.open(run / "model").encoder.passage(s.lines) for s in samples[:4]]
    with torch.no_grad():
        trained, read_back = (
            torch.cat(token_logits(model, batch))
            for model in (load_network(run / "weights")[0], restored)
        )
    assert read_back == pytest.approx(trained, abs=0.05) and trained.std() > 0.3


def test_a_checkpoint_with_heads_on_inner_layers_goes_on_without_them(run, samples, tmp_path):
    list(islice(train(run / "base", samples, SCHEDULE, tmp_path, 0), 5))
    state = torch.load(tmp_path / "checkpoint.pt")
    state["exits"] = {"2.weight": torch.zeros(5, 32), "2.bias": torch.zeros(5)}
    head, moments = state["optimiser"]["param_groups"][-1]["params"], state["optimiser"]["state"]
    for number in list(head):
        head.append(number + 2)
        moments[number + 2] = moments[number]
    torch.save(state, tmp_path / "checkpoint.pt")
    list(train(run / "base", samples, SCHEDULE, tmp_path, 0))
    whole, resumed = (load_file(out / "weights/model.safetensors") for out in (run, tmp_path))
    assert all(torch.equal(whole[name], resumed[name]) for name in whole)
