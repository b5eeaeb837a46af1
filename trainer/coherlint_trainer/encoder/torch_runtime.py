"""Run a trained network as the linter runs its exported file, but unrounded and to its end."""

from collections.abc import Sequence

import torch

from coherlint.models.encoder_text import WordEncoder
from coherlint.models.runtime import Logits
from coherlint_trainer.encoder.network import Network


class TorchRuntime:
    def __init__(self, network: Network) -> None:
        self._network, self._encoder = network.eval(), WordEncoder(network.tokenizer)

    @torch.no_grad()
    def read_words(
        self, words: Sequence[str], tagged: Sequence[int], marks: Sequence[int]
    ) -> tuple[Logits, Logits]:
        ids, features, firsts = self._encoder.encode(words)
        tokens = torch.tensor(
            [[(piece, *own, 1) for piece, own in zip(ids, features, strict=True)]]
        )
        depth = str(self._network.shape.depth)
        places = (torch.tensor([firsts[at] for at in some]).long() for some in (tagged, marks))
        tags, lines = self._network.heads[depth](self._network.states(tokens)[depth], *places)
        return tags.numpy(), lines.numpy()
