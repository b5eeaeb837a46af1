"""Tell which candidates are about a word or a phrase that the project accepts."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import takewhile

from coherlint.analysis.signals import Signals
from coherlint.document import Span, Word
from coherlint.document.prose import LONGEST_CODE, Prose
from coherlint.rules.candidate import Candidate
from coherlint.rules.exemptions import has_stop
from coherlint.rules.page import LONGEST_SENTENCE, Page
from coherlint.selection import WORD_RULES, Outcome
from coherlint.vocabulary import Vocabulary, vocabulary, words_of

_ABOUT_SENTENCES = frozenset(
    {"contradiction", "duplicate", "empty-section", "off-topic", "repeated", "weak-flow"}
)
"""Where one of these points at words, they only show the place."""
_NOT_OFFERED = _ABOUT_SENTENCES | {"connective", "out-of-order", "unbalanced"}
"""To accept "However" or a bracket would be to turn the rule off."""
_CONFLICT_MARKERS = "<<<<<<<", ">>>>>>>"
_FEWEST_WORDS = 3
"""A shorter phrase is a name, even where it makes up a whole sentence or item."""
_SENTENCES = 1024
_REACH = 200
"""How much of its line is read on each side of a fault in a heading or a table."""


@dataclass(frozen=True)
class _Passage:
    """The words around a fault."""

    words: list[str]
    spans: list[Span]
    """Each word's. The words of a piece of code share one."""

    def within(self, place: Span) -> list[int]:
        return [
            at for at, s in enumerate(self.spans) if s.start < place.end and place.start < s.end
        ]

    def without_marks(self, some: list[int]) -> list[int]:
        return [at for at in some if any(map(str.isalnum, self.words[at]))]


def mark_accepted(
    candidates: Iterable[Candidate], page: Page, signals: Signals, accepted: Vocabulary
) -> list[Candidate]:
    """The mark is an exemption, so that it holds under any thresholds."""
    return [
        c.exempt(Outcome.ACCEPTED.value, not c.exemption and _is_about(c, page, signals, accepted))
        for c in candidates
    ]


def phrase_to_accept(page: Page, rule: str, span: Span, focus: Span) -> str | None:
    """What to accept so that a finding goes. None if no phrase can do that."""
    passage = _passage(page, focus)
    if rule in _NOT_OFFERED or not (at_fault := passage.within(focus)):
        return None
    text = " ".join(page.source(span).split())
    sentence = page.sentence_at(span.start)
    candidate = Candidate(span, sentence.text if sentence else text, span, focus=focus, rule=rule)
    for run in _runs_to_accept(passage, at_fault, rule, page):
        phrase = _written(passage, run, page)
        if _is_about(candidate, page, Signals(), vocabulary([phrase])):
            return phrase
    return None


def _is_about(candidate: Candidate, page: Page, signals: Signals, accepted: Vocabulary) -> bool:
    rule, focus, follows_gap = candidate.rule, candidate.focus, False
    is_conflict = page.document.source.text.startswith(_CONFLICT_MARKERS, candidate.span.start)
    if rule == "dead-reference" or is_conflict:
        return False  # it is broken whatever its words
    if len(candidate.sentences) == 1 and _is_one_phrase(candidate.text, accepted):
        return True
    is_doubt = rule in WORD_RULES and not candidate.exact and len(candidate.sentences) == 1
    if is_doubt and (slip := (signals.slips or {}).get(candidate.sentences[0])):
        # Where the model doubts a whole sentence, its likeliest slip tells which words it means.
        words = slip.words_in(page.sentences[candidate.sentences[0]].sentence)
        focus = focus or Span(words[0].start, words[-1].end)
        follows_gap = slip.action == "insert"
    if not focus or rule in _ABOUT_SENTENCES:
        return False
    # With its stop, a sentence that ends on "group by" is whole. Without it, it may still be cut.
    if rule == "truncated" and not has_stop(candidate.text):
        return False
    s = page.sentence_at(focus.start)
    if s and focus.end <= s.sentence.end and not _may_hold_a_phrase(s.text, accepted):
        return False
    passage = _passage(page, focus)
    if not (at_fault := passage.within(focus)):
        return False
    places = accepted.places(passage.words, in_exact_case=rule == "terminology")
    if rule in WORD_RULES or rule == "truncated":
        return any(p.start <= at_fault[-1] and at_fault[0] < p.stop + follows_gap for p in places)
    counted = _counted(passage, at_fault, rule)
    fewest = len(counted) if rule in ("terminology", "unbalanced") else len(counted) // 2 + 1
    return any(sum(at in place for at in counted) >= fewest for place in places)


