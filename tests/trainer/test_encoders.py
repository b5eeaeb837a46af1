"""The paper's classifier and the passage network on each family of encoder, in miniature."""

import pytest
import torch
from tokenizers import Tokenizer, models, pre_tokenizers, processors
from transformers import (
    AutoConfig,
    AutoModel,
    AutoModelForTokenClassification,
    PreTrainedTokenizerFast,
)

from coherlint.models.adapters.passage import PassageAdapter
from coherlint.models.runtime import Runtime
from coherlint_trainer.files import TrainerError
from coherlint_trainer.paper import int8
from coherlint_trainer.paper.classifier import Classifier
from coherlint_trainer.paper.dropout import ByteDropout
from coherlint_trainer.paper.embedding import load_embedder
from coherlint_trainer.paper.training import Tuning, fine_tune
from coherlint_trainer.passage.export import check_findings, export
from coherlint_trainer.passage.synthesis import Sample
from coherlint_trainer.passage.training import train
from coherlint_trainer.training.schedule import Schedule

WORDS = "cat dog sat ran on under mat bed the".split()
TEXTS = [" ".join([animal, *WORDS[2:end]]) for animal in WORDS[:2] for end in range(3, 10)]
BERT = {"hidden_size": 32, "intermediate_size": 64, "num_attention_heads": 2, "num_hidden_layers": 2}  # fmt: skip
SIZES = {
    "bert": BERT,
    "roberta": BERT | {"type_vocab_size": 1},
    "distilbert": {"dim": 32, "hidden_dim": 64, "n_heads": 2, "n_layers": 2},
    "xlnet": {"d_model": 32, "d_inner": 64, "n_head": 2, "n_layer": 2},
}

OTHERS = {
    "mpnet": BERT,
    "modernbert": BERT
    | {"cls_token_id": 0, "sep_token_id": 2, "bos_token_id": 0, "eos_token_id": 2},
}


def miniature(family, folder):
    marks = {f"{name}_token": f"<{name}>" for name in ("cls", "pad", "sep", "unk")}
    vocabulary = {word: at for at, word in enumerate([*marks.values(), *WORDS])}
    tokenizer = Tokenizer(models.WordLevel(vocabulary, "<unk>"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.post_processor = processors.TemplateProcessing(
        "$A <sep> <cls>" if family == "xlnet" else "<cls> $A <sep>",
        special_tokens=[("<cls>", 0), ("<sep>", 2)],
    )
    PreTrainedTokenizerFast(tokenizer_object=tokenizer, **marks).save_pretrained(folder)
    torch.manual_seed(0)
    config = AutoConfig.for_model(family, vocab_size=20, pad_token_id=1, **(SIZES | OTHERS)[family])
    AutoModel.from_config(config).save_pretrained(folder)
    return str(folder)


@pytest.mark.parametrize("family", SIZES)
def test_an_encoder_learns_ignores_padding_and_exports(family, tmp_path):
    labels = [text.startswith("cat") for text in TEXTS]
    plan = Tuning(miniature(family, tmp_path / "base"), 80, 14, 5e-3)
    list(fine_tune(list(zip(TEXTS, labels, strict=True)), plan, 0, tmp_path))
    classifier = Classifier(tmp_path / "weights")
    together = classifier.logits(TEXTS)
    assert [logit > 0 for logit in together] == labels
    assert together == pytest.approx([classifier.logits([text])[0] for text in TEXTS], abs=0.1)
    quick = int8.reader(classifier, classifier.encoder, TEXTS[:2] + TEXTS[7:9])
    assert list(quick(TEXTS + TEXTS[:1])) == pytest.approx(together + together[:1], abs=0.2)
    assert len(quick([])) == 0


@pytest.mark.parametrize("family", SIZES)
def test_the_logit_is_that_of_the_plain_network(family, tmp_path):
    classifier = Classifier(miniature(family, tmp_path / "base")).eval()
    classifier.save(tmp_path / "saved")
    plain = AutoModelForTokenClassification.from_pretrained(tmp_path / "saved")
    ids = torch.tensor([classifier.encoder.whole(TEXTS[0])])
    at_cls = plain(input_ids=ids).logits[ids == classifier.tokenizer.cls_token_id]
    assert classifier(ids).item() == pytest.approx(at_cls.item(), abs=1e-5)


@pytest.mark.parametrize("family", ["roberta", "distilbert", *OTHERS])
def test_the_passage_network_learns_and_exports_without_token_types(family, tmp_path):
    samples = [
        Sample(["#", TEXTS[0], text], [0, int(text.startswith("dog"))], [0, 0], "docs", [])
        for text in TEXTS
    ]
    schedule = Schedule(5, 3e-3, 400, max_steps=40)
    list(train(miniature(family, tmp_path / "base"), samples, schedule, tmp_path, 0))
    record = export(tmp_path / "weights", samples * 3, tmp_path / "model", family, {})
    assert record["findings"] == record["same_findings"] > 0
    runtime, adapter = Runtime.open(tmp_path / "model"), PassageAdapter()
    outputs = (adapter.infer(runtime, tuple(sample.lines)) for sample in samples)
    faulty = [adapter.verdict(adapter.readings(output)[1]).score < 0.5 for output in outputs]
    assert faulty == [bool(sample.labels[1]) for sample in samples]


def test_an_export_that_shifts_its_findings_is_refused():
    trained = [logit for n in range(-9, 9) for logit in (n, 0, -9, -9, -9, 0, 0, 0)]
    assert check_findings(trained, trained) == {"findings": 9, "same_findings": 9}
    with pytest.raises(TrainerError, match="only 9 of 12 findings"):
        check_findings(trained, [x - 3.5 * (at % 8 == 0) for at, x in enumerate(trained)])


def test_int8_embeddings_follow_the_exact_ones(tmp_path):
    base = miniature("bert", tmp_path)
    exact, quick = load_embedder(base)(TEXTS), load_embedder(base, TEXTS)(TEXTS)
    assert (exact * quick).sum(1) == pytest.approx([1] * len(TEXTS), abs=0.01)


def test_dropout_drops_its_share_and_keeps_the_mean():
    torch.manual_seed(0)
    dropout, ones = ByteDropout(0.2), torch.ones(301, 333)
    assert (dropout(ones) == 0).float().mean() == pytest.approx(0.2, abs=0.005)
    assert dropout(ones).mean() == pytest.approx(1, abs=0.01)
    assert torch.equal(dropout.eval()(ones), ones)
