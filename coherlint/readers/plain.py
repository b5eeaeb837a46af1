"""Plain text as people save it: wrapped or a paragraph a line, with titles and bullets."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise

from coherlint.document import Block, Code, Comment, Document, Heading, ItemList, Span
from coherlint.document.language import is_english
from coherlint.document.prose import Prose
from coherlint.english.function_words import SMALL
from coherlint.readers.line import Line
from coherlint.readers.plain_layout import fenced, is_code, is_table, set_apart
from coherlint.readers.reader import Reader
from coherlint.regex import regex

_BULLET = regex(
    r"\s*+(?:[-*+•◦▪▫‣⁃●○■□►➢✓·–o]|\(?(?P<number>\d{1,2})[.)]|\(?(?:[a-z]|[ivx]{2,4})[.)]|\(?[A-Z]\))\s++(?=\S)"
)
_RULE = regex(r"\s*+([-=~*#^_])(?: ?\1){2,}+\s*+")
_DIRECTIVE = regex(r"\s*+<!--(\s*+coherlint-.*)-->\s*+")
_ENDED = regex(r"""[.!?:…]["'”’)]*\s*$""")
_WIDEST_WRAP = 100
"""Lines longer than this, of which none goes on in lower case, are each a paragraph."""
_WORD = regex(r"""["'“‘(]*[^\W\d_]+(?:['’-][^\W\d_]+)*[.,;:!?"'”’)]*""")


class _Line(Line):
    @property
    def indent(self) -> int:
        return len(self.text[: len(self.text) - len(self.text.lstrip())].expandtabs())

    @property
    def has_ended(self) -> bool:
        return bool(_ENDED.search(self.text.rstrip()[-10:]))

    @property
    def goes_on(self) -> bool:
        return self.text.lstrip()[0].islower() and not _BULLET.match(self.text)


def _read(document: Document, text: str) -> None:
    levels: dict[str, int] = {}
    lines = (_Line(found[0], found.start()) for found in re.finditer(r"(?m)^.*$", text))
    runs = [
        [*run] for has_text, run in groupby(lines, lambda line: bool(line.text.strip())) if has_text
    ]
    document.set_apart += fenced(text)
    for run in runs:
        if _add_shown(document, run):
            continue
        waiting: list[_Line] = []
        for line in run:
            directive, rule = _DIRECTIVE.fullmatch(line.text), _RULE.fullmatch(line.text)
            if not (directive or rule):
                waiting.append(line)
                continue
            heading = None
            if (
                rule
                and len(waiting) == 1
                and not waiting[0].text.rstrip().endswith((".", ".”", '."'))
            ):
                title, level = waiting.pop(), min(6, levels.setdefault(rule[1], len(levels) + 1))
                heading = Heading(" ".join(title.text.split()), level, title.start, line.end)
            _add_paragraphs(document, waiting)
            waiting = []
            if directive:
                document.comments.append(Comment(directive[1], line.start, line.end))
            else:
                document.open_section(heading.start if heading else line.start, heading)
        _add_paragraphs(document, waiting)


def _add_shown(document: Document, lines: list[_Line]) -> bool:
    """Add a run of lines that is code or a table. False if it is neither."""
    texts, span = [line.text for line in lines], Span(lines[0].start, lines[-1].end)
    if is_table(texts):
        document.tables.append(span)
    elif is_code(texts):
        document.code.append(Code(*span, is_block=True))
    else:
        return False
    if blocks := document.sections[-1].blocks:
        blocks[-1].followed_by = blocks[-1].followed_by or "code"
    return True


