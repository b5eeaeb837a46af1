"""Collect a paragraph's visible text while remembering where each character came from."""

import re
from bisect import bisect_right
from functools import partial
from typing import NamedTuple

from coherlint.document.sentences import sentence_spans
from coherlint.document.source import Span
from coherlint.document.structure import Sentence, Style, Word, WordKind
from coherlint.regex import regex

_URL = regex(r"\b(?:https?|ftp)://\S*[^\s.,;:!?)\]>\"']")
_INVISIBLE = "\u200b\u00ad\ufeff\u2060"
_WITHOUT_INVISIBLE = dict.fromkeys(map(ord, _INVISIBLE))
_LETTER = regex(r"[^\W\d_]")
_LETTERS = rf"\w[\w\u0300-\u036f{_INVISIBLE}]*+"
_WORD = regex(
    rf"(?P<url>{_URL.pattern})|(?P<word>{_LETTERS}(?:['’./-]{_LETTERS})*+)"
    rf"|(?P<punctuation>[^\s{_INVISIBLE}])"
)
_KINDS: dict[str | None, WordKind] = {"url": "url", "word": "word", "punctuation": "punctuation"}
_INNER_STOP = regex(r"[.!?…](?=\S{0,3}\s)")
_STOPS_TO_COMMAS = str.maketrans(".!?…", ",,,,")
LONGEST_CODE = 40
"""A sentence's text has no more than this of a piece of code, besides its backticks."""


class _Piece(NamedTuple):
    text: str
    start: int
    end: int
    is_code: bool
    style: Style
    is_symbol: bool = False

    @property
    def is_literal(self) -> bool:
        """It stands in the source letter for letter, unlike code or a decoded entity."""
        return not (self.is_code or self.is_symbol) and len(self.text) == self.end - self.start


