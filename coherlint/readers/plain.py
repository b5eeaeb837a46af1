"""Read plain text: blank lines part paragraphs, and bullets and underlined titles are known."""

import re
from pathlib import Path

from coherlint.document import Block, Comment, Document, Heading, ItemList, Source, Span
from coherlint.document.language import is_english
from coherlint.document.prose import Prose
from coherlint.readers.reader import Reader

_NOT_PROSE = re.compile(
    r"(?i)(?:(?:.*[-_.])?(?:requirements|constraints|reqs)(?:[-_.].*)?|cmake(?:lists|cache)"
    r"|robots|humans|security|(?:app-)?ads|runtime|apt|packages|conanfile|meson_options|version"
    r"|entry_points|top_level|sources|requires|dependency_links|vocab|merges|.*word-?list"
    r"|.*sums?|compile_flags|llms(?:-full)?|(?:.*[-_.])?(?:licen[cs]es?|notices?|copying)(?:[-_.].*)?"
    r")\.txt"
)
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


def _holds_prose(path: Path) -> bool:
    return path.parent.name != "requirements" and not _NOT_PROSE.fullmatch(path.name)


PLAIN_TEXT = Reader(
    name="plain text",
    suffixes=(".txt",),
    language_ids=("plaintext",),
    read=read_plain,
    holds_prose=_holds_prose,
    in_hooks=False,
)
READERS = (PLAIN_TEXT,)
