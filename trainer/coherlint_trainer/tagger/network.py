"""The trainable tagger: a pretrained encoder with a few more inputs, and heads on its states."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file, save_file
from tokenizers import Tokenizer
from torch.nn.functional import embedding, pad
from transformers import AutoConfig, AutoModel, AutoModelForSequenceClassification, AutoTokenizer

from coherlint.models.folder import MANIFEST, TAGGER, TAGGER_TOKENIZER, ModelFolder
from coherlint.models.tagger_text import FEATURES, EncodedWords
from coherlint_trainer.files import VERSIONS, Row, TrainerError, check_format, write_json
from coherlint_trainer.model_files import model_path
from coherlint_trainer.pretrained import loading
from coherlint_trainer.tagger import deberta
from coherlint_trainer.tagger.graph import load_graph
from coherlint_trainer.tagger.tags import TAGS
from coherlint_trainer.tagger.vocabulary import pieces_of, pruned

WEIGHTS, DESCRIPTION = "tagger.safetensors", "tagger.json"
_TUNED_PIECES = 4096
_BERT = ("bert", "gelu")
_NLI_LABELS = ("entailment", "contradiction", "neutral")
"""What pretrained models call `RELATIONS`."""


class Tagger(torch.nn.Module):
    """The pretrained word embeddings are frozen, so saved weights leave them out.

    The commonest pieces each get a trainable offset to theirs.
    """

    offset_rows: torch.Tensor

    def __init__(self, base: str) -> None:
        super().__init__()
        with loading(base):
            encoder, self.pair_head = _pretrained(base)
            self.encoder: Any = encoder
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
        self.is_deberta = deberta.is_deberta(encoder)
        if not self.is_deberta and (encoder.config.model_type, encoder.config.hidden_act) != _BERT:
            raise TrainerError(f"a tagger starts from a DeBERTa-v3 or a BERT, and not from {base}")
        exits = {depth // 3, depth // 2, *(depth // 6, 2 * depth // 3) * self.is_deberta} - {0}
        # After so many layers, each foretells whether the last one will doubt a word.
        self.screens: Any = torch.nn.ModuleDict(
            {str(n): _head(width, width // 2, 1) for n in sorted(exits)}
        )
        self.register_buffer("offset_rows", torch.zeros(pieces.num_embeddings, dtype=torch.int32))
        with torch.no_grad():
            self.offsets.weight.zero_()
            self.features.weight.normal_(std=0.01)
            self.get_parameter("head.3.bias")[0] = 7.5  # nearly every word is kept
            for layers in self.screens:
                self.get_parameter(f"screens.{layers}.3.bias").fill_(-2.5)

    def keep_pieces(self, pieces: Sequence[str]) -> None:
        """Prune the vocabulary of a DeBERTa. This comes before any piece is tuned."""
        rows = [*map(self.tokenizer.token_to_id, pieces)]
        table = self.encoder.get_input_embeddings().weight[rows]
        self.encoder.set_input_embeddings(torch.nn.Embedding.from_pretrained(table))  # type: ignore[no-untyped-call]
        self.tokenizer, self.offset_rows = pruned(self.tokenizer, pieces), self.offset_rows[rows]

    def tune_pieces(self, importance: torch.Tensor) -> torch.Tensor:
        """Give offsets to the pieces that matter most, and return those pieces."""
        chosen = importance.argsort(descending=True, stable=True)[:_TUNED_PIECES]
        self.offset_rows[chosen] = torch.arange(1, len(chosen) + 1, dtype=torch.int32)
        return chosen

    @property
    def feature_rows(self) -> torch.Tensor:
        """The last row is all zeros, for the pieces of a pair, which have no features."""
        return pad(self.features.weight, (0, 0, 0, 1))

    def piece_embeddings(self, ids: torch.Tensor) -> Any:
        return self.encoder.get_input_embeddings()(ids) + self.offsets(self.offset_rows[ids])

    def forward(self, batch: Sequence[EncodedWords]) -> Any:
        """The logits of every word of every sentence, in order."""
        return self.head(self.word_states(batch)[-1]).float()

    def relations(self, pairs: Sequence[EncodedWords]) -> Any:
        """The logits of `RELATIONS` for each pair of sentences."""
        return self.pair_head(self.word_states(pairs)[-1]).float()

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
        inputs = inputs + embedding(padded([r.features for r in batch]), self.feature_rows).sum(2)
        lengths = torch.tensor([len(row.ids) for row in batch], device=device)
        mask = torch.arange(width, device=device) < lengths[:, None]
        if self.is_deberta:
            layers = deberta.hidden_states(self.encoder, inputs, mask)
        else:
            given = {"inputs_embeds": inputs, "attention_mask": mask}
            layers = self.encoder(**given, output_hidden_states=True).hidden_states
        firsts = [at * width + first for at, row in enumerate(batch) for first in row.firsts]
        chosen = torch.tensor(firsts, device=device)
        return [states.flatten(0, 1)[chosen] for states in layers]

    def save(self, folder: Path, runs: list[Any]) -> None:
        """`runs` records each run of the chain that made these weights."""
        folder.mkdir(parents=True, exist_ok=True)
        trained = {
            name: w.detach().half() for name, w in self.named_parameters() if w.requires_grad
        }
        save_file(trained | {"offset_rows": self.offset_rows}, folder / WEIGHTS)
        self.tokenizer.save(str(folder / TAGGER_TOKENIZER), pretty=False)
        write_json(
            folder / DESCRIPTION, {"format": VERSIONS["tagger weights"]} | self.described(runs)
        )

    def described(self, runs: list[Any]) -> Row:
        described = {"base": self.base, "runs": runs, "features": FEATURES, "tags": TAGS}
        return described | {"reads_pairs": self.pair_head is not None}


def _pretrained(base: str) -> tuple[Any, Any]:
    """The encoder, and its head for pairs if it is a DeBERTa that was taught entailment."""
    config = AutoConfig.from_pretrained(base, hidden_dropout_prob=0, attention_probs_dropout_prob=0)
    if config.model_type == "bert":
        return AutoModel.from_pretrained(base, config=config, add_pooling_layer=False), None
    labels = {name.lower(): at for at, name in config.id2label.items()}
    if config.model_type != "deberta-v2" or labels.keys() != set(_NLI_LABELS):
        return AutoModel.from_pretrained(base, config=config), None
    whole = AutoModelForSequenceClassification.from_pretrained(base, config=config)
    for weight in whole.classifier.parameters():
        weight.data = weight.data[[labels[name] for name in _NLI_LABELS]]
    return whole.deberta, torch.nn.Sequential(whole.pooler.dense, torch.nn.GELU(), whole.classifier)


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
    if tagger.is_deberta:
        tagger.keep_pieces(pieces_of(Tokenizer.from_file(str(folder / TAGGER_TOKENIZER))))
    if path.name == MANIFEST:
        load_graph(tagger, ModelFolder.open(folder).read(TAGGER))
    else:
        tagger.load_state_dict(tagger.state_dict() | load_file(folder / WEIGHTS))
    return tagger, description["runs"]
