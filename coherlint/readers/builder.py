"""Put a document together from the blocks that a reader meets, in the order of the source."""

from typing import NamedTuple

from coherlint.document import Block, Code, Document, ItemList, Span
from coherlint.document.language import is_english
from coherlint.document.prose import Prose
from coherlint.document.structure import BlockKind, Follower
from coherlint.errors import InputError

MAX_NESTING = 100
_FOLLOWING_CODE_CHARS = 2000


def check_nesting(depth: int, what: str) -> None:
    if depth > MAX_NESTING:
        raise InputError(f"{what} are nested more than {MAX_NESTING} deep")


class _Container(NamedTuple):
    kind: BlockKind
    start: int


class Builder:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.item_opens: int | None = None
        """Where the list item starts whose first paragraph is still to come."""
        self._containers: list[_Container] = []

    def open(self, kind: BlockKind, start: int) -> None:
        """Start what holds blocks. With `paragraph`, they keep the kind that they would have."""
        self._containers.append(_Container(kind, start))
        check_nesting(len(self._containers), "lists or quotes")
        if kind == "item":
            self.item_opens = start
        elif kind == "footnote":
            self.document.open_section(start)

    def close(self, end: int) -> None:
        self.item_opens = None
        if self._containers.pop().kind == "footnote":
            self.document.open_section(end)

    def add_paragraph(self, prose: Prose, styled: bool) -> None:
        if not (sentences := prose.sentences()):
            if prose.text:
                self.follow("code")
            return
        items = [start for kind, start in self._containers if kind == "item"]
        item = self.item_opens if self.item_opens is not None else items[-1] if items else None
        kinds: list[BlockKind] = ["paragraph"]
        kinds += (kind for kind, _ in self._containers if kind != "paragraph")
        block = Block(
            sentences, kinds[-1] if item is None else "item", self.item_opens is not None, item
        )
        block.english, block.styled = is_english(prose.text), styled
        self.document.sections[-1].blocks.append(block)
        self.item_opens = None

    def add_list(self, start: int, first_number: int | None) -> ItemList:
        """The reader adds its items, and sets its end."""
        self.follow("list")
        self.document.lists.append(ItemList(start, start, first_number))
        return self.document.lists[-1]

    def add_code(self, start: int, end: int) -> None:
        self.document.code.append(Code(start, end, is_block=True))
        self._add_shown(start, end)

    def add_table(self, start: int, end: int) -> None:
        self.document.tables.append(Span(start, end))
        self._add_shown(start, end)

    def part(self, start: int) -> None:
        """Start a section with no heading, which the paragraph before may lead in to."""
        self.follow("code")
        self.document.open_section(start)

    def follow(self, follower: Follower) -> None:
        if (blocks := self.document.sections[-1].blocks) and not blocks[-1].followed_by:
            blocks[-1].followed_by = follower

    def show(self, text: str) -> None:
        """Note the text of code or a table that follows the last paragraph."""
        if blocks := self.document.sections[-1].blocks:
            code = f"{blocks[-1].following_code} {text}"
            blocks[-1].following_code = code[:_FOLLOWING_CODE_CHARS]

    def _add_shown(self, start: int, end: int) -> None:
        self.follow("code")
        self.show(self.document.source.text[start : min(end, start + _FOLLOWING_CODE_CHARS)])
