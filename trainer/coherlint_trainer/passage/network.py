"""The trainable passage model: a token classifier whose logits are averaged over each sentence."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from transformers import AutoConfig, AutoModelForTokenClassification, AutoTokenizer

from coherlint.scoring.classes import CLASSES
from coherlint.scoring.encoding import Encoded, Encoder
from coherlint_trainer.files import TrainerError


def load_network(base: str | Path) -> tuple[Any, Any]:
    """Load a model and its tokenizer by Hugging Face name or from a folder."""
    try:
        config = AutoConfig.from_pretrained(base, id2label=dict(enumerate(CLASSES)))
        # A run sees each passage once, so dropout would only slow it.
        for name in config.to_dict():
            if "dropout" in name:
                setattr(config, name, 0.0)
        if getattr(config, "hidden_act", "") == "gelu_new":
            config.hidden_act = "gelu_pytorch_tanh"  # the same function in one kernel
        model = AutoModelForTokenClassification.from_pretrained(
            base, config=config, attn_implementation="eager"
        )
        return model.float(), AutoTokenizer.from_pretrained(base)
    except (OSError, ValueError) as error:
        cause = str(error).splitlines()[0]
        raise TrainerError(f"cannot load the model `{base}`: {cause}") from error


def encoder_of(tokenizer: Any) -> Encoder:
    return Encoder(tokenizer.backend_tokenizer.to_str())


def sentence_logits(model: Any, batch: Sequence[Encoded]) -> torch.Tensor:
    """One row for each sentence of each passage, in order."""
    width = max(len(passage.ids) for passage in batch)

    def padded(rows: list[list[int]]) -> torch.Tensor:
        return torch.tensor([row + [0] * (width - len(row)) for row in rows], device=model.device)

    logits = model(
        input_ids=padded([passage.ids for passage in batch]),
        token_type_ids=padded([passage.types for passage in batch]),
        attention_mask=padded([[1] * len(passage.ids) for passage in batch]),
    ).logits.float()
    return torch.stack(
        [logits[row, a:b].mean(0) for row, passage in enumerate(batch) for a, b in passage.spans]
    )