class Prose:
    """An index counts characters of the visible text. An offset points into the source."""

    def __init__(self, keeps_links_whole: bool = False) -> None:
        """With `keeps_links_whole`, no sentence ends inside the text of a link."""
        self._keeps_links_whole = keeps_links_whole
        self._pieces: list[_Piece] = []
        self._piece_indices: list[int] = []
        self._length = 0
        self._markup_starts: dict[int, int] = {}
        self._markup_ends: dict[int, int] = {}
        self._opened_at: int | None = None
        self._has_words = False
        self._kept_together: list[tuple[int, int]] = []

    def __len__(self) -> int:
        return self._length

    @property
    def is_untouched(self) -> bool:
        return not self._length and self._opened_at is None

    @property
    def ends_on_a_word(self) -> bool:
        return "".join(piece.text for piece in self._pieces[-2:]).rstrip()[-1:].isalpha()

    @property
    def text(self) -> str:
        return _tidy("".join(piece.text for piece in self._pieces))

    def add_text(self, text: str, start: int, end: int, style: Style = "") -> None:
        """Add text that stands letter for letter in the source, or one decoded entity."""
        self._has_words = self._has_words or bool(_LETTER.search(_URL.sub("", text)))
        self._add(_Piece(text, start, end, False, style))

    def add_symbol(self, shown: str, start: int, end: int, style: Style = "") -> None:
        """Add what some markup shows as, such as a letter with an accent."""
        self._add(_Piece(shown, start, end, False, style, is_symbol=True))

    def keep_together(self, index: int) -> None:
        """Let no sentence end in what has been added from this index on."""
        while self._kept_together and index <= self._kept_together[-1][1]:
            index = min(index, self._kept_together.pop()[0])
        self._kept_together.append((index, self._length))

    def add_code(self, code: str, start: int, end: int, style: Style = "") -> None:
        """Add code, math or a template variable: one word, inside which no sentence ends."""
        shown = f"`{' '.join(code.replace('`', '').split())[:LONGEST_CODE]}`"
        self._add(_Piece(shown, start, end, True, style))

    def open_markup(self, start: int) -> None:
        """Make the next character's outer range begin at this opening mark."""
        if self._opened_at is None:
            self._opened_at = start

    def close_markup(self, end: int) -> None:
        """Make the last character's outer range reach to this closing mark."""
        if self._opened_at is not None:
            self._opened_at = None
        elif self._length:
            self._markup_ends[self._length] = max(end, self._outer_end(self._length))

    def sentences(self) -> list[Sentence]:
        if not self._has_words:
            return []
        shown = "".join(piece.text for piece in self._pieces)
        splittable = self._without_kept_stops("".join(map(self._for_splitter, self._pieces)))
        return [
            Sentence(
                text, self._outer_start(a), self._outer_end(b), partial(self._words, shown, a, b)
            )
            for a, b in sentence_spans(splittable)
            if _LETTER.search(text := _tidy(shown[a:b]))
        ]

    def _without_kept_stops(self, text: str) -> str:
        parts: list[str] = []
        at = 0
        for start, stop in self._kept_together:
            parts += text[at:start], text[start:stop].translate(_STOPS_TO_COMMAS)
            at = stop
        return "".join(parts) + text[at:]

    def _for_splitter(self, piece: _Piece) -> str:
        """To the splitter, code is a word with a capital."""
        if piece.is_code:
            return "Q".ljust(len(piece.text), "q")
        is_whole = self._keeps_links_whole and piece.style == "link"
        return _INNER_STOP.sub(",", piece.text) if is_whole else piece.text

    def _add(self, piece: _Piece) -> None:
        if self._opened_at is not None and (visible := len(piece.text.lstrip())):
            self._markup_starts[self._length + len(piece.text) - visible] = self._opened_at
            self._opened_at = None
        if piece.text:
            self._pieces.append(piece)
            self._piece_indices.append(self._length)
            self._length += len(piece.text)

    def _words(self, shown: str, first: int, stop: int) -> list[Word]:
        found: list[tuple[int, int, WordKind]] = []

        def split(start: int, end: int) -> None:
            found.extend(
                (*m.span(), _KINDS[m.lastgroup]) for m in _WORD.finditer(shown, start, end)
            )

        for number in range(self._piece_at(first), self._piece_at(stop - 1) + 1):
            if self._pieces[number].is_code:
                index = self._piece_indices[number]
                split(first, index)
                first = index + len(self._pieces[number].text)
                found.append((index, first, "code"))
        split(first, stop)
        words, piece_end = [], 0
        for a, b, kind in found:
            if a >= piece_end:
                piece = self._pieces[number := self._piece_at(a)]
                index, style, is_literal = (
                    self._piece_indices[number],
                    piece.style,
                    piece.is_literal,
                )
                piece_end, shift = index + len(piece.text), piece.start - index
            is_plain = is_literal and b <= piece_end
            start, end = (a + shift, b + shift) if is_plain else (self._start(a), self._end(b))
            outer = Span(self._markup_starts.get(a, start), self._markup_ends.get(b, end))
            words.append(Word(_visible(shown[a:b]), start, end, kind, style, outer))
        return words

    def _piece_at(self, index: int) -> int:
        return bisect_right(self._piece_indices, index) - 1

    def _start(self, index: int) -> int:
        piece = self._pieces[number := self._piece_at(index)]
        return piece.start + (index - self._piece_indices[number] if piece.is_literal else 0)

    def _end(self, stop: int) -> int:
        piece = self._pieces[number := self._piece_at(stop - 1)]
        return piece.start + stop - self._piece_indices[number] if piece.is_literal else piece.end

    def _outer_start(self, index: int) -> int:
        return self._markup_starts.get(index, self._start(index))

    def _outer_end(self, stop: int) -> int:
        return self._markup_ends.get(stop, self._end(stop))


def split_words(text: str) -> list[tuple[str, WordKind]]:
    """The words of a text that has no source, with inline code in backticks."""
    words: list[tuple[str, WordKind]] = []
    for at, part in enumerate(re.split(r"(`[^`]+`)", _visible(text))):
        found = ((m[0], _KINDS[m.lastgroup]) for m in _WORD.finditer(part))
        words += [(part, "code")] if at % 2 else found
    return words


def _visible(text: str) -> str:
    return text if text.isascii() else text.translate(_WITHOUT_INVISIBLE)


def _tidy(text: str) -> str:
    return " ".join(_visible(text).split())
