"""The `repeated` rule. Comparing words is exact, so it needs no model.

Docs repeat wording on purpose in parallel entries, which differ in the one term that matters.
A reworded copy differs only in words that do not.
"""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import pairwise

from coherlint.document import Block, Edit, Sentence, Span
from coherlint.document.memo import memoised
from coherlint.document.terms import SMALL, stem
from coherlint.rules.exemptions import LISTING, has_stop
from coherlint.rules.page import Candidate, Page, Repair
from coherlint.rules.rule import Check, Rule

_TOKEN = re.compile(r"`[^`]*`|\w+(?:['’.-]\w+)*|[<>=+*/%&|^~#@$\\-]+")
_NEGATION = re.compile(r"n['’]t\b")
_CONTRAST = frozenset(
    "not no never cannot without only except unless if when otherwise similarly likewise "
    "conversely before after non neither nor but example instance words".split()
)
_ONLY_MARKERS = re.compile(r"[\s>*+\-•\d.)]*")
_MARKUP = re.compile(r"</?\w[^<>]*>|\]\([^()]*\)|\[[^\[\]]*\](?!\()|\{[^{}]*\}|\w+://\S+")
REACH_SENTENCES, _REACH_BLOCKS = 12, 4
_REWORDED = 0.8
_LONG_BLOCK = 20
"""Words in a paragraph that is not said twice by chance, even in a series of examples."""


@dataclass(frozen=True, slots=True)
class _TokenizedSentence:
    sentence: Sentence
    block: Block
    block_number: int
    tokens: tuple[str, ...]
    terms: tuple[str, ...]
    fixed: frozenset[str]
    """Code, numbers, names and words of contrast: sentences that differ here differ in meaning."""

    @property
    def leads_in(self) -> bool:
        last = self.sentence is self.block.sentences[-1]
        return self.sentence.text.endswith(":") or (last and bool(self.block.followed_by))


def _repeats(page: Page) -> Iterator[Candidate]:
    counts = Counter(sentence.text for sentence in page.document.sentences)
    for first in page.sentences:
        if first.before:
            continue
        for *runs, likeness in _copied_runs(first.section.english_blocks, counts):
            copy, original = (range(first.index + r.start, first.index + r.stop) for r in runs)
            candidate = page.candidate(copy, score=1 - likeness)
            candidate.related = page.span(original)
            candidate.window = page.span(range(original.start, page.with_neighbours(copy).stop))
            candidate.disturbs |= set(original)
            what = "sentence" if len(copy) == 1 else "passage"
            verb = "repeats" if likeness == 1 else "rewords"
            line = page.document.source.position(candidate.related.start).line
            candidate.message = f"This {what} {verb} the one on line {line}."
            yield candidate


def _copied_runs(
    blocks: Sequence[Block], counts: Counter[str]
) -> Iterator[tuple[range, range, float]]:
    """Each run of sentences that repeats an earlier run, with that run and their likeness."""
    said = [
        _TokenizedSentence(s, b, n, *_wording(s.text))
        for n, b in enumerate(blocks)
        for s in b.sentences
    ]
    at = 0
    while at < len(said):
        start, at = at, at + 1
        for earlier in range(start - 1, max(-1, start - 1 - REACH_SENTENCES), -1):
            if likeness := _likeness(said[earlier], said[start], blocks, counts):
                stop = earlier + 1
                while at < len(said) and said[at].tokens == said[stop].tokens:
                    at, stop = at + 1, min(stop + 1, start)
                yield range(start, at), range(earlier, stop), likeness
                break


@memoised
def _wording(text: str) -> tuple[tuple[str, ...], tuple[str, ...], frozenset[str]]:
    words = _TOKEN.findall(_NEGATION.sub(" not", text))
    tokens = tuple(word if word[0] == "`" else word.lower() for word in words)
    fixed = frozenset(
        token
        for place, (word, token) in enumerate(zip(words, tokens, strict=True))
        if not word.isalpha() or token in _CONTRAST or (place and not word.islower())
    )
    terms = tuple(stem(token) for token in tokens if token not in SMALL)
    return tokens, terms, fixed


