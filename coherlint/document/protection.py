"""What no fix may touch: quotations, text marked [sic], links, aligned columns and code."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import pairwise

from coherlint.document.columns import in_columns
from coherlint.document.neighbours import have_unseen_between
from coherlint.document.quotations import SIC, quoted_blocks, quoted_words
from coherlint.document.source import Edit, Span
from coherlint.document.spans import Spans
from coherlint.document.structure import Document, Section, Sentence
from coherlint.document.tex_markup import TEX_LINK, keeps_tex_markup
from coherlint.regex import regex

_NAME_OR_CODE = regex(
    r"(`++)[^`]{1,1000}+\1(?!`)|\[[^\[\]]{1,1000}+\]|<<[^<>]{1,300}+>>"
    r"|<(a|code|kbd|samp|tt|var|pre|link)\b(?:(?!</?\2\b).){0,1000}+</\2>",
    re.S | re.I,
)
"""As written, since a name that nothing on the page defines may be a link's on the site."""


class Protection:
    def __init__(self, document: Document) -> None:
        self._document, self._text = document, document.source.text
        self._is_latex = document.format == "LaTeX"
        self._by_section: dict[int, tuple[Spans, Spans]] = {}

    def allows(self, edits: Sequence[Edit], renames: bool = False) -> bool:
        """Whether the edits of one fix keep clear of it all.

        A link, code or quoted words may move whole, or go with a whole sentence that is deleted.
        A fix that `renames` may replace one piece of inline code.
        """
        written = "".join(edit.text for edit in edits)
        if self._is_latex and not keeps_tex_markup(edits, self._text):
            return False
        for edit in edits:
            if self._in_block(edit) or self._adjoins_unseen(edit):
                return False
            if any(in_columns(self._text, at) for at in self._lines(edit)):
                return False
            for marked, inline in map(self._in_section, self._sections(edit)):
                if marked.overlapping(edit.start, edit.end):
                    return False
                for span in inline.overlapping(edit.start, edit.end):
                    is_renamed = renames and span == (edit.start, edit.end)
                    if not (is_renamed or self._is_carried(span, edit, written)):
                        return False
        return True

    def _in_block(self, edit: Edit) -> bool:
        """An insertion at the edge of a block joins it, while a change beside it does not."""
        edge = edit.start == edit.end
        return bool(self._blocks.overlapping(edit.start - edge, edit.end + edge))

    def _adjoins_unseen(self, edit: Edit) -> bool:
        """An edit to words is chosen by their neighbours, so it must have seen the real ones."""
        s = self._sentence_before(edit.start)
        if not s or s.end < edit.end or (edit.start <= s.start and s.end <= edit.end):
            return False
        near = (p for p in pairwise(s.words) if p[0].start <= edit.end and edit.start <= p[1].end)
        return any(have_unseen_between(*pair, self._text) for pair in near)

    def _sentence_before(self, offset: int) -> Sentence | None:
        at = bisect_right(self._sentences, offset, key=lambda sentence: sentence.start)
        return self._sentences[at - 1] if at else None

    def _is_carried(self, span: Span, edit: Edit, written: str) -> bool:
        if span.start < edit.start or edit.end < span.end:
            return False
        s = self._sentence_before(span.start)
        is_part = s and span.end <= s.end and (s.start, s.end) != span
        goes_with_it = s and is_part and edit.start <= s.start and s.end <= edit.end
        return bool(goes_with_it) or self._text[slice(*span)] in written

    def _lines(self, edit: Edit) -> Iterator[int]:
        """An offset in each line that the edit changes."""
        changed = re.compile(r"\S.*").finditer(self._text, edit.start, edit.end)
        yield from [line.start() for line in changed] or [edit.start]

    def _sections(self, edit: Edit) -> range:
        first, last = (
            max(0, bisect_right(self._document.sections, at, key=lambda s: s.start) - 1)
            for at in (edit.start, edit.end)
        )
        return range(first, last + 1)

    def _in_section(self, number: int) -> tuple[Spans, Spans]:
        """Its sentences that are marked [sic], and what is protected within sentences."""
        if number not in self._by_section:
            section = self._document.sections[number]
            marked = (Span(s.start - 1, s.end + 1) for s in _marked_sic(section))
            self._by_section[number] = Spans(marked), Spans(self._inline(section))
        return self._by_section[number]

    def _inline(self, section: Section) -> Iterator[Span]:
        yield from quoted_words(section, self._text)
        yield from self._links_and_code.overlapping(section.start, section.end)
        for block in section.blocks:
            pattern = TEX_LINK if self._is_latex else _NAME_OR_CODE
            found = pattern.finditer(self._text, block.start, block.end)
            yield from (Span(*match.span()) for match in found)
            for sentence in block.sentences:
                if "`" in sentence.text or "://" in sentence.text:
                    words = (word for word in sentence.words if word.kind in ("code", "url"))
                    yield from (Span(word.start, word.end) for word in words)

    @cached_property
    def _sentences(self) -> list[Sentence]:
        return self._document.sentences

    @cached_property
    def _links_and_code(self) -> Spans:
        links = (Span(link.start, link.end) for link in self._document.links)
        return Spans([*links, *(Span(code.start, code.end) for code in self._document.code)])

    @cached_property
    def _blocks(self) -> Spans:
        """Without the line break that ends each, which a deletion next to it may take."""
        document = self._document
        code = (Span(code.start, code.end) for code in document.code if code.is_block)
        spans = (*quoted_blocks(document), *code, *document.tables)
        return Spans(Span(a, a + len(self._text[a:b].rstrip())) for a, b in spans)


def _marked_sic(section: Section) -> Iterator[Sentence]:
    """A mark that opens a sentence belongs to the one before."""
    before = None
    for sentence in (sentence for block in section.blocks for sentence in block.sentences):
        if mark := SIC.search(sentence.text):
            yield sentence
            if before and not any(map(str.isalpha, sentence.text[: mark.start()])):
                yield before
        before = sentence
