"""Heads on inner layers that foretell the last layer, so that plainly sound text can stop early."""

from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file, save_file

from coherlint.models.classes import CLASSES

FILE = "exits.safetensors"


class Exits(torch.nn.ModuleDict):
    """One head for each exit, named by the number of layers before it. Only ALBERT has any."""

    def __init__(self, config: Any, base: str | Path) -> None:
        depth = config.num_hidden_layers if config.model_type == "albert" else 0
        layers = sorted({depth // 3, depth // 2, 2 * depth // 3} - {0})
        super().__init__(
            {str(n): torch.nn.Linear(config.hidden_size, len(CLASSES)) for n in layers}
        )
        for weight in self.parameters():
            torch.nn.init.zeros_(weight)  # a new head then cannot disturb the layers below it
        self.trained = (Path(base) / FILE).is_file()
        if self.trained:
            self.load_state_dict(load_file(Path(base) / FILE))

    def save(self, folder: Path) -> None:
        if len(self):
            save_file({name: x.cpu() for name, x in self.state_dict().items()}, folder / FILE)
