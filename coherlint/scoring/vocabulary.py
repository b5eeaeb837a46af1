"""How strange each sentence's words are to its page.

The network sees one passage. A sentence from elsewhere also stands out against the whole page,
whose terms it does not share, and that costs nothing to count.
"""

from collections import Counter
from collections.abc import Sequence

from coherlint.reading.words import topic_terms

# Log odds, from a logistic regression beside the network's output on held-out projects.
_NEAR, _AROUND, _NOWHERE_ELSE, _TYPICAL = -2.6, -1.2, 0.6, 1.3
_NEAR_REACH, _AROUND_REACH = 2, 12


def strangeness(sections: Sequence[tuple[str, Sequence[str]]]) -> list[list[float]]:
    """For sections given as headings and sentences, each sentence's shift toward `off-topic`."""
    terms = [topic_terms(text) for _, texts in sections for text in texts]
    counts = Counter(term for sentence in terms for term in sentence)

    def shift(at: int, heading: frozenset[str]) -> float:
        def shared(reach: int) -> int:
            others = [heading, *terms[max(0, at - reach) : at], *terms[at + 1 : at + 1 + reach]]
            return len(frozenset().union(*(own & other for other in others)))

        own = terms[at]
        novel = sum(counts[term] == 1 for term in own - heading)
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
