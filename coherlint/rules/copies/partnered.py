"""Candidates on a sentence that repeats or contradicts an earlier one."""

from collections.abc import Iterator
from dataclasses import replace

from coherlint.analysis.signals import Signals
from coherlint.rules.candidate import PLACE, Candidate
from coherlint.rules.page import Page


def with_partners(
    page: Page, signals: Signals, threshold: float, fault: str, message: str
) -> Iterator[tuple[Candidate, range]]:
    """Each comes with the earlier sentence."""
    for at, (score, earlier) in sorted(signals.partners.get(fault, {}).items()):
        if score >= threshold:
            continue
        own, other = range(at, at + 1), range(earlier, earlier + 1)
        around = page.with_neighbours(own)
        if page.sentences[earlier].section is page.sentences[at].section:
            around = range(earlier, around.stop)
        said = message.format(place="before it" if earlier == at - 1 else PLACE)
        found = page.candidate(at, said, score)
        yield replace(found, related=page.span(other), window=page.span(around)), other
