"""Collect a paragraph's visible text while remembering where each character came from."""

import re

from coherlint.reading.document import Sentence
from coherlint.reading.sentences import sentence_spans

_URL = re.compile(r"\b(?:https?|ftp)://\S*[^\s.,;:!?)\]>\"']")
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u00ad\ufeff\u2060"))
_LETTER = re.compile(r"[^\W\d_]")
_LONGEST_CODE = 40


class Prose:
    def __init__(self) -> None:
        self._shown: list[str] = []
        self._splittable: list[str] = []
        self._starts: list[int] = []
        self._ends: list[int] = []
        self._opened_at: int | None = None
        self._has_words = False

    def __bool__(self) -> bool:
        return bool(self._starts)

    @property
    def text(self) -> str:
        return _tidy("".join(self._shown))

    def is_only(self, pattern: re.Pattern[str]) -> bool:
        """Whether all that was added is one short marker."""
        return len(self._starts) < 30 and bool(pattern.fullmatch(self.text))

    def add_text(self, text: str, start: int, end: int) -> None:
        """Add text that stands letter for letter in the source, or one decoded entity."""
        self._has_words = self._has_words or bool(_LETTER.search(_URL.sub("", text)))
        if len(text) == end - start:
            self._add(text, text, range(start, end), range(start + 1, end + 1))
        else:
            self._add(text, text, [start] * len(text), [end] * len(text))

    def add_code(self, code: str, start: int, end: int) -> None:
        """Add code, math or a template variable: one word, inside which no sentence ends."""
        shown = f"`{' '.join(code.replace('`', '').split())[:_LONGEST_CODE]}`"
        size = len(shown)
        self._add(shown, "Q".ljust(size, "q"), [start] * size, [end] * size)

    def open_markup(self, start: int) -> None:
        """Make the next character's range begin at this opening mark."""
        if self._opened_at is None:
            self._opened_at = start

    def close_markup(self, end: int) -> None:
        """Make the last character's range reach to this closing mark."""
        if self._opened_at is not None:
            self._opened_at = None
        elif self._ends:
            self._ends[-1] = max(end, self._ends[-1])

    def sentences(self) -> list[Sentence]:
        if not self._has_words:
            return []
        shown = "".join(self._shown)
        return [
            Sentence(text, self._starts[start], self._ends[end - 1])
            for start, end in sentence_spans("".join(self._splittable))
            if _LETTER.search(text := _tidy(shown[start:end]))
        ]

    def _add(
        self, shown: str, splittable: str, starts: range | list[int], ends: range | list[int]
    ) -> None:
        first = len(self._starts)
        self._shown.append(shown)
        self._splittable.append(splittable)
        self._starts.extend(starts)
        self._ends.extend(ends)
        if self._opened_at is not None and shown.strip():
            self._starts[first + len(shown) - len(shown.lstrip())] = self._opened_at
            self._opened_at = None


def _tidy(text: str) -> str:
    return " ".join((text if text.isascii() else text.translate(_INVISIBLE)).split())
