"""What the readers of inline markup in reStructuredText and AsciiDoc share."""

import re
from typing import ClassVar

from coherlint.document import Code, Document, Link
from coherlint.document.prose import Prose
from coherlint.document.structure import LinkKind, Style
from coherlint.readers.closers import Closers

_SPACES = str.maketrans("\n\t", "  ")


class InlineReader:
    """Reads one paragraph or title. Offsets count from its start, which is `base` in the source.

    For each named group of `OPENER`, a subclass has a method with `_` before that name. It takes
    the match, and returns where the markup ends, or None if the match opens nothing.
    """

    OPENER: ClassVar[re.Pattern[str]]

    def __init__(self, document: Document, text: str, base: int) -> None:
        self.document, self.written, self.base = document, text, base
        self.text = text.translate(_SPACES)
        self.prose = Prose(keeps_links_whole=True)
        self.styled = True
        """Whether all of its letters are in links or emphasised."""
        self._closers = Closers(self.text)
        self._style: Style = ""
        self._stop = len(text)
        self._read_to = 0

    def read(self) -> Prose:
        self._scan(0)
        return self.prose

    def closer(self, pattern: str, at: int) -> re.Match[str] | None:
        """The next match, unless it lies outside the markup that is being read."""
        found = self._closers.find(pattern, at)
        return found if found and found.end() <= self._stop else None

    def add_styled(self, start: int, inner: tuple[int, int], end: int, style: Style) -> int:
        """Add the text between two marks, with any markup that it has."""
        outer = self._style, self._stop
        self.skip(start, inner[0])
        self.prose.open_markup(self.base + start)
        self._style, self._stop = "link" if self._style == "link" else style, inner[1]
        self.read_nested(inner[0])
        self._style, self._stop = outer
        self.prose.close_markup(self.base + end)
        return self.skip(inner[1], end)

    def read_nested(self, start: int) -> None:
        self._scan(start)

    def add_word(self, start: int, end: int, shown: str) -> int:
        """Add what reads as one word and is not prose, such as a variable."""
        self.skip(start, end)
        self.prose.add_code(shown, self.base + start, self.base + end, self._style)
        return end

    def add_code(self, start: int, end: int, code: str) -> int:
        self.document.code.append(Code(self.base + start, self.base + end, is_block=False))
        return self.add_word(start, end, code)

    def add_character(self, start: int, end: int, character: str) -> int:
        self.skip(start, end)
        self.prose.add_text(character, self.base + start, self.base + end, self._style)
        return end

    def add_escaped(self, start: int) -> int:
        """Leave out a backslash. The character after it opens nothing."""
        self.skip(start, start + 1)
        self.prose.open_markup(self.base + start)
        return start + 2

    def add_link(self, start: int, end: int, target: str, kind: LinkKind = "address") -> None:
        self.document.links.append(Link(target, self.base + start, self.base + end, kind))

    def attach(self, start: int, end: int) -> int:
        """Leave out a mark that belongs to the word before it, such as a footnote's."""
        self.skip(self._read_to + len(self.text[self._read_to : start].rstrip()), end)
        self.prose.close_markup(self.base + end)
        return end

    def skip(self, start: int, end: int) -> int:
        """Add the plain text up to `start`, and leave out what follows up to `end`."""
        if plain := self.text[self._read_to : start]:
            self.styled = self.styled and bool(self._style or not any(map(str.isalpha, plain)))
            self.prose.add_text(plain, self.base + self._read_to, self.base + start, self._style)
        self._read_to = end
        return end

    def _scan(self, at: int) -> None:
        while match := self.OPENER.search(self.text, at, self._stop):
            at = getattr(self, f"_{match.lastgroup}")(match) or match.end()
        self.skip(self._stop, self._stop)
