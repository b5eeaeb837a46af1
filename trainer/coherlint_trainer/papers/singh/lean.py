"""The classifier on the trainer's own DeBERTa-v3 layers, which are far cheaper on a CPU."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file, save_file
from torch.nn.functional import dropout as dropped
from transformers import AutoConfig

from coherlint.models.encoding import Encoder
from coherlint.models.runtime import open_session
from coherlint_trainer.encoder.network import DISTANCES, Network, nearest_distance
from coherlint_trainer.encoder.weights import load_network, save_network
from coherlint_trainer.export.outliers import input_peaks
from coherlint_trainer.papers.singh.classifier import BaseClassifier, Classifier
from coherlint_trainer.papers.singh.lean_graph import Peaks, states_graph
from coherlint_trainer.training.pretrained import loading

HEAD = "classifier.safetensors"
"""The file by which a folder of an encoder's weights is known as a classifier's."""


class LeanClassifier(BaseClassifier):
    """Its word embeddings never learn: there are 128,000, and a run meets most once or never."""

    def __init__(self, base: str | Path, dropout: float = 0.0, layers: int = 0) -> None:
        """Given a number of `layers`, it drops those above them."""
        super().__init__()
        network, _ = load_network(str(base))
        self.network = _lowest(network, layers) if 0 < layers < network.shape.depth else network
        self.network.requires_grad_(False).layers.requires_grad_(True)
        self.dropout, self._int8_layers = dropout, 0
        # Past the last attention, no other token reaches [CLS], so their work is saved.
        self.network.layers[-1].middle.register_forward_hook(lambda _, __, states: states[:, :1])
        self.head = torch.nn.Linear(network.shape.width, 1)
        if (stored := Path(base, HEAD)).is_file():
            self.head.load_state_dict(load_file(stored))
        self.encoder = Encoder(network.tokenizer.to_str())

    def forward(self, input_ids: torch.Tensor, mask: torch.Tensor | None = None) -> torch.Tensor:
        network, drop = self.network, self.dropout * self.training
        mask = torch.ones_like(input_ids) if mask is None else mask
        if self._int8_layers:
            states = self._int8_states(input_ids, mask.sum(1))
        else:
            states = network.input(network.pieces(input_ids))
        places = torch.arange(input_ids.shape[1])
        nearest = nearest_distance(places[:, None] - places)
        choice = torch.eye(len(DISTANCES)).to(states)[nearest]
        for layer in network.layers[self._int8_layers :]:
            states = layer(states, network.distances, choice, mask[:, None, None] == 0, drop)
        logits: torch.Tensor = self.head(dropped(states[:, 0], drop, drop > 0))
        return logits[:, 0].float()

    def freeze(self, words: bool, layers: int) -> None:
        self.network.layers[:layers].requires_grad_(False)

    def peaks(self, probes: Sequence[str]) -> Peaks:
        rows = [torch.tensor([self.encoder.whole(text)]) for text in probes]
        return input_peaks(self.network, lambda: [self(ids) for ids in rows])

    def run_in_int8(self, layers: int, probes: Sequence[str]) -> None:
        """Run so many frozen layers as the exported model will. `probes` are typical texts."""
        layers = min(layers, self.network.shape.depth)
        self._session: Any = open_session(states_graph(self.network, layers, self.peaks(probes)))
        self._int8_layers = layers

    def _int8_states(self, input_ids: torch.Tensor, lengths: torch.Tensor) -> torch.Tensor:
        """The graph knows no padding, so it reads the rows of each length together."""
        states = torch.zeros(*input_ids.shape, self.network.shape.width)
        for length in set(lengths.tolist()):
            feed = {"input_ids": input_ids[lengths == length, :length].numpy()}
            states[lengths == length, :length] = torch.from_numpy(self._session.run(None, feed)[0])
        return states

    def save(self, folder: Path) -> None:
        save_network(self.network, folder, [])
        save_file(self.head.state_dict(), folder / HEAD)


def _lowest(network: Network, layers: int) -> Network:
    lower = Network(replace(network.shape, depth=layers), network.tokenizer, network.base)
    lower.load_state_dict(network.state_dict(), strict=False)
    return lower


def can_be_lean(base: str) -> bool:
    with loading(base):
        return (
            Path(base, HEAD).is_file()
            or AutoConfig.from_pretrained(base).model_type == "deberta-v2"
        )


def open_classifier(weights: Path) -> BaseClassifier:
    """A trained one of either kind."""
    return LeanClassifier(weights) if (weights / HEAD).is_file() else Classifier(weights)