def _likeness(
    first: _TokenizedSentence,
    second: _TokenizedSentence,
    blocks: Sequence[Block],
    counts: Counter[str],
) -> float:
    """From 0, for no repeat or one made on purpose, to 1 for a verbatim copy."""
    distance = second.block_number - first.block_number
    verbatim = first.tokens == second.tokens
    if len(second.tokens) < 3 or not (verbatim or distance <= _REACH_BLOCKS):
        return 0.0
    if verbatim and distance == 0:
        return 1.0
    adjoining = distance == 1 and not first.block.followed_by
    if not (verbatim or _is_reworded(first, second, adjoining or not distance)):
        return 0.0
    whole = verbatim and _texts(first.block) == _texts(second.block)
    if first.block.item != second.block.item or first.block.kind != second.block.kind:
        siblings = first.block.opens_item and second.block.opens_item
        return float(whole and siblings and adjoining and len(second.tokens) >= 6)
    if verbatim and adjoining and (whole or first.sentence is first.block.sentences[-1]):
        finished = len(second.tokens) >= 4 and has_stop(second.sentence.text)
        label = not (has_stop(second.sentence.text) or second.sentence.text.endswith(":"))
        return float(finished or (whole and not label and _length(second.block) >= 5))
    if counts[second.sentence.text] > 1 + verbatim or len(second.tokens) < 8:
        return 0.0  # boilerplate, or too short to be more than chance
    if whole and _length(second.block) >= _LONG_BLOCK:
        return 1.0
    # Each example of a series has its own lead-in and its own remarks.
    between = blocks[first.block_number : second.block_number]
    in_series = any(b.followed_by for b in between) and (second.leads_in or distance > 1)
    if in_series or distance > _REACH_BLOCKS or not has_stop(first.sentence.text):
        return 0.0
    same_start = _texts(first.block)[0] == _texts(second.block)[0]
    if distance > 1 and len(second.block.sentences) > 1 and not same_start:
        return 0.0
    return 1.0 if verbatim else _overlap(first, second)


def _texts(block: Block) -> list[str]:
    return [sentence.text for sentence in block.sentences[:REACH_SENTENCES]]


def _length(block: Block) -> int:
    return sum(len(text.split()) for text in _texts(block))


def _overlap(first: _TokenizedSentence, second: _TokenizedSentence) -> float:
    a, b = set(first.terms), set(second.terms)
    return 2 * len(a & b) / (len(a) + len(b) + 0.5)


def _is_reworded(first: _TokenizedSentence, second: _TokenizedSentence, adjoining: bool) -> bool:
    if not 5 <= min(len(first.terms), len(second.terms)) <= 100:
        return False
    if _overlap(first, second) < _REWORDED:
        return False
    if extra := first.fixed ^ second.fixed:
        # Side by side, one wording may name something that the other leaves out.
        short, long = sorted((set(first.terms), set(second.terms)), key=len)
        if not (adjoining and len(short - long) <= 1 and extra <= long - _CONTRAST):
            return False
    # One term in the place of another, all else alike, is a parallel statement.
    edits = SequenceMatcher(None, first.terms, second.terms, autojunk=False).get_opcodes()
    changes = {edit[0] for edit in edits} - {"equal"}
    swapped = bool(changes) and sorted(first.terms) == sorted(second.terms) and len(edits) > 4
    return changes != {"replace"} and not swapped


def _delete_copy(page: Page, candidate: Candidate) -> Repair | None:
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
        title, (Edit(*span, ""),), bool(follows_at_once) and this.split() == other.split()
    )


def _has_markup_of(original: str, copy: str) -> bool:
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


RULE = Rule(
    name="repeated",
    position=5,
    message="This says again what was just said.",
    advice="Keep the better copy and delete the other.",
    what="A sentence or passage that says again, verbatim or reworded, what was just said.",
    why="Readers search the second copy for a difference, and later edits mend only one.",
    example="Tokens expire after thirty days. Tokens expire after thirty days. You can renew "
    "one from the account page.",
    fixed="Tokens expire after thirty days. You can renew one from the account page.",
    checks=(Check(_repeats, exemptions=(LISTING,)),),
    fix=_delete_copy,
    priority=2,
)
