"""Delete the second copy of some sentences, where nothing else would go with it."""

import re
from bisect import bisect_right
from itertools import cycle, pairwise

from coherlint.document import Edit, Span
from coherlint.regex import regex
from coherlint.results import Fix
from coherlint.rules.candidate import Candidate
from coherlint.rules.copies.rewording import says_the_same, wording
from coherlint.rules.page import Page, PageSentence

_ONLY_MARKERS = regex(
    r"[ \t]*+(?:\n[ \t>]*+)*+(?:(?<![^\s>])(?:[*+\-•]++|\(?(?:\d{1,9}|#)[.)]|\.++)[ \t]++)*+"
)
_MARKUP = regex(r"`[^`]*`|</?\w[^<>]*>|\]\([^()]*\)|\[[^\[\]]*\](?!\()|\{[^{}]*\}|\w+://\S+")


def delete_copy(page: Page, candidate: Candidate) -> Fix | None:
    """Only where the first copy has all that this one says, and its tags, links and footnotes.

    It is never safe, since a step or a line of verse may be meant twice.
    """
    assert candidate.related
    text, copy = page.document.source.text, candidate.sentences
    this, other = (text[slice(*span)] for span in (candidate.span, candidate.related))
    sentences = page.sentences[copy.start : copy.stop]
    gaps = (text[a.sentence.end : b.sentence.start] for a, b in pairwise(sentences))
    if not all(map(_ONLY_MARKERS.fullmatch, gaps)) or not _has_markup_of(other, this):
        return None
    if not _is_covered(page, candidate):
        return None
    if (span := _with_its_gap(page, copy)) is None:
        return None
    title = f"Delete the repeated {'sentence' if len(copy) == 1 else 'passage'}"
    return Fix(title, (Edit(*span, ""),))


def _is_covered(page: Page, candidate: Candidate) -> bool:
    assert candidate.related
    first, last = map(page.sentence_at, (candidate.related.start, candidate.related.end - 1))
    assert first and last
    originals = page.sentences[first.index : last.index + 1]
    copies = page.sentences[candidate.sentences.start : candidate.sentences.stop]
    return all(
        says_the_same(wording(copy.text), wording(original.text))
        and code_of(page, copy) == code_of(page, original)
        for copy, original in zip(copies, cycle(originals))
    )


def code_of(page: Page, s: PageSentence) -> list[list[str]]:
    """As it is written. A sentence's text has only the start of each piece."""
    words = (word for word in s.sentence.words if word.kind == "code")
    return [source_words(page.source(Span(word.start, word.end))) for word in words]


def source_words(source: str) -> list[str]:
    return re.sub(r"\n[ \t>]*", " ", source).split()


def _has_markup_of(original: str, copy: str) -> bool:
    original, copy = (" ".join(source_words(source)) for source in (original, copy))
    marks = _MARKUP.findall(copy)
    tags = [mark for mark in marks if mark.startswith("<") and not mark.endswith("/>")]
    is_paired = 2 * sum(tag.startswith("</") for tag in tags) == len(tags)
    return is_paired and set(marks) <= set(_MARKUP.findall(original))


def _with_its_gap(page: Page, copy: range) -> Span | None:
    """What to delete: the sentences, and the space or the list marker that leads to them."""
    document, first, last = page.document, page.sentences[copy[0]], page.sentences[copy[-1]]
    text, (start, end) = document.source.text, page.span(copy)
    if first.block is not last.block and not last.closes_block and not first.opens_block:
        return None
    if last.after and not last.closes_block:
        gap = _ONLY_MARKERS.fullmatch(text, end, last.after.sentence.start)
        if first.opens_block:
            return Span(start, gap.end() if gap else end)
    assert first.before
    codes = bisect_right(document.code, start, key=lambda code: code.end)
    previous = max(first.before.sentence.end, document.code[codes - 1].end if codes else 0)
    if _ONLY_MARKERS.fullmatch(
        text, previous - (text[previous - 1] == "\n"), start
    ) and not _heads_an_item(page, copy):
        return Span(previous, end)
    # To delete a whole paragraph here would leave its admonition or tag empty.
    return None if first.opens_block else Span(start, end)


def _heads_an_item(page: Page, copy: range) -> bool:
    """Whether it opens a list item that holds more, which would then belong to the item before."""
    first, last = page.sentences[copy[0]], page.sentences[copy[-1]]
    goes_on = last.block.followed_by or (last.after and last.after.block.item == first.block.item)
    return first.opens_block and first.block.opens_item and bool(goes_on)
