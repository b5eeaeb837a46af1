"""Small pieces of HTML."""

from html import escape

from coherlint.reports.text import inert

_LONGEST_LINE = 400


def escaped(text: str) -> str:
    return escape(inert(text))


def flattened(text: str) -> str:
    """On one line, and cut if it is long."""
    shown = text if len(text) <= _LONGEST_LINE else f"{text[:_LONGEST_LINE]} …"
    return escaped(shown.replace("\n", " "))


def preformatted(text: str) -> str:
    lines = text.strip("\n").expandtabs(4).split("\n")
    # A box that scrolls must be able to take the focus.
    return '<pre tabindex="0">\n' + "\n".join(map(escaped, lines)) + "</pre>"


def score_cell(score: float | None) -> str:
    return f'<span class="score">{"–" if score is None else f"{score:.2f}"}</span>'
