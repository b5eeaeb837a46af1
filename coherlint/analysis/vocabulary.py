"""How strange each sentence's words are to its page.

The network sees one passage. A sentence from elsewhere also stands out against the whole page,
whose terms it does not share, and that costs nothing to count.
"""

from collections import Counter
from collections.abc import Sequence

from coherlint.document import Section
from coherlint.document.terms import topic_terms
from coherlint.models.passages import MarkedSentence, paragraphs

# Log odds, from a logistic regression beside the network's output on held-out projects.
_NEAR, _AROUND, _NOWHERE_ELSE, _TYPICAL = -2.6, -1.2, 0.6, 1.3
_NEW_TOPIC = -1.5
"""For the sentence that opens a longer paragraph, where a writer changes the subject."""
NEAR, AROUND = 2, 12
"""In sentences."""

Terms = frozenset[str]


def page_bias(
    sections: Sequence[Section], units: Sequence[Sequence[MarkedSentence]]
) -> list[float]:
    """For each English sentence of the sections, its shift toward `off-topic`."""
    shown = [code for section in sections for code in code_after(section)]
    return units_bias([*zip(map(heading_path, sections), units, strict=True)], shown)


def heading_path(section: Section) -> str:
    return " ".join(heading.text[:300] for heading in section.headings)


def code_after(section: Section) -> list[str]:
    """For each English sentence. Prose often speaks of nothing else."""
    return [
        code
        for block in section.english_blocks
        for code in [*[""] * (len(block.sentences) - 1), block.following_code]
    ]


def units_bias(
    sections: Sequence[tuple[str, Sequence[MarkedSentence]]], shown: Sequence[str] = ()
) -> list[float]:
    """For sections given as headings and sentences, with the code after each sentence."""
    terms = [topic_terms(unit.text) for _, units in sections for unit in units]
    counts = Counter(term for sentence in terms for term in sentence)
    code = [topic_terms(text) for text in shown or [""] * len(terms)]
    novel = {term for term, count in counts.items() if count == 1}.difference(*code)
    shifts: list[float] = []
    for headings, units in sections:
        run, heading = range(len(shifts), len(shifts) + len(units)), topic_terms(headings)
        novelty = (novelty_shift(len(novel & terms[at] - heading), terms[at]) for at in run)
        parts = shared_shifts(terms, code, run, heading), novelty, opening_shifts(units)
        shifts += map(sum, zip(*parts, strict=True))
    return shifts


def shared_shifts(
    terms: Sequence[Terms], code: Sequence[Terms], run: range, heading: Terms
) -> list[float]:
    """For the terms that each sentence of a run shares with those around it."""

    def shift(at: int) -> float:
        def shared(reach: int) -> int:
            # Seen from a sentence, each other one comes with the code on its nearer side.
            start = max(0, at - reach)
            others = heading, *terms[start:at], *terms[at + 1 : at + reach + 1]
            shown = code[start : max(at + 1, min(at + reach, len(code) - 1))]
            return len(own) - len(own.difference(*others, *shown))

        own = terms[at]
        total = _NEAR * shared(NEAR) + _AROUND * shared(AROUND)
        # A sentence with few terms has had no chance to share any.
        return total / (len(own) + 1) + _TYPICAL * min(1, len(own) / 4)

    return [*map(shift, run)]


def novelty_shift(novel: int, terms: Terms) -> float:
    """For so many of a sentence's terms that stand nowhere else on its page."""
    return _NOWHERE_ELSE * novel / (len(terms) + 1)


def opening_shifts(units: Sequence[MarkedSentence]) -> list[float]:
    return [_NEW_TOPIC * (at == r.start and len(r) > 1) for r in paragraphs(units) for at in r]
