"""Where a page quotes someone, so that its words are not the writer's to mend."""

import re
from collections.abc import Iterator

from coherlint.document.source import Span
from coherlint.document.structure import Block, Document, Section, Word
from coherlint.regex import regex

SIC = regex(r"(?i)[\[(] ?sic[.!]? ?[\])]|\bsic!")
_ALERT = regex(r"[ \t>]*+\[!(?!quote|cite)[\w-]++\]", re.I)
_QUOTING_TAG = regex(
    r"(?i)<(?P<closes>/)?(?:blockquote|q|quote)(?=[\s>])[^<>]{0,500}+>"
    r"|\{[{<%\s]{1,5}+(?P<ends>/|end)?(?:block|pull)?quote\b[^{}]{0,500}+\}"
)
_QUOTING_FENCE = regex(
    r"(?im)^[ \t]*+(?P<fence>[`:~]{3,}+) ?\{?(?:epigraph|pull-quote|quote)\b"
    r"|^(?P<margin>[ \t]*+)(?:!!!|\?\?\?\+?) ?(?:quote|cite)\b"
)
_DOUBLE, _SINGLE = frozenset('"“”„«»「」'), frozenset("'‘’")
_ANY_MARK = regex(r"""["“”„«»「」‘]|(?<!\w)['’]|['’](?!\w)""")


def quoted_blocks(document: Document) -> Iterator[Span]:
    """An alert such as `> [!NOTE]` only borrows the syntax of a quote."""
    text = document.source.text
    alerts = {quote for quote in document.quotes if _ALERT.match(text, quote.start)}
    yield from (quote for quote in document.quotes if quote not in alerts)
    yield from document.set_apart
    yield from _between_tags(document)
    read_to = 0
    while found := _QUOTING_FENCE.search(text, read_to):
        closer = (
            rf"^[ \t]*+{found['fence']}[ \t]*$"
            if found["fence"]
            else rf"^[ \t]{{0,{len(found['margin'])}}}\S"
        )
        end = re.compile(closer, re.M).search(text, found.end())
        read_to = end.start() if end else len(text)
        yield Span(found.start(), read_to - 1)


def _between_tags(document: Document) -> Iterator[Span]:
    opened = []
    for tag in _QUOTING_TAG.finditer(document.source.text):
        if document.is_code(tag.start()):
            continue
        if not (tag["closes"] or tag["ends"]):
            opened.append(tag.end())
        elif opened:
            yield Span(opened.pop(), tag.start())


def quoted_words(section: Section, text: str) -> Iterator[Span]:
    """What stands between quotation marks, with the marks.

    A mark with no partner quotes the rest of its paragraph, or up to a later mark with none.
    """
    left_open: int | None = None
    for block in section.blocks:
        marks = list(_marks(block))
        yield from _in_single_quotes([mark for mark in marks if mark.text in _SINGLE], text)
        opened: list[int] = []
        for mark in (mark for mark in marks if mark.text in _DOUBLE):
            if _opens(mark, text, bool(opened)):
                opened.append(mark.start)
            elif opened:
                yield Span(opened.pop(), mark.end)
            elif left_open is not None or not text[mark.start - 1].isdigit():  # or else inches
                yield Span(block.start if left_open is None else left_open, mark.end)
                left_open = None
        if opened:
            left_open = opened[0]
            yield Span(left_open, block.end)


def _marks(block: Block) -> Iterator[Word]:
    for sentence in block.sentences:
        if _ANY_MARK.search(sentence.text):
            yield from (word for word in sentence.words if word.kind == "punctuation")


def _opens(mark: Word, text: str, is_open: bool) -> bool:
    """By the space around it, since languages point their marks in different ways."""
    if text[mark.start] in "`\\" and mark.text in "“‘":  # as LaTeX writes an opening mark
        return True
    before, after = text[mark.outer.start - 1 : mark.outer.start], text[mark.end : mark.end + 1]
    follows_space = not before.strip() or before in "([{/—–-=:>*_"
    if follows_space and after.strip():
        return not (is_open and after in ".,;:!?)]*_<")
    return not is_open and (follows_space or after.isalnum())


def _in_single_quotes(marks: list[Word], text: str) -> Iterator[Span]:
    """An apostrophe looks like a closing mark, so each such mark may be the one that closes."""
    start = None
    for mark in marks:
        is_possessive = text[mark.end : mark.end + 2].rstrip(" \n.,") == "s"
        if is_possessive:
            continue
        if _opens(mark, text, start is not None):
            start = mark.start
        elif start is not None:
            yield Span(start, mark.end)
