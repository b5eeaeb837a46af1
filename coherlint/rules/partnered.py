"""Candidates on a sentence that repeats or contradicts an earlier one."""

import math
from collections.abc import Iterator

from coherlint.models.adapters.base import sigmoid
from coherlint.rules.page import Candidate, Page
from coherlint.rules.word_edits import place_of


def with_partners(page: Page, fault: str, message: str) -> Iterator[Candidate]:
    """The score joins two opinions: on the sentence in its passage, and on the pair alone."""
    for candidate in page.classified_as(fault):
        if (partner := page.scores.partners.get(at := candidate.sentences[0])) is None:
            continue
        log_odds = math.log(1 / max(candidate.score, 1e-9) - 1)
        candidate.score = sigmoid(-min(log_odds, (log_odds + partner.log_odds) / 2))
        candidate.related = page.span(range(partner.sentence, partner.sentence + 1))
        stop = page.with_neighbours(range(at, at + 1)).stop
        candidate.window = page.span(range(partner.sentence, stop))
        source, start = page.document.source, candidate.related.start
        place = place_of(source.position(start).line, source.cell_number(start))
        is_next = partner.sentence == at - 1
        candidate.message = message.format(place="before it" if is_next else place)
        yield candidate