@lru_cache(_SENTENCES)
def _may_hold_a_phrase(sentence: str, accepted: Vocabulary) -> bool:
    """It saves finding the places of the words, which an editor would need on every key."""
    has_long_code = any(len(code) >= LONGEST_CODE for code in sentence.split("`")[1::2])
    return (
        has_long_code
        or len(sentence) > LONGEST_SENTENCE
        or any(accepted.places(words_of(sentence)))
    )


@lru_cache(_SENTENCES)
def _is_one_phrase(sentence: str, accepted: Vocabulary) -> bool:
    if sentence.count(" ") < _FEWEST_WORDS - 1 or len(sentence) > LONGEST_SENTENCE:
        return False
    words = words_of(sentence)
    spoken = _Passage(words, []).without_marks([*range(len(words))])
    return len(spoken) >= _FEWEST_WORDS and any(
        spoken[0] in place and spoken[-1] in place for place in accepted.places(words, True)
    )


def _counted(passage: _Passage, at_fault: list[int], rule: str) -> list[int]:
    """The words that make the fault: "TODO" in "[TODO: say why]", or a bracket that is alone."""
    spoken = passage.without_marks(at_fault)
    if rule == "unbalanced" or not spoken:
        return at_fault
    if rule == "leftover":
        label = takewhile(lambda at: at < spoken[0] or passage.words[at] not in ":(", at_fault)
        return passage.without_marks([*label])
    return spoken


def _passage(page: Page, focus: Span) -> _Passage:
    """The sentences that the words at fault stand in, or else their line."""
    ends = dict.fromkeys(filter(None, map(page.sentence_at, (focus.start, focus.end - 1))))
    if ends and all(len(s.text) < LONGEST_SENTENCE for s in ends):
        words = [word for s in ends for word in s.sentence.words]
    else:
        words = _words_of_line(page.document.source.text, focus)
    parts = [
        (part, Span(word.start, word.end))
        for word in words
        for part in words_of(_in_full(word, page))
    ]
    # Marks that open a sentence or a heading are left out, so that its first word comes first.
    first = next((at for at, (part, s) in enumerate(parts) if part.isalnum() or len(part) > 1), 0)
    first = first if parts and parts[first][1].start <= focus.start else 0
    return _Passage([part for part, _ in parts[first:]], [place for _, place in parts[first:]])


def _in_full(word: Word, page: Page) -> str:
    is_cut = word.kind == "code" and len(word.text) >= LONGEST_CODE + len("``")
    return page.source(Span(word.start, word.end))[:_REACH] if is_cut else word.text


def _words_of_line(text: str, focus: Span) -> list[Word]:
    low, high = max(0, focus.start - _REACH), min(focus.end, focus.start + _REACH) + _REACH
    start = max(low, text.rfind("\n", low, focus.start) + 1)
    line = text[start:high].partition("\n")[0].replace("*", " ").replace("`", " ")
    prose = Prose()
    prose.add_text(line, start, start + len(line))
    return [word for sentence in prose.sentences() for word in sentence.words]


def _runs_to_accept(
    passage: _Passage, at_fault: list[int], rule: str, page: Page
) -> Iterator[range]:
    """The best first. An everyday word comes with a neighbour, or it would hide too much."""
    is_code = page.document.is_code(passage.spans[at_fault[0]].start)
    spoken = at_fault if is_code else passage.without_marks(_counted(passage, at_fault, rule))
    first, last = (spoken or at_fault)[0], (spoken or at_fault)[-1]
    word = passage.words[first].replace("'", "")
    is_everyday = word.isalpha() and (word.islower() or (first == 0 and word.istitle()))
    is_too_common = first == last and (not spoken or (is_everyday and not is_code))
    if is_too_common and rule in (*WORD_RULES, "truncated"):
        others = [at for at in (first - 1, first + 1) if 0 <= at < len(passage.words)]
        for other in passage.without_marks(others):
            yield range(min(first, other), max(first, other) + 1)
    elif spoken:
        yield range(first, last + 1)


def _written(passage: _Passage, run: range, page: Page) -> str:
    """Without markup, and with a space only where the words need one."""
    phrase = passage.words[run[0]]
    for at in run[1:]:
        before, own, word = passage.spans[at - 1], passage.spans[at], passage.words[at]
        between = page.source(own if own == before else Span(before.end, own.start))
        is_joined = (
            passage.words[at - 1] + word in between
            if own == before
            else not any(map(str.isspace, between))
        )
        phrase += word if is_joined else f" {word}"
    return phrase
