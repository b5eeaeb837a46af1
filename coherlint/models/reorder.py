"""Look for an order of sentences that mends an out-of-order finding."""

from collections.abc import Sequence
from itertools import permutations

from coherlint.models.adapters.base import Request, SectionText, Verdict
from coherlint.models.passages import MarkedSentence, passage_around


def reordered_passage(section: SectionText, span: range, order: Sequence[int]) -> Request:
    passage, first = passage_around(section.heading, section.sentences, span)
    units = list(passage.units)
    for place, moved in enumerate(order, first):
        units[place] = units[place]._replace(text=section.sentences[moved].text)
    return tuple(passage._replace(units=tuple(units)).lines)


def orders_to_try(
    units: Sequence[MarkedSentence], verdicts: Sequence[Verdict], span: range
) -> list[tuple[int, ...]]:
    """Every order of up to three sentences; of more, every move of the two most suspect."""
    orders = set(permutations(span)) if len(span) <= 3 else set()
    for moved in sorted(span, key=lambda at: verdicts[at].score)[:2]:
        rest = [at for at in span if at != moved]
        orders |= {(*rest[:place], moved, *rest[place:]) for place in range(len(span))}
    # A lead-in to code, or a sentence with no stop, would run into whatever came after it.
    pinned = not units[span[-1]].text.rstrip("\"')”’").endswith((".", "!", "?"))
    return sorted(o for o in orders - {tuple(span)} if not pinned or o[-1] == span[-1])
