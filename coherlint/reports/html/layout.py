"""Cut a page's source into passages, inside the lists and quotes that hold them.

The passages have all of the source but the space between them, whatever a reader made of it.
"""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from coherlint.document import Block, Document, Heading, Span
from coherlint.regex import regex

_RUN_OF_LINES = regex(r"(?m)^[^\S\n]*+[^\n]++(?:\n[^\S\n]*+[^\n]++)*+")
_EMPTY_QUOTE_LINE = regex(r"(?m)^[> \t]++$")
_QUOTE_MARK = regex(r"[ \t]*+>(?!>> )")


class Passage(NamedTuple):
    start: int
    end: int
    holds: Block | Heading | Span | None
    """A span is code or a table. None is anything else, such as an image or front matter."""
    quote_marks: int = 0
    """How many `>` open each of its lines."""
    item: int | None = None
    """Where the list item starts that it opens."""


class _Container(NamedTuple):
    start: int
    end: int
    opening: str
    closing: str
    has_marks: bool = False


def layout(document: Document) -> Iterator[Passage | str]:
    """Each passage, and between them the tags that open and close containers."""
    text, containers = document.source.text, _containers(document)
    waiting = containers[::-1]
    opened: list[_Container] = []
    for passage in _passages(document, [container.start for container in containers]):
        written = text[passage.start : passage.end]
        first, item = passage.end - len(written.lstrip("> \t")), None
        while opened and opened[-1].end <= first:
            yield opened.pop().closing
        while waiting and waiting[-1].start < passage.end:
            opened.append(container := waiting.pop())
            yield container.opening
            item = container.start if container.opening == "<li>" and item is None else item
        yield passage._replace(quote_marks=sum(c.has_marks for c in opened), item=item)
    yield from (container.closing for container in reversed(opened))


def _passages(document: Document, cuts: Sequence[int]) -> Iterator[Passage]:
    """What was read takes the rest of its first and last lines, such as a bullet or a task box."""
    text, reached = document.source.text, 0
    parts: list[Block | Heading | Span] = [*document.headings, *document.blocks, *document.tables]
    parts += (Span(code.start, code.end) for code in document.code if code.is_block)
    parts = _outermost(parts)
    limits = [*(part.start for part in parts), len(text)][1:]
    for part, limit in zip(parts, limits, strict=True):
        start = max(reached, text.rfind("\n", reached, part.start) + 1)
        yield from _unread(text, reached, start, cuts)
        end = min(limit, part.start + len(text[part.start : part.end].rstrip()))
        line_end = text.find("\n", end, limit)
        reached = line_end if line_end >= 0 else limit if limit == len(text) else end
        yield Passage(start, reached, part)
    yield from _unread(text, reached, len(text), cuts)


def _outermost(parts: Sequence[Block | Heading | Span]) -> list[Block | Heading | Span]:
    """In order, without what lies inside another, as code may inside a table."""
    kept: list[Block | Heading | Span] = []
    for part in sorted(parts, key=lambda part: (part.start, -part.end)):
        if not kept or part.end > kept[-1].end:
            kept.append(part)
    return kept


def _unread(text: str, start: int, end: int, cuts: Sequence[int]) -> Iterator[Passage]:
    """Runs of lines, parted by empty ones and wherever a container starts."""
    gap = _EMPTY_QUOTE_LINE.sub(lambda line: " " * len(line[0]), text[start:end])
    for run in _RUN_OF_LINES.finditer(gap):
        left, right = start + run.start(), start + run.end()
        for cut in cuts[bisect_right(cuts, left) : bisect_right(cuts, right - 1)]:
            if (line_end := text.rfind("\n", left, cut)) >= 0:
                yield Passage(left, line_end, None)
                left = line_end + 1
        yield Passage(left, right, None)


def _containers(document: Document) -> list[_Container]:
    """In order. Of two with one range, the first holds the other."""
    text = document.source.text

    def container(start: int, end: int, tag: str, attributes: str = "") -> _Container:
        written = text[start:end]
        start, end = end - len(written.lstrip()), start + len(written.rstrip())
        has_marks = tag == "blockquote" and bool(_QUOTE_MARK.match(text, start))
        return _Container(start, end, f"<{tag}{attributes}>", f"</{tag}>", has_marks)

    found = [container(*quote, "blockquote") for quote in document.quotes]
    for items in document.lists:
        first = items.first_number
        tag = ("ul", "") if first is None else ("ol", f' start="{first}"')
        found.append(container(items.start, items.end, *tag))
        found += (container(*item, "li") for item in items.items)
    return sorted((c for c in found if c.start < c.end), key=lambda c: (c.start, -c.end))
