"""Candidates on a sentence that repeats or contradicts an earlier one."""

import math
from collections.abc import Iterator
from dataclasses import replace

from coherlint.analysis.signals import Signals
from coherlint.models.adapters.base import sigmoid
from coherlint.rules.candidate import PLACE, Candidate
from coherlint.rules.page import Page


def with_partners(
    page: Page, signals: Signals, threshold: float, fault: str, message: str
) -> Iterator[Candidate]:
    """The score joins two opinions: on the sentence in its passage, and on the pair alone."""
    for at, score in signals.blamed_for(fault, threshold):
        if (partner := signals.partners.get(at)) is None:
            continue
        log_odds = math.log(1 / max(score, 1e-9) - 1)
        stop = page.with_neighbours(range(at, at + 1)).stop
        yield replace(
            page.candidate(
                at, message.format(place="before it" if partner.sentence == at - 1 else PLACE)
            ),
            score=sigmoid(-min(log_odds, (log_odds + partner.log_odds) / 2)),
            related=page.span(range(partner.sentence, partner.sentence + 1)),
            window=page.span(range(partner.sentence, stop)),
        )
