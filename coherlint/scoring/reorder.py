"""Look for an order of sentences that mends an out-of-order finding."""

from collections.abc import Sequence
from itertools import permutations

from coherlint.scoring.kinds import PassageKind, Verdict
from coherlint.scoring.passages import Unit, passage_around
from coherlint.scoring.scorer import Scorer

_MENDED = 0.6
"""Every sentence must score this well in the new order."""


def better_order(
    heading: str, units: Sequence[Unit], verdicts: Sequence[Verdict], span: range, scorer: Scorer
) -> tuple[int, ...]:
    """The sentences of `span` in their best order, or nothing when no order is sound."""
    orders = _orders(units, verdicts, span)
    passage, first = passage_around(heading, units, span)
    requests = []
    for order in orders:
        shuffled = list(passage.units)
        for place, moved in enumerate(order, first):
            shuffled[place] = shuffled[place]._replace(text=units[moved].text)
        requests.append(tuple(passage._replace(units=tuple(shuffled)).lines))
    rows = [PassageKind.rows(output)[first : first + len(span)] for output in scorer.run(requests)]
    weakest = [min(PassageKind.verdict(logits).score for logits in passage) for passage in rows]
    score, order = max(zip(weakest, orders, strict=True), default=(0.0, ()))
    return order if score >= _MENDED else ()


def _orders(
    units: Sequence[Unit], verdicts: Sequence[Verdict], span: range
) -> list[tuple[int, ...]]:
    """Every order of up to three sentences; of more, every move of the two most suspect."""
    orders = set(permutations(span)) if len(span) <= 3 else set()
    for moved in sorted(span, key=lambda at: verdicts[at].score)[:2]:
        rest = [at for at in span if at != moved]
        orders |= {(*rest[:place], moved, *rest[place:]) for place in range(len(span))}
    # A lead-in to code, or a sentence with no stop, would run into whatever came after it.
    pinned = not units[span[-1]].text.rstrip("\"')”’").endswith((".", "!", "?"))
    return sorted(o for o in orders - {tuple(span)} if not pinned or o[-1] == span[-1])
