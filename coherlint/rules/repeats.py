"""The `repeated` rule. Comparing words is exact, so it needs no model.

Docs repeat wording on purpose in parallel entries, which differ in the one term that matters.
A reworded copy differs only in words that do not.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

from coherlint.document import Block, Document, Sentence
from coherlint.document.memo import memoised
from coherlint.document.terms import SMALL, stem
from coherlint.rules.quiet import has_stop
from coherlint.rules.suspect import Suspect

_TOKEN = re.compile(r"`[^`]*`|\w+(?:['’.-]\w+)*|[<>=+*/%&|^~#@$\\-]+")
_NEGATION = re.compile(r"n['’]t\b")
_CONTRAST = frozenset(
    "not no never cannot without only except unless if when otherwise similarly likewise "
    "conversely before after non neither nor but example instance words".split()
)
REACH_SENTENCES, _REACH_BLOCKS = 12, 4
_REWORDED = 0.8
_LONG_BLOCK = 20
"""Words in a paragraph that is not said twice by chance, even in a series of examples."""


@dataclass(frozen=True, slots=True)
class _Said:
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


def wording_counts(document: Document) -> Counter[str]:
    return Counter(sentence.text for sentence in document.sentences)


def repeat_suspects(blocks: Sequence[Block], counts: Counter[str]) -> Iterator[Suspect]:
    """Yield one suspect for each run of sentences that repeats an earlier run."""
    said = [_Said(s, b, n, *_wording(s.text)) for n, b in enumerate(blocks) for s in b.sentences]
    run: Suspect | None = None
    for at, later in enumerate(said):
        if run and run.copy_of and later.tokens == said[run.copy_of.stop].tokens:
            further = range(run.copy_of.start, run.copy_of.stop + 1)
            copy_of = further if further.stop <= run.sentences.start else run.copy_of
            run = replace(run, sentences=range(run.sentences.start, at + 1), copy_of=copy_of)
            continue
        if run:
            yield run
        run = None
        for earlier in range(at - 1, max(-1, at - 1 - REACH_SENTENCES), -1):
            if likeness := _likeness(said[earlier], later, blocks, counts):
                copy_of = range(earlier, earlier + 1)
                run = Suspect("repeated", 1 - likeness, range(at, at + 1), copy_of, exact=True)
                break
    if run:
        yield run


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


def _likeness(first: _Said, second: _Said, blocks: Sequence[Block], counts: Counter[str]) -> float:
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


def _overlap(first: _Said, second: _Said) -> float:
    a, b = set(first.terms), set(second.terms)
    return 2 * len(a & b) / (len(a) + len(b) + 0.5)


def _is_reworded(first: _Said, second: _Said, adjoining: bool) -> bool:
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
