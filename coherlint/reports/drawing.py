"""Lay out text for a terminal with rich. Import it only when there is something to draw."""

from collections.abc import Collection, Iterable, Iterator
from functools import cache
from io import StringIO

from rich.console import Console, RenderableType
from rich.table import Column, Table
from rich.text import Text

from coherlint.reports.text import inert

NARROWEST = 20
"""Text gets this many columns beside its margin, even in a terminal that lacks them."""

Row = tuple[Text, Text]
"""A margin, and the text beside it."""


@cache
def console(columns: int) -> Console:
    """It knows nothing of the real terminal or the locale, so only the width shapes the output."""
    return Console(
        file=StringIO(),
        width=columns,
        height=1,
        markup=False,
        emoji=False,
        highlight=False,
        legacy_windows=False,
    )


def plain(text: str, style: str = "") -> Text:
    return Text(inert(text), style)


def table(*titles: str, words: Collection[str]) -> Table:
    """The columns that are named in `words` are set to the left, and the others hold numbers."""
    columns = (
        Column(title, justify="left" if title in words else "right", overflow="fold")
        for title in titles
    )
    return Table(*columns, box=None, pad_edge=False, header_style="dim")


def hanging(rows: Iterable[Row], columns: int) -> Iterator[str]:
    """Each text is wrapped beside its margin."""
    for margin, text in rows:
        room = max(NARROWEST, columns - margin.cell_len)
        lines = [text] if text.cell_len <= room else text.wrap(console(columns), room)
        for number, line in enumerate(lines):
            yield _line(Text.assemble(" " * margin.cell_len if number else margin, line))


def drawn(renderable: RenderableType, columns: int) -> Iterator[str]:
    for line in console(max(NARROWEST, columns)).render_lines(renderable, pad=False):
        yield _line(Text.assemble(*((part.text, part.style or "") for part in line)))


def _line(text: Text) -> str:
    """Always in colour, which is stripped later for a pipe."""
    text.rstrip()
    # Wrapping may bring "::" to the start of a line, where a CI log takes it for a command.
    if text.plain.lstrip().startswith("::"):
        text.plain = text.plain.replace(":", "\u2236", 1)
    parts = text.render(console(NARROWEST))
    return "".join(part.style.render(part.text) if part.style else part.text for part in parts)
