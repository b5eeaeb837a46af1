"""Read plain text: blank lines part paragraphs, and bullets and underlined titles are known."""

import re

from coherlint.document import Block, Comment, Document, Heading, ItemList, Source, Span
from coherlint.document.language import is_english
from coherlint.document.prose import Prose

_BULLET = re.compile(r"\s*(?:[-*•]|\d{1,2}[.)])\s+(?=\S)")
_UNDERLINE = re.compile(r"\s*([-=~*#^_])\1{2,}\s*")
_DIRECTIVE = re.compile(r"\s*<!--(\s*coherlint-.*)-->\s*")


def read_plain(source: Source, text: str) -> Document:
    document = Document(source)
    prose, item, lines, offset = Prose(), None, 0, 0

    def end_block() -> None:
        nonlocal prose, item, lines
        if sentences := prose.sentences():
            blocks = document.sections[-1].blocks
            block = Block(sentences, english=is_english(prose.text))
            if item is not None:
                block.kind, block.opens_item, block.item = "item", True, item
                if blocks and blocks[-1].item is None:
                    blocks[-1].followed_by = "list"
                if not blocks or blocks[-1].item is None:
                    number = re.match(r"\s*(\d+)", text[item : block.start])
                    document.lists.append(ItemList(item, item, int(number[1]) if number else None))
                document.lists[-1].items.append(Span(item, block.end))
                document.lists[-1].end = block.end
            blocks.append(block)
        prose, item, lines = Prose(), None, 0

    for line in text.split("\n"):
        start, end = offset, offset + len(line)
        offset = end + 1
        if directive := _DIRECTIVE.fullmatch(line):
            end_block()
            document.comments.append(Comment(directive[1], start, end))
        elif _UNDERLINE.fullmatch(line):
            title, top = "", start
            if lines == 1:
                title, top, prose = prose.text, text.rfind("\n", 0, start - 1) + 1, Prose()
            end_block()
            document.open_section(top, Heading(title, 1, top, end))
        elif not line.strip():
            end_block()
        else:
            # A wrapped line may begin with a dash or a number; a list begins after a break.
            bullet = _BULLET.match(line)
            if bullet and (item is not None or not lines or text[start - 2] in ":."):
                end_block()
                item, start = start, start + bullet.end()
            prose.add_text(text[start:end] + " ", start, end + 1)
            lines += 1
    end_block()
    return document
