"""Copies of a document's parts at other offsets."""

from functools import partial

from coherlint.document.source import Span
from coherlint.document.structure import (
    Block,
    Code,
    Comment,
    Document,
    Heading,
    ItemList,
    Link,
    Sentence,
    Word,
)


def moved_span(span: Span, by: int) -> Span:
    return Span(span.start + by, span.end + by)


def moved_heading(heading: Heading, by: int) -> Heading:
    text, level, start, end, anchor = heading
    return Heading(text, level, start + by, end + by, anchor)


def moved_blocks(blocks: list[Block], by: int) -> list[Block]:
    if not by:
        return blocks
    return [
        Block(
            [
                Sentence(s.text, s.start + by, s.end + by, partial(_moved_words, s, by))
                for s in block.sentences
            ],
            block.kind,
            block.opens_item,
            None if block.item is None else block.item + by,
            block.followed_by,
            block.english,
            block.styled,
            block.following_code,
        )
        for block in blocks
    ]


def add_moved_parts(to: Document, parts: Document, by: int) -> None:
    """Append everything but the sections."""
    to.headings += [moved_heading(heading, by) for heading in parts.headings]
    to.links += [Link(x.target, x.start + by, x.end + by, x.kind) for x in parts.links]
    to.code += [Code(start + by, end + by, is_block) for start, end, is_block in parts.code]
    for some in parts.lists:
        items = [moved_span(item, by) for item in some.items]
        to.lists.append(ItemList(some.start + by, some.end + by, some.first_number, items))
    for text, start, end in parts.comments:
        to.comments.append(Comment(text, start + by, end + by))
    for name in "quotes", "set_apart", "tables", "labels":
        for span in getattr(parts, name):
            getattr(to, name).append(moved_span(span, by))


def _moved_words(sentence: Sentence, by: int) -> list[Word]:
    return [
        Word(text, start + by, end + by, kind, style, Span(first + by, last + by))
        for text, start, end, kind, style, (first, last) in sentence.words
    ]
