"""Find the lines of markup that belong to a paragraph or a heading, and must stay next to it."""

import re

from coherlint.document import Document

_MARGIN = re.compile(r"[ \t>]*+")
_MARKDOWN_LABEL = re.compile(
    r"\([^()\n]++\)="  # MyST
    r"|(?:<(a|span|div) [^<>\n]*?\b(?:id|name)=[^<>\n]*+>(?:\s*+</\1>)?\s*+)++"
    r"|\[\]\{#[^{}\n]++\}"  # Pandoc
    # Another tool's directive about the next line.
    r"|(?:<!--|\{/\*) *+(?:prettier-ignore|[\w: -]{1,40}?next-line)(?![\w-]).*(?:-->|\*/\})"
)
_ATTRIBUTES = r"\{(?::| ?[#.]|[\w-]++=)[^{}\n]*+\}"
_ATTRIBUTES_BELOW = re.compile(rf"(?:\n{_ATTRIBUTES}[ \t]*+$)*+", re.M)
_NAMES_NO_PLACE = re.compile(r":|__|\.\. +_(?:`[^`\n]*+`|[^`:\n]*+): ++\S")
"""Among a reader's labels, an AsciiDoc attribute, or a reST link to somewhere else."""


def first_label(document: Document, start: int) -> int | None:
    """Where the labels begin that stand above the paragraph or heading at `start`."""
    text = document.source.text
    labels = {line_start(text, span.end - 1): span for span in document.labels}
    line, top = line_start(text, start), _top(document, start)
    found, is_adjacent, indent = None, True, _after_margin(text, line) - line
    while line > top:
        end, line = line - 1, line_start(text, line - 1)
        at = _after_margin(text, line)
        if not (content := text[at:end].rstrip()):
            is_adjacent = False
            continue
        if (label := labels.get(line)) and not _NAMES_NO_PLACE.match(text, label.start):
            line = line_start(text, label.start)
        elif at - line > indent or not _is_markdown_label(text, line, content, is_adjacent):
            break
        found, is_adjacent = _after_margin(text, line), True
    return found


def below_attributes(document: Document, end: int) -> int:
    """Past the lines such as `{: #id}` that stand right under what ends at `end`."""
    found = _ATTRIBUTES_BELOW.match(document.source.text, end)
    return found.end() if found else end


def line_start(text: str, offset: int) -> int:
    return text.rfind("\n", 0, offset) + 1


def _top(document: Document, start: int) -> int:
    """Labels do not reach into a cell, and one above a list is not its first item's."""
    cell = document.source.cell_number(start)
    items = (item for some in document.lists for item in some.items)
    return max(
        [
            document.source.cells[cell - 1].start if cell else document.body_start,
            *(item.start for item in items if item.start <= start < item.end),
        ]
    )


def _is_markdown_label(text: str, line: int, content: str, is_adjacent: bool) -> bool:
    if not re.fullmatch(_ATTRIBUTES, content):
        return bool(_MARKDOWN_LABEL.fullmatch(content))
    # Right under a paragraph or a heading, attributes are that one's.
    above = text[line_start(text, max(0, line - 1)) : line].lstrip(" \t>").strip()
    return is_adjacent and (not above or bool(_MARKDOWN_LABEL.fullmatch(above)))


def _after_margin(text: str, line: int) -> int:
    margin = _MARGIN.match(text, line)
    return margin.end() if margin else line
