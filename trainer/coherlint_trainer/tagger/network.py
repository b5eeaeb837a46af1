"""The trainable tagger: a pretrained BERT encoder with a few more inputs, and a head for tags."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer
from transformers import AutoModel, AutoTokenizer

from coherlint.models.folder import MANIFEST, TAGGER, ModelFolder
from coherlint.models.tagger_text import FEATURES, EncodedWords
from coherlint_trainer.files import VERSIONS, Row, TrainerError, check_format, write_json
from coherlint_trainer.model_files import model_path
from coherlint_trainer.pretrained import loading
from coherlint_trainer.tagger.tags import TAGS

WEIGHTS, DESCRIPTION = "tagger.safetensors", "tagger.json"
_TUNED_PIECES = 4096


class Tagger(torch.nn.Module):
    """The pretrained word embeddings are frozen, so saved weights leave them out.

    The commonest pieces each get a trainable offset to theirs.
    """

    offset_rows: torch.Tensor

    def __init__(self, base: str) -> None:
        super().__init__()
        with loading(base):
            self.encoder: Any = AutoModel.from_pretrained(
                base, add_pooling_layer=False, hidden_dropout_prob=0, attention_probs_dropout_prob=0
            )
            self.tokenizer = Tokenizer.from_str(
                AutoTokenizer.from_pretrained(base).backend_tokenizer.to_str()
            )
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()
        self.base, pieces = base, self.encoder.get_input_embeddings().requires_grad_(False)
        width = pieces.embedding_dim
        self.offsets = torch.nn.Embedding(_TUNED_PIECES + 1, width, padding_idx=0)
        self.features = torch.nn.Embedding(len(FEATURES), width)
        self.head: Any = _head(width, width, len(TAGS))
        depth = self.encoder.config.num_hidden_layers
        # After so many layers, each foretells whether the last one will doubt a word.
        self.screens = torch.nn.ModuleDict(
            {str(n): _head(width, width // 2, 1) for n in sorted({depth // 3, depth // 2} - {0})}
        )
        self.register_buffer("offset_rows", torch.zeros(pieces.num_embeddings, dtype=torch.int32))
        with torch.no_grad():
            self.offsets.weight.zero_()
            self.features.weight.normal_(std=0.01)
            self.get_parameter("head.3.bias")[0] = 7.5  # nearly every word is kept
            for layers in self.screens:
                self.get_parameter(f"screens.{layers}.3.bias").fill_(-2.5)

    def tune_pieces(self, importance: torch.Tensor) -> torch.Tensor:
        """Give offsets to the pieces that matter most, and return those pieces."""
        chosen = importance.argsort(descending=True, stable=True)[:_TUNED_PIECES]
        self.offset_rows[chosen] = torch.arange(1, len(chosen) + 1, dtype=torch.int32)
        return chosen

    def piece_embeddings(self, ids: torch.Tensor) -> Any:
        return self.encoder.get_input_embeddings()(ids) + self.offsets(self.offset_rows[ids])

    def forward(self, batch: Sequence[EncodedWords]) -> Any:
        """The logits of every word of every sentence, in order."""
        return self.head(self.word_states(batch)[-1]).float()

    def screen_odds(self, states: Sequence[torch.Tensor]) -> list[torch.Tensor]:
        """From each screen, the log odds that each word is at fault."""
        return [head(states[int(n)]).float()[:, 0] for n, head in self.screens.items()]

    def word_states(self, batch: Sequence[EncodedWords]) -> list[torch.Tensor]:
        """The states of every word of every sentence, before the first layer and after each."""
        width, device = max(len(row.ids) for row in batch), self.offset_rows.device

        def padded(rows: list[list[Any]]) -> torch.Tensor:
            return torch.tensor(
                [row + row[-1:] * (width - len(row)) for row in rows], device=device
            )

        inputs = self.piece_embeddings(padded([row.ids for row in batch]))
        inputs = inputs + self.features(padded([row.features for row in batch])).sum(2)
        lengths = torch.tensor([len(row.ids) for row in batch], device=device)
        mask = torch.arange(width, device=device) < lengths[:, None]
        output = self.encoder(inputs_embeds=inputs, attention_mask=mask, output_hidden_states=True)
        firsts = [at * width + first for at, row in enumerate(batch) for first in row.firsts]
        chosen = torch.tensor(firsts, device=device)
        return [states.flatten(0, 1)[chosen] for states in output.hidden_states]

    def save(self, folder: Path, runs: list[Any]) -> None:
        """`runs` records each run of the chain that made these weights."""
        folder.mkdir(parents=True, exist_ok=True)
        trained = {
            name: w.detach().half() for name, w in self.named_parameters() if w.requires_grad
        }
        save_file(trained | {"offset_rows": self.offset_rows}, folder / WEIGHTS)
        write_json(
            folder / DESCRIPTION, {"format": VERSIONS["tagger weights"]} | self.described(runs)
        )

    def described(self, runs: list[Any]) -> Row:
        return {"base": self.base, "runs": runs, "features": FEATURES, "tags": TAGS}


def _head(width: int, inner: int, outputs: int) -> torch.nn.Sequential:
    return torch.nn.Sequential(
        torch.nn.Linear(width, inner),
        torch.nn.GELU(),
        torch.nn.LayerNorm(inner),
        torch.nn.Linear(inner, outputs),
    )


def load_tagger(base: str) -> tuple[Tagger, list[Any]]:
    """Start from a pretrained encoder, or go on from a run's weights or a model folder.

    The list records the chain of runs that made those.
    """
    from coherlint_trainer.tagger.graph import load_graph

    folder = model_path(base)
    if (path := folder / DESCRIPTION).is_file():
        description = json.loads(path.read_bytes())
        check_format(path, "tagger weights", description.get("format", 1))
    elif (path := folder / MANIFEST).is_file():
        if not (description := json.loads(path.read_bytes()).get("tagger")):
            raise TrainerError(f"{folder}: this model has no tagger to go on from")
    else:
        return Tagger(base), []
    if (description["features"], description["tags"]) != (list(FEATURES), list(TAGS)):
        raise TrainerError(f"{path}: these weights have other tags or features than this release")
    tagger = Tagger(description["base"])
    if path.name == MANIFEST:
        load_graph(tagger, ModelFolder.open(folder).read(TAGGER))
    else:
        tagger.load_state_dict(tagger.state_dict() | load_file(folder / WEIGHTS))
    return tagger, description["runs"]
