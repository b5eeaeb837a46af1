"""Tell the faults that a page already had from those that an edit brought."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property

from coherlint.rule_groups import WORDING_RULES
from coherlint.rules.candidate import Candidate
from coherlint.rules.page import Page, PageSentence


class OldFaults:
    def __init__(self, page: Page, candidates: Iterable[Candidate]) -> None:
        """`candidates` are what the exact checks find in the page as it was before the edit."""
        self._page = page
        self._left = Counter(_fault(c, page) for c in candidates if not c.exemption)

    def take(self, candidate: Candidate, page: Page) -> bool:
        """Whether the old page had this fault of the new one. Each old fault answers for one."""
        fault = _fault(candidate, page)
        self._left[fault] -= 1
        return self._left[fault] >= 0 or self._has_wording(candidate, page)

    def _has_wording(self, candidate: Candidate, page: Page) -> bool:
        """A missing stop is old even if it shows only now that other paragraphs have theirs."""
        if candidate.rule not in WORDING_RULES or not candidate.sentences:
            return False
        return all(_setting(page.sentences[at]) in self._settings for at in candidate.sentences)

    @cached_property
    def _settings(self) -> set[tuple[object, ...]]:
        return {*map(_setting, self._page.sentences)}


def _fault(candidate: Candidate, page: Page) -> tuple[str, ...]:
    """What stays the same about a fault while the page is edited elsewhere."""
    words = page.source(candidate.focus).split() if candidate.focus else ()
    return candidate.rule, candidate.text, *words


def _setting(s: PageSentence) -> tuple[object, ...]:
    """A sentence, with what decides whether it may start and end as it does."""
    neighbours = (other and other.text for other in (s.before, s.after))
    code_before = s.before and s.before.block.followed_by
    place = s.block.kind, s.opens_block, s.closes_block, code_before, s.block.followed_by
    return s.text, *neighbours, *place
