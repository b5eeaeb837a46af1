"""Tell code, tables and quotations in plain text, which has no markup for them."""

from collections.abc import Iterator, Sequence

from coherlint.document import Span
from coherlint.readers.line import Line
from coherlint.regex import regex

_FENCE = regex(r"(?m)^[ \t]*+```[\w+-]*+[ \t]*+$")
_CODE = regex(
    r"^\s*+(?:\$ |>>> |#!|#include\b|[})\]][;,)]*+\s*$|(?:def|class|function) \w++[(:]"
    r"|(?:(?:const|let|var|export|set) )?[\w.\[\]]++ ?[:+-]?= ?\S"
    r"|(?:return|throw|import|print|echo)\b.*;\s*$)"
    r"|(?:\{|\);|\w\(.{0,200}\):)\s*$"
)
_HAS_CODE = regex(r"[=!<>]=|=>|&&|\|\||^\s*+(?:#|//|--|/\*) |\s--?[a-z]\S*+ [\"'/-]")
_ENDS_A_SENTENCE = regex(r"""[.!?]["'”’)]*+\s*$""")
_CELL = regex(r"(?<=\S) {2,}+(?=\S)")
_RULE = regex(r"[\s=+|-]++")


def fenced(text: str) -> Iterator[Span]:
    fences = _FENCE.finditer(text)
    return (Span(a.start(), b.end()) for a, b in zip(fences, fences, strict=False))


def is_code(lines: Sequence[str]) -> bool:
    """Most of them have the syntax of a program, and the first is no sentence or lead-in."""
    code = [bool(_CODE.search(line[:1000])) and not _ENDS_A_SENTENCE.search(line) for line in lines]
    return code[0] and 2 * sum(code) >= len(lines) and not _ENDS_A_SENTENCE.search(lines[-1])


def is_table(lines: Sequence[str]) -> bool:
    """Every row has three or more cells, which start in the same columns."""
    rows = [line.expandtabs() for line in lines if not _RULE.fullmatch(line)]
    columns = [{gap.end() for gap in _CELL.finditer(row)} for row in rows]
    return len(rows) > 1 and len(set.intersection(*columns)) > 1


def set_apart(lines: Sequence[Line], is_item: bool, margin: int | None) -> Iterator[Span]:
    """The lines of a paragraph that may be quoted, or be a command or its output.

    `margin` is the indent of the running text above, if there is any.
    """
    indents = [len(text := line.text.expandtabs()) - len(text.lstrip()) for line in lines]
    is_finished = _ENDS_A_SENTENCE.search(lines[-1].text) or lines[-1].text.rstrip().endswith(":")
    is_command = not (is_finished or lines[0].text.lstrip()[0].isupper())
    is_indented = margin is not None and min(indents) > margin
    follows_lead_in = False
    for at, line in enumerate(lines):
        if at and indents[at] != indents[at - 1]:
            leads_in = lines[at - 1].text.rstrip().endswith(":")
            follows_lead_in = indents[at] > indents[0] and (leads_in or follows_lead_in)
        is_marked = line.text.lstrip().startswith((">", "|"))
        has_code = _CODE.search(line.text[:1000]) or _HAS_CODE.search(line.text)
        if (
            is_marked
            or has_code
            or follows_lead_in
            or (not is_item and (is_indented or is_command))
        ):
            yield Span(line.start, line.end)
