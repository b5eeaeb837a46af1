"""Look for an order of sentences that mends an out-of-order finding."""

import math
from collections.abc import Mapping, Sequence
from itertools import permutations

from coherlint.document.antecedents import points_ahead
from coherlint.models.adapters.base import Reading, Request, SectionText
from coherlint.models.classes import CLASSES
from coherlint.models.passages import passage_around

Order = tuple[int, ...]
_MOST_SENTENCES = 3
"""Of four, the model's best order is the original one time in three, and is never far ahead."""
_LEAST_LEAD = 1.1
"""In log odds. On the held-out training projects, a lead of 0.8 is right only 3 times in 4."""
_FAULTS = len(CLASSES) - 1


def reordered_passage(section: SectionText, span: range, order: Sequence[int]) -> Request:
    passage, first = passage_around(section.heading, section.sentences, span)
    units = list(passage.units)
    for place, moved in enumerate(order, first):
        units[place] = units[place]._replace(text=section.sentences[moved].text)
    return tuple(passage._replace(units=tuple(units)).lines)


def orders_to_try(section: SectionText, span: range) -> list[Order]:
    """The model seldom tells the second sentence from the third, so their own words count too."""
    orders = permutations(span) if len(span) <= _MOST_SENTENCES else ()
    return [o for o in orders if not points_ahead([section.sentences[at].text for at in o])]


def trusted_order(readings: Mapping[Order, Sequence[Reading]]) -> Order:
    """Given the readings of some orders, the one that is sound and far likelier than the others."""
    likelihoods = {order: _log_likelihood(some) for order, some in readings.items()}
    best, *others = sorted(likelihoods, key=likelihoods.__getitem__, reverse=True)
    is_sound = all(_log_chance(reading[:_FAULTS]) > math.log(0.5) for reading in readings[best])
    is_clear = all(likelihoods[best] - likelihoods[other] > _LEAST_LEAD for other in others)
    return best if is_sound and is_clear and best != tuple(sorted(best)) else ()


def _log_likelihood(readings: Sequence[Reading]) -> float:
    """That every sentence is sound, and that every join holds."""
    last = readings[-1]
    joins = [*((r.skips, r.goes_back) for r in readings), (last.next_skips, last.next_goes_back)]
    return sum(map(_log_chance, [*joins, *(reading[:_FAULTS] for reading in readings)]))


def _log_chance(log_odds: Sequence[float]) -> float:
    """Of the outcome that these odds are against."""
    return -math.log1p(sum(math.exp(min(odds, 50)) for odds in log_odds))
