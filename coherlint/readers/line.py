"""A line of the source, for the readers that go through it line by line."""

from typing import NamedTuple


class Line(NamedTuple):
    text: str
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.text)
