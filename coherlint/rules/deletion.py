"""Delete the second copy of some sentences, where nothing else would go with it."""

import re
from bisect import bisect_right
from itertools import pairwise

from coherlint.document import Edit, Span
from coherlint.rules.page import Candidate, Page, Repair

_ONLY_MARKERS = re.compile(r"(?:[\s>*+\-•\d.)]|#\.)*+")
_MARKUP = re.compile(r"`[^`]*`|</?\w[^<>]*>|\]\([^()]*\)|\[[^\[\]]*\](?!\()|\{[^{}]*\}|\w+://\S+")


def delete_copy(page: Page, candidate: Candidate) -> Repair | None:
    """Only where the first copy has every tag, link and footnote of this one, and no others."""
    assert candidate.related
    text, copy = page.document.source.text, candidate.sentences
    this, other = (text[slice(*span)] for span in (candidate.span, candidate.related))
    sentences = page.sentences[copy.start : copy.stop]
    gaps = (text[a.sentence.end : b.sentence.start] for a, b in pairwise(sentences))
    if not all(map(_ONLY_MARKERS.fullmatch, gaps)) or not _has_markup_of(other, this):
        return None
    if (span := _with_its_gap(page, copy)) is None:
        return None
    follows_at_once = _ONLY_MARKERS.fullmatch(text, candidate.related.end, candidate.span.start)
    title = f"Delete the repeated {'sentence' if len(copy) == 1 else 'passage'}"
    return Repair(
        title,
        (Edit(*span, ""),),
        bool(follows_at_once) and source_words(this) == source_words(other),
    )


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
    if _ONLY_MARKERS.fullmatch(text, previous, start) and not _heads_an_item(page, copy):
        return Span(previous, end)
    # To delete a whole paragraph here would leave its admonition or tag empty.
    return None if first.opens_block else Span(start, end)


def _heads_an_item(page: Page, copy: range) -> bool:
    """Whether it opens a list item that holds more, which would then belong to the item before."""
    first, last = page.sentences[copy[0]], page.sentences[copy[-1]]
    goes_on = last.block.followed_by or (last.after and last.after.block.item == first.block.item)
    return first.opens_block and first.block.opens_item and bool(goes_on)
