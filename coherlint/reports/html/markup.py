"""Small pieces of HTML, and the source with tags around parts of it."""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from html import escape
from typing import NamedTuple

from coherlint.reports.text import inert
from coherlint.reports.wording import score_label

_LONGEST_QUOTE = 600


class Stretch(NamedTuple):
    """A span of the source, with the tags to put around it."""

    start: int
    end: int
    opening: str
    closing: str
    after: str = ""
    """It follows the end once, even if the stretch is shown in several pieces."""


class Layer:
    """Stretches that do not overlap: of two that do, the later gives way."""

    def __init__(self, stretches: Iterable[Stretch]) -> None:
        self._stretches: list[Stretch] = []
        for new in sorted(stretches, key=lambda stretch: (stretch.start, -stretch.end)):
            last = self._stretches[-1] if self._stretches else None
            if last and new.end <= last.end:
                self._stretches[-1] = last._replace(after=last.after + new.after)
            elif new.start < new.end:
                self._stretches.append(new._replace(start=max(new.start, last.end if last else 0)))

    def within(self, start: int, end: int) -> Iterator[Stretch]:
        at = bisect_right(self._stretches, start, key=lambda stretch: stretch.end)
        while at < len(self._stretches) and self._stretches[at].start < end:
            yield self._stretches[at]
            at += 1


def tagged(start: int, end: int, layers: Sequence[Layer], text: Callable[[int, int], str]) -> str:
    """Each layer's tags stand inside those of the one before. `text` gives what has none."""
    if start >= end or not layers:
        return text(start, end) if start < end else ""
    parts: list[str] = []
    inner = layers[1:]
    for stretch in layers[0].within(start, end):
        left, right = max(start, stretch.start), min(end, stretch.end)
        parts += tagged(start, left, inner, text), stretch.opening
        parts += tagged(left, right, inner, text), stretch.closing
        parts.append(stretch.after * (stretch.end <= end))
        start = right
    return "".join([*parts, tagged(start, end, inner, text)])


def escaped(text: str) -> str:
    return escape(inert(text))


def escaped_lines(text: str) -> str:
    return "\n".join("\t".join(map(escaped, line.split("\t"))) for line in text.split("\n"))


def escaped_path(path: str) -> str:
    """A narrow screen breaks it after a slash."""
    return escaped(path).replace("/", "/<wbr>")


def flattened(text: str) -> str:
    """For words that a note quotes: on one line, and cut if they are many."""
    shown = text if len(text) <= _LONGEST_QUOTE else f"{text[:_LONGEST_QUOTE]} …"
    return escaped(shown.replace("\n", " "))


def link(target: str, label: str) -> str:
    return f'<a href="#{target}">{label}</a>'


def score_cell(score: float | None) -> str:
    return f'<span class="score">{"–" if score is None else score_label(score)}</span>'
