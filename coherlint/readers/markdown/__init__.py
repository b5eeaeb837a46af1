"""Markdown and MDX, with what site generators add to them."""

import re
from functools import partial

from coherlint.document import Document, Edit
from coherlint.readers.reader import Reader, comment_on_own_line

_FOOTNOTE = r"\[\^[^\]]+\]: ?"
_CONTAINERS = rf"(?:[ \t>]|(?:[-*+:]|\d{{1,9}}[.)])(?=[ \t])|{_FOOTNOTE})*(?P<task>\[[ xX]\] )?"


def _read(document: Document, text: str, mdx: bool = False) -> None:
    from coherlint.readers.markdown.pieces import read_markdown

    read_markdown(document, text, mdx)


def _comment_above(document: Document, start: int, comment: str) -> Edit:
    """Put the comment inside the paragraph's list item or quote, which then stays in one piece."""
    line = comment_on_own_line(document, start, comment).start
    opening = re.compile(_CONTAINERS).match(document.source.text, line, start)
    assert opening
    if opening["task"]:
        return Edit(opening.end(), opening.end(), f"{comment} ")
    margin = re.sub(r"[^\t>]", " ", re.sub(_FOOTNOTE, "    ", opening[0]))
    return Edit(opening.end(), opening.end(), f"{comment}\n{margin}")


MARKDOWN = Reader(
    name="Markdown",
    suffixes=(".md", ".markdown", ".mdown", ".mkd", ".qmd", ".rmd"),
    language_ids=("markdown", "quarto", "rmd", "prompt", "instructions", "chatagent", "skill"),
    read=_read,
    comment_above=_comment_above,
)
READERS = (
    MARKDOWN,
    Reader(
        name="MDX",
        suffixes=(".mdx",),
        language_ids=("mdx", "markdown.mdx"),
        read=partial(_read, mdx=True),
        comment="{/* {} */}",
        comment_above=_comment_above,
        dialect_of="Markdown",
    ),
)
