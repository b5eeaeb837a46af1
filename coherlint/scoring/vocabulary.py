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
_NEAR_REACH, _AROUND_REACH = 2, 12


def page_bias(
    sections: Sequence[Section], units: Sequence[Sequence[MarkedSentence]]
) -> list[float]:
    """For each English sentence of the sections, its shift toward `off-topic`."""
    headings = [" ".join(heading.text[:300] for heading in s.headings) for s in sections]
    shown = [
        code
        for section in sections
        for block in section.english_blocks
        for code in [*[""] * (len(block.sentences) - 1), block.following_code]
    ]
    return units_bias([*zip(headings, units, strict=True)], shown)


def units_bias(
    sections: Sequence[tuple[str, Sequence[MarkedSentence]]], shown: Sequence[str] = ()
) -> list[float]:
    texts = [(headings, [unit.text for unit in units]) for headings, units in sections]
    return [
        shifts[at] + _NEW_TOPIC * (at == run.start and len(run) > 1)
        for shifts, (_, units) in zip(_shifts(texts, shown), sections, strict=True)
        for run in paragraphs(units)
        for at in run
    ]


def _shifts(
    sections: Sequence[tuple[str, Sequence[str]]], shown: Sequence[str]
) -> list[list[float]]:
    """The shifts for sections given as headings and sentences.

    `shown` has the code after each sentence of the page. Prose often speaks of nothing else.
    """
    terms = [topic_terms(text) for _, texts in sections for text in texts]
    counts = Counter(term for sentence in terms for term in sentence)
    code = [topic_terms(text) for text in shown or [""] * len(terms)]
    in_code = frozenset().union(*code)
    # Seen from a sentence, each other one comes with the code on its nearer side.
    earlier = [own | after for own, after in zip(terms, code, strict=True)]
    later = [own | before for own, before in zip(terms[1:], code, strict=False)]

    def shift(at: int, heading: frozenset[str]) -> float:
        def shared(reach: int) -> int:
            others = [heading, *earlier[max(0, at - reach) : at], *later[at : at + reach]]
            return len(frozenset().union(*map(own.intersection, [*others, code[at]])))

        own = terms[at]
        novel = sum(counts[term] == 1 for term in own - heading - in_code)
        total = (
            _NEAR * shared(_NEAR_REACH) + _AROUND * shared(_AROUND_REACH) + _NOWHERE_ELSE * novel
        )
        # A sentence with few terms has had no chance to share any.
        return total / (len(own) + 1) + _TYPICAL * min(1, len(own) / 4)

    shifts, start = [], 0
    for headings, texts in sections:
        heading = topic_terms(headings)
        shifts.append([shift(at, heading) for at in range(start, start + len(texts))])
        start += len(texts)
    return shifts
