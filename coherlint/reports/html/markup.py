"""Small pieces of HTML."""

from html import escape

from coherlint.reports.text import inert


def escaped(text: str) -> str:
    return escape(inert(text))


def preformatted(text: str) -> str:
    lines = text.strip("\n").expandtabs(4).split("\n")
    # A box that scrolls must be able to take the focus.
    return '<pre tabindex="0">\n' + "\n".join(map(escaped, lines)) + "</pre>"


def score_cell(score: float | None) -> str:
    return f'<span class="score">{"–" if score is None else f"{score:.2f}"}</span>'
