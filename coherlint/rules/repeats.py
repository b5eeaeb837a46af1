"""The `repeated` rule. Comparing words is exact, so it needs no model.

Docs repeat wording on purpose in parallel entries, which differ in the one term that matters.
A reworded copy differs only in words that do not.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

from coherlint.reading import Block, Document, Sentence
from coherlint.rules.quiet import has_stop
from coherlint.rules.suspect import Suspect

_TOKEN = re.compile(r"`[^`]*`|\w+(?:['’.-]\w+)*|[<>=+*/%&|^~#@$\\-]+")
_SMALL = frozenset(
    "a an the this that these those it its is are be been being was were will would can could may "
    "also then so just simply now please note of to in on at for with by as and or which you your "
    "we our us there here do does has have".split()
)
_CONTRAST = frozenset(
    "not no never cannot without only except unless if when otherwise similarly likewise "
    "conversely before after non neither nor but example instance words".split()
)
_ENDING = re.compile(r"(?<=\w{3})(?:ing|ed|es|e|s|ly)$")
_REACH_SENTENCES, _REACH_BLOCKS = 12, 4
_REWORDED = 0.8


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
    said = [_said(s, block, n) for n, block in enumerate(blocks) for s in block.sentences]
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
        for earlier in range(at - 1, max(-1, at - 1 - _REACH_SENTENCES), -1):
            if likeness := _likeness(said[earlier], later, blocks, counts):
                copy_of = range(earlier, earlier + 1)
                run = Suspect("repeated", 1 - likeness, range(at, at + 1), copy_of)
                break
    if run:
        yield run


def _said(sentence: Sentence, block: Block, block_number: int) -> _Said:
    words = _TOKEN.findall(sentence.text)
    tokens = tuple(word if word[0] == "`" else word.lower() for word in words)
    fixed = frozenset(
        token
        for place, (word, token) in enumerate(zip(words, tokens, strict=True))
        if not word.isalpha() or token in _CONTRAST or (place and not word.islower())
    )
    terms = tuple(_ENDING.sub("", token) for token in tokens if token not in _SMALL)
    return _Said(sentence, block, block_number, tokens, terms, fixed)


def _likeness(first: _Said, second: _Said, blocks: Sequence[Block], counts: Counter[str]) -> float:
    """From 0, for no repeat or one made on purpose, to 1 for a verbatim copy."""
    distance = second.block_number - first.block_number
    if distance > _REACH_BLOCKS or len(second.tokens) < 3:
        return 0.0
    verbatim = first.tokens == second.tokens
    if verbatim and distance == 0:
        return 1.0
    if not (verbatim or _is_reworded(first, second)):
        return 0.0
    between = blocks[first.block_number : second.block_number]
    adjoining = distance == 1 and not first.block.followed_by
    if first.block.item != second.block.item or first.block.kind != second.block.kind:
        whole = [s.text for s in first.block.sentences] == [s.text for s in second.block.sentences]
        siblings = first.block.opens_item and second.block.opens_item
        return float(whole and siblings and adjoining and len(second.tokens) >= 6)
    if verbatim and adjoining and first.sentence is first.block.sentences[-1]:
        return float(len(second.tokens) >= 4 and has_stop(second.sentence.text))
    boilerplate = counts[second.sentence.text] > 1 + verbatim
    # Each example of a series has its own lead-in and its own remarks.
    in_series = any(b.followed_by for b in between) and (second.leads_in or distance > 1)
    if boilerplate or in_series or len(second.tokens) < 8 or not has_stop(first.sentence.text):
        return 0.0
    if distance > 1 and len(second.block.sentences) > 1 and not _same_block(first, second):
        return 0.0
    return 1.0 if verbatim else _overlap(first, second)


def _same_block(first: _Said, second: _Said) -> bool:
    return first.block.sentences[0].text == second.block.sentences[0].text


def _overlap(first: _Said, second: _Said) -> float:
    a, b = set(first.terms), set(second.terms)
    return 2 * len(a & b) / (len(a) + len(b) + 0.5)


def _is_reworded(first: _Said, second: _Said) -> bool:
    if not 5 <= min(len(first.terms), len(second.terms)) <= 100 or first.fixed != second.fixed:
        return False
    if _overlap(first, second) < _REWORDED:
        return False
    # One term in the place of another, all else alike, is a parallel statement.
    edits = SequenceMatcher(None, first.terms, second.terms, autojunk=False).get_opcodes()
    changes = {edit[0] for edit in edits} - {"equal"}
    swapped = bool(changes) and sorted(first.terms) == sorted(second.terms) and len(edits) > 4
    return changes != {"replace"} and not swapped
