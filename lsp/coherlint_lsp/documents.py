"""What the editor has open: pages, and notebooks whose cells are each a text document."""

import asyncio
import json
from collections.abc import Sequence
from dataclasses import dataclass, field

from coherlint.document import Source
from coherlint.document.memo import Memo
from coherlint_lsp.checking import NOTEBOOK, edit_end
from coherlint_lsp.snapshot import Part
from coherlint_lsp.views import Checked


@dataclass
class OpenDocument:
    uri: str
    language: str
    parts: tuple[Part, ...] = ()
    typing_at: tuple[int, int] | None = None
    saving_itself: bool = False
    task: asyncio.Task[None] | None = None
    checked: Checked | None = None
    fixing: asyncio.Task[Source | None] | None = None
    """Gives the text with its safe fixes. It is dropped when anything bears on them."""
    published: object = None
    """What the editor was last sent, unless it is to be sent again in any case."""
    problem: str | None = None
    memo: Memo = field(default_factory=Memo)

    @property
    def text(self) -> str:
        """As it would be saved, less a notebook's outputs."""
        if self.language != NOTEBOOK:
            return self.parts[0].text
        cells = [
            {"cell_type": "markdown" if part.is_prose else "code", "source": part.text}
            for part in self.parts
        ]
        return json.dumps({"cells": cells})

    def change(self, parts: Sequence[Part]) -> None:
        if [part.uri for part in parts] != [part.uri for part in self.parts]:
            self.typing_at = None
        else:
            for at, (old, new) in enumerate(zip(self.parts, parts, strict=True)):
                if old.text != new.text:
                    self.typing_at = at, edit_end(old.text, new.text)
        self.parts = tuple(parts)
