"""LaTeX. No macro is expanded, and no other file is opened."""

from coherlint.document import Document, Edit
from coherlint.readers.reader import Reader
from coherlint.regex import regex

_COMMENT = regex(r"(?<!\\)%.*")
_DOCUMENT = regex(r"\\documentclass\b|\\begin\{document\}")
_DEFINITION = regex(r"\\(?:[egx]?def|let|(?:re)?newcommand|providecommand)(?![a-zA-Z])")
_PROSE_LINE = regex(
    r"(?m)^[ \t]*+\\(?:chapter|(?:sub)*section|caption|item)\b|^[^&\n]*?(?:[ {][a-z]++,?){3}"
)


def _read(document: Document, text: str) -> None:
    from coherlint.readers.latex.blocks import read_latex

    read_latex(document, text)


def _comment_above(document: Document, start: int, comment: str) -> Edit:
    """Above the line, unless that would put it before another paragraph or a heading."""
    text = document.source.text
    line = text.rfind("\n", 0, start) + 1
    others = [block.start for block in document.blocks] + [x.start for x in document.lists]
    others += [heading.start for heading in document.headings] + [q.start for q in document.quotes]
    if any(line <= other < start for other in others):
        return Edit(start, start, f"{comment}\n")
    margin = text[line:start].removesuffix(text[line:start].lstrip())
    return Edit(line, line, f"{margin}{comment}\n")


def _holds_prose(text: str) -> bool:
    """False for a file of macros, a drawing or the rows of a table."""
    text = _COMMENT.sub("", text)
    return bool(_DOCUMENT.search(text)) or (
        len(_PROSE_LINE.findall(text)) > len(_DEFINITION.findall(text))
    )


LATEX = Reader(
    name="LaTeX",
    suffixes=(".tex",),
    language_ids=("latex", "tex"),
    read=_read,
    comment="% {}",
    comment_above=_comment_above,
    holds_prose=_holds_prose,
)
READERS = (LATEX,)
