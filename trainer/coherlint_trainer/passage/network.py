"""The trainable passage model: a token classifier whose logits are pooled over each sentence."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from transformers import AutoConfig, AutoModelForTokenClassification, AutoTokenizer

from coherlint.models.classes import CLASSES, GARBLED, OUTPUTS, TRUNCATED
from coherlint.models.encoding import Encoded, Encoder
from coherlint_trainer.pretrained import loading


def load_network(base: str | Path, dropout: float = 0.0) -> tuple[Any, Any]:
    """Load a model and its tokenizer by Hugging Face name or from a folder."""
    with loading(base):
        config = AutoConfig.from_pretrained(base)
        if tuple(config.id2label.values()) != CLASSES:
            config.id2label = dict(enumerate(OUTPUTS))
        for name in config.to_dict():
            if "dropout" in name:
                setattr(config, name, dropout)
        if getattr(config, "hidden_act", "") == "gelu_new":
            config.hidden_act = "gelu_pytorch_tanh"  # the same function in one kernel
        model = AutoModelForTokenClassification.from_pretrained(
            base, config=config, attn_implementation="eager"
        )
        head = model.classifier
        head.weight.data, head.bias.data = widened(head.weight.data), widened(head.bias.data)
        head.out_features = model.num_labels = len(OUTPUTS)
        model.config.id2label = dict(enumerate(OUTPUTS))
        model.config.label2id = {name: at for at, name in enumerate(OUTPUTS)}
        return model.float(), AutoTokenizer.from_pretrained(base)


def widened(rows: torch.Tensor) -> torch.Tensor:
    """Stored weights may have a row for each class only. Each join then gets one of zeros."""
    return torch.cat([rows, rows.new_zeros(len(OUTPUTS) - len(rows), *rows.shape[1:])])


def encoder_of(tokenizer: Any) -> Encoder:
    return Encoder(tokenizer.backend_tokenizer.to_str())


def padded_logits(model: Any, batch: Sequence[Encoded]) -> torch.Tensor:
    width = max(len(passage.ids) for passage in batch)

    def padded(rows: list[list[int]], filler: int = 0) -> torch.Tensor:
        rows = [row + [filler] * (width - len(row)) for row in rows]
        return torch.tensor(rows, device=model.device)

    inputs = {
        "input_ids": padded([passage.ids for passage in batch], model.config.pad_token_id or 0),
        "attention_mask": padded([[1] * len(passage.ids) for passage in batch]),
    }
    if getattr(model.config, "type_vocab_size", 0) > 1:  # RoBERTa has one type, and others none
        inputs["token_type_ids"] = padded([passage.types for passage in batch])
    logits: torch.Tensor = model(**inputs).logits
    return logits


def token_logits(model: Any, batch: Sequence[Encoded]) -> list[torch.Tensor]:
    """The logits of each sentence's tokens, for each sentence of each passage in order."""
    logits = padded_logits(model, batch)
    spans = [(row, a, b) for row, passage in enumerate(batch) for a, b in passage.spans]
    return [logits[row, a:b].float() for row, a, b in spans]


def pooled(tokens: torch.Tensor) -> torch.Tensor:
    """A sentence's logits. This is `PassageAdapter.pool` with gradients; export checks both."""
    logits = tokens.mean(0)
    logits[GARBLED] = tokens[:, GARBLED].logsumexp(0) - math.log(len(tokens))
    logits[TRUNCATED] = tokens[-2:, TRUNCATED].mean()
    return logits
