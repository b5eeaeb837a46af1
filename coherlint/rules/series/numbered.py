"""What a writer numbers by hand: headings, steps, captions and list items."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from coherlint.document import ItemList, Span
from coherlint.document.moving import moved_span
from coherlint.regex import regex
from coherlint.rules.page import Page
from coherlint.rules.series.tables import RST

CAPTION_WORDS = "Figure|Fig\\.|Listing|Table|Example|Diagram|Algorithm|Equation"
SERIAL_WORDS = frozenset(
    "step part chapter section phase stage lesson exercise example scenario case option approach "
    "alternative solution question task rule tip method story problem attempt".split()
)
"""After any other word, a number may be a version or a size."""
_NUMBER = r"(?P<prefix>(?:\d{1,3}+[.-](?=\d)){0,4}+)(?P<number>\d{1,3}+)"
_HEADING = regex(
    rf"(?:(?P<label>[A-Z][a-z]{{2,12}}) #?)?{_NUMBER}(?P<mark>[:.)](?= |$)| [-–—] |$|(?= [A-Z(`]))"
)
_PARAGRAPH = regex(
    rf"(?:(?P<label>[A-Z][a-z]{{2,12}}) #?|\()?{_NUMBER}(?P<mark>[:.)](?= |$)| [-–—] |$|(?= [A-Z]))"
)
_CAPTION = regex(
    rf"(?P<label>{CAPTION_WORDS})[  ]{_NUMBER}(?=[*_]{{0,2}}(?:[:.](?![\w])|</| [-–—] |\]|\n|$))"
)
_BEFORE_CAPTION = regex(
    r"(?:\n[ >]*+\n[ \t>]*+|\n *+(?=[<*_])|<(?:fig)?caption>\s*+)(?:<[^<>]++>|[*_]){0,6}+\Z"
    r"|(?:\n\.|:caption: |table:: |caption=[\"'])\Z"
)
_ITEM_NUMBER = regex(r"[ \t]*+\(?(?P<prefix>)(?P<number>\d{1,3}+)[.)]")


class Numbered(NamedTuple):
    label: str
    """Such as "Step", or empty."""
    prefix: str
    """What stands before the last figure, such as "2." in "2.3"."""
    number: int
    span: Span
    """Of the label and the figures. It ends with the last of them."""
    title: str = ""

    @property
    def name(self) -> str:
        return f"{self.label} {self.prefix}{self.number}".lstrip()

    def moved(self, by: int) -> "Numbered":
        return Numbered(self.label, self.prefix, self.number, moved_span(self.span, by), self.title)


class Numbers(NamedTuple):
    """Those of one section."""

    heading: Numbered | None
    paragraphs: list[Numbered]
    captions: list[Numbered]


class PageNumbers(NamedTuple):
    headings: dict[int, Numbered]
    """By the start of the heading."""
    siblings: list[list[Numbered]]
    """Series of headings under one parent, and of paragraphs in one section."""
    captions: list[Numbered]


def numbered(page: Page) -> PageNumbers:
    return page.document.derived.get(numbered, _in_page, page)


def _in_page(page: Page) -> PageNumbers:
    series: dict[object, list[Numbered]] = defaultdict(list)
    found = PageNumbers({}, [], [])
    for own, numbers in page.by_section(_in_section):
        if numbers is None:
            continue
        if numbers.heading:
            *outer, heading = own.section.headings
            each = found.headings[heading.start] = numbers.heading.moved(own.start)
            series[heading.level, *outer[-1:], each.label, each.prefix].append(each)
        for each in numbers.paragraphs:
            series[own.start, each.label, each.prefix].append(each.moved(own.start))
        found.captions.extend(each.moved(own.start) for each in numbers.captions)
    found.siblings.extend(series.values())
    return found


def _in_section(page: Page) -> Numbers | None:
    document = page.document
    if page.sentences and page.sentences[0].listing == "changelog":
        return None
    headings = (_opening(page, _HEADING, h.text, h.start) for h in document.headings)
    openings = (
        _opening(page, _PARAGRAPH, block.sentences[0].text, block.start)
        for block in document.blocks
    )
    captions = [*_captions(page)]
    starts = {caption.span for caption in captions}
    paragraphs = [each for each in openings if each and each.span not in starts]
    numbers = Numbers(next(headings, None), paragraphs, captions)
    return numbers if any(numbers) else None


def _opening(page: Page, pattern: re.Pattern[str], text: str, start: int) -> Numbered | None:
    if not (found := pattern.match(text)):
        return None
    label, prefix = found["label"] or "", found["prefix"]
    if label:
        is_serial = label.lower() in SERIAL_WORDS
    else:
        is_serial = found["mark"] in (".", ")", ":") or (pattern is _HEADING and "-" not in prefix)
        # A sentence may start with the number of its subject.
        is_serial &= pattern is _HEADING or not text[found.end() :].lstrip()[:1].islower()
    written = text[found.start("label" if label else "prefix") : found.end("number")]
    at = page.document.source.text.find(written, start, start + 300)
    if not is_serial or at < 0:
        return None
    span = Span(at, at + len(written))
    return Numbered(label, prefix, int(found["number"]), span, text[found.end() :][:100].strip())


def _captions(page: Page) -> Iterator[Numbered]:
    document, text = page.document, page.document.source.text
    for found in _CAPTION.finditer(text):
        start = found.start()
        before = "\n\n" * (start < 200) + text[max(0, start - 200) : start]
        # In reST, a caption stands within its directive.
        if _BEFORE_CAPTION.search(before) and (
            document.format == RST or not document.is_code(start)
        ):
            label = "Figure" if found["label"] == "Fig." else found["label"]
            title = text[found.end() : found.end() + 100].partition("\n")[0]
            yield Numbered(label, found["prefix"], int(found["number"]), Span(*found.span()), title)


def item_numbers(page: Page, items: ItemList) -> list[Numbered]:
    """Empty unless each item has a figure in the source."""
    found = [_ITEM_NUMBER.match(page.document.source.text, item.start) for item in items.items]
    numbers = [Numbered("", "", int(m["number"]), Span(*m.span("number"))) for m in found if m]
    return numbers if len(numbers) == len(found) else []
