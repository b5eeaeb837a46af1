"""The `repeated` rule. Comparing words is exact, so it needs no model.

Docs repeat wording on purpose in parallel entries, which differ in the one term that matters.
A reworded copy differs only in words that do not.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import lru_cache

from coherlint.document import Block, Sentence, Span
from coherlint.document.memo import memoised
from coherlint.document.terms import SMALL, stem
from coherlint.rules.deletion import delete_copy, source_words
from coherlint.rules.exemptions import has_stop
from coherlint.rules.page import Candidate, Page
from coherlint.rules.rule import Check, Rule

_TOKEN = re.compile(r"`[^`]*`|\w+(?:['’.-]\w+)*|[<>=+*/%&|^~#@$\\-]+")
_LABEL = re.compile(
    r"(?i)^\W{0,4}(?:note|tip|hint|warning|caution|danger|important|attention|info|remember|nb|n\.b\.)"
    r"(?:\W{0,2}:| [-–—]) "
)
_CONTRAST = frozenset(
    "not no never cannot without only except unless if when otherwise similarly likewise "
    "conversely before after non neither nor but example instance words".split()
)
_OTHER_VARIANT = re.compile(r"</div>\s*+<div class=")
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
    term_set: frozenset[str]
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
            candidate.exemption = _why_alike(page, copy, original, likeness == 1)
            candidate.related = page.span(original)
            candidate.window = page.span(range(original.start, page.with_neighbours(copy).stop))
            candidate.disturbs |= set(original)
            what = "sentence" if len(copy) == 1 else "passage"
            verb = "repeats" if likeness == 1 else "rewords"
            line = page.document.source.position(candidate.related.start).line
            candidate.message = f"This {what} {verb} the one on line {line}."
            yield candidate


def _why_alike(page: Page, copy: range, original: range, is_verbatim: bool) -> str:
    this, other = page.sentences[copy[0]], page.sentences[original[0]]
    between = page.source(Span(other.sentence.end, this.sentence.start))
    if is_verbatim and _code(page, copy[0]) != _code(page, original[0]):
        return "they differ in code that is long, or is filled in later"
    if _OTHER_VARIANT.search(between) or (this.block is other.block and "|\n|" in between):
        return "they stand in different variants of the text, or in rows of a table"
    if not is_verbatim and this.listing:
        return "entries and legal clauses are alike on purpose"
    if not is_verbatim and any(word.style == "emphasis" for word in this.sentence.words):
        return "emphasis marks how they differ"
    return ""


def _code(page: Page, at: int) -> list[list[str]]:
    words = page.sentences[at].sentence.words
    return [
        source_words(page.source(Span(word.start, word.end)))
        for word in words
        if word.kind == "code"
    ]


def _copied_runs(
    blocks: Sequence[Block], counts: Counter[str]
) -> Iterator[tuple[range, range, float]]:
    """Each run of sentences that repeats an earlier run, with that run and their likeness."""
    places = [(s, block, number) for number, block in enumerate(blocks) for s in block.sentences]

    @lru_cache(4 * REACH_SENTENCES)
    def said(at: int) -> _TokenizedSentence:
        sentence, block, number = places[at]
        return _TokenizedSentence(sentence, block, number, *_wording(sentence.text))

    at = 0
    while at < len(places):
        start, later, at = at, said(at), at + 1
        for earlier in range(start - 1, max(-1, start - 1 - REACH_SENTENCES), -1):
            if 2 * len(said(earlier).term_set & later.term_set) < len(later.term_set):
                continue
            if likeness := _likeness(said(earlier), later, blocks, counts):
                stop = earlier + 1
                while at < len(places) and said(at).tokens == said(stop).tokens:
                    at, stop = at + 1, min(stop + 1, start)
                yield range(start, at), range(earlier, stop), likeness
                break


@memoised
def _wording(text: str) -> tuple[tuple[str, ...], tuple[str, ...], frozenset[str], frozenset[str]]:
    label = _LABEL.match(text)
    words = _TOKEN.findall(
        text[label.end() if label else 0 :].replace("n't", " not").replace("n’t", " not")
    )
    tokens = [word if word[0] == "`" else word.lower() for word in words]
    terms = tuple([stem(token) for token in tokens if token not in SMALL])
    pairs = enumerate(zip(words, tokens, strict=True))
    names = [token for at, (word, token) in pairs if not word.isalpha() or (at and word != token)]
    fixed = _CONTRAST.intersection(tokens).union(names)
    return tuple(tokens), terms, frozenset(terms), fixed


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
    if counts[second.sentence.text] > 1 + verbatim or len(second.tokens) < (8 if distance else 6):
        return 0.0  # boilerplate, or too short to be more than chance
    if whole and _length(second.block) >= _LONG_BLOCK and not second.block.styled:
        return 1.0
    # Each example of a series has its own lead-in and its own remarks.
    between = blocks[first.block_number : second.block_number]
    in_series = any(b.followed_by for b in between) and (second.leads_in or distance > 1)
    if in_series or distance > _REACH_BLOCKS or not has_stop(first.sentence.text):
        return 0.0
    if distance and not _are_rival_paragraphs(first, second, between):
        return 0.0
    return 1.0 if verbatim else _overlap(first, second)


def _are_rival_paragraphs(
    first: _TokenizedSentence, second: _TokenizedSentence, between: Sequence[Block]
) -> bool:
    """Old and new wordings meet, or open their paragraphs. Parallel ones share later sentences."""
    if first.block.styled or any(block.sentences[-1].text.endswith(":") for block in between[1:]):
        return False
    if second.sentence is not second.block.sentences[0]:
        return False
    if first.sentence is not first.block.sentences[0]:
        return len(between) == 1 and first.sentence is first.block.sentences[-1]
    return len(between) == 1 or len(second.block.sentences) == 1 or first.tokens == second.tokens


def _texts(block: Block) -> list[str]:
    return [sentence.text for sentence in block.sentences[:REACH_SENTENCES]]


def _length(block: Block) -> int:
    return sum(len(text.split()) for text in _texts(block))


def _overlap(first: _TokenizedSentence, second: _TokenizedSentence) -> float:
    a, b = first.term_set, second.term_set
    return 2 * len(a & b) / (len(a) + len(b) + 0.5)


def _is_reworded(first: _TokenizedSentence, second: _TokenizedSentence, adjoining: bool) -> bool:
    if not 5 - (first.block is second.block) <= min(len(first.terms), len(second.terms)) <= 100:
        return False
    if _overlap(first, second) < _REWORDED or abs(len(first.terms) - len(second.terms)) > 2:
        return False
    if first.tokens.count("not") != second.tokens.count("not"):
        return False
    if extra := (first.fixed ^ second.fixed) - {"when"}:
        # Side by side, one wording may name something that the other leaves out.
        short, long = sorted((first.term_set, second.term_set), key=len)
        if not (adjoining and len(short - long) <= 1 and extra <= long - _CONTRAST):
            return False
    if (
        first.tokens[:2] == second.tokens[:2]
        and first.term_set - second.term_set
        and second.term_set - first.term_set
    ):
        return False  # parallel statements start alike, and each has a term of its own
    # One term in the place of another, all else alike, is a parallel statement.
    edits = SequenceMatcher(None, first.terms, second.terms, autojunk=False).get_opcodes()
    changes = {edit[0] for edit in edits} - {"equal"}
    swapped = bool(changes) and sorted(first.terms) == sorted(second.terms) and len(edits) > 4
    return changes != {"replace"} and not swapped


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
    checks=(
        Check(
            _repeats,
        ),
    ),
    fix=delete_copy,
)