def _add_paragraphs(document: Document, lines: list[_Line]) -> None:
    """Add a run of lines that has no empty one."""
    if len(lines) > 1 and _is_title(*lines[:2]):
        document.open_section(lines[0].start)
        lines = lines[1:]
    for bullet, paragraph in _paragraphs(lines):
        prose, first = Prose(), paragraph[0]
        for line in paragraph:
            skipped = bullet.end() if bullet and line is first else 0
            prose.add_text(f"{line.text[skipped:]} ", line.start + skipped, line.end + 1)
        if sentences := prose.sentences():
            block = Block(sentences, english=is_english(prose.text))
            if bullet:
                block.kind, block.opens_item, block.item = "item", True, first.start
                _add_item(document, Span(first.start, block.end), bullet, first.indent)
            blocks = document.sections[-1].blocks
            document.set_apart += set_apart(paragraph, bool(bullet), _margin(document, blocks))
            blocks.append(block)


def _margin(document: Document, blocks: list[Block]) -> int | None:
    """The indent of the last line of the section's first paragraph, or of the item just above."""
    if not blocks:
        return None
    text, last = document.source.text, blocks[-1]
    end = last.start if last.opens_item else blocks[0].end
    line = text[text.rfind("\n", 0, end) + 1 : end].expandtabs()
    return len(line) - (0 if last.opens_item else len(line.lstrip()))


def _is_title(line: _Line, following: _Line) -> bool:
    """It is short and has no stop, and the next line's first word would have fitted on it."""
    words = line.text.split()
    return (
        len(words) <= 8
        and 2 * len(line.text) < len(following.text)
        and not words[0][0].islower()
        and words[-1][-1].isalnum()
        and words[-1] not in SMALL
        and following.text.lstrip()[0].isupper()
        and not _BULLET.match(line.text)
    )


def _paragraphs(lines: list[_Line]) -> Iterator[tuple[re.Match[str] | None, list[_Line]]]:
    """Each paragraph's lines, with its bullet if it has one."""
    if not lines:
        return
    is_wrapped = any(b.goes_on and not a.has_ended for a, b in pairwise(lines))
    one_a_line = not is_wrapped and max(len(line.text) for line in lines) > _WIDEST_WRAP
    margin = min(line.indent for line in lines)
    bullet, start = _BULLET.match(lines[0].text), 0
    for at, (above, line) in enumerate(pairwise(lines), 1):
        # A wrapped line may begin with a dash or a number; a list begins after a break.
        new_bullet = _BULLET.match(line.text) if bullet or above.has_ended or one_a_line else None
        is_indented = (
            not bullet
            and line.indent > margin
            and (above.has_ended or line.indent == lines[0].indent)
        )
        leaves_list = (
            bullet
            and above.has_ended
            and line.indent <= lines[start].indent
            and len(above.text) < 50
        )
        if new_bullet or ((one_a_line or is_indented or leaves_list) and not line.goes_on):
            yield bullet, lines[start:at]
            bullet, start = new_bullet, at
    yield bullet, lines[start:]


def _add_item(document: Document, item: Span, bullet: re.Match[str], indent: int) -> None:
    """An item that is indented further than its list's first belongs to the item above."""
    blocks = document.sections[-1].blocks
    if blocks and blocks[-1].item is None:
        blocks[-1].followed_by = "list"
    if not blocks or blocks[-1].item is None:
        document.lists.append(ItemList(*item, int(bullet["number"]) if bullet["number"] else None))
    items = document.lists[-1]
    if items.items and document.source.text[items.start : items.start + indent].strip():
        item = Span(items.items.pop().start, item.end)
    items.items.append(item)
    items.end = item.end


def _holds_prose(text: str) -> bool:
    """Lists of packages, build scripts and data have few lines of words outside their comments."""
    lines = [line.split() for line in text.splitlines()]
    in_prose = sum(
        len(words)
        for words in lines
        if len(words) > 2
        and not words[0].startswith(("#", "//"))
        and 4 * sum(bool(_WORD.fullmatch(word)) for word in words) >= 3 * len(words)
    )
    return 6 * in_prose >= sum(map(len, lines))


PLAIN_TEXT = Reader(
    name="plain text",
    suffixes=(".txt",),
    language_ids=("plaintext",),
    read=_read,
    holds_prose=_holds_prose,
    in_hooks=False,
)
READERS = (PLAIN_TEXT,)
