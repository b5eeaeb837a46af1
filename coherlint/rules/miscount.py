"""The `miscount` rule."""

from bisect import bisect_left
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from coherlint.document import ItemList, Span
from coherlint.regex import regex
from coherlint.rules.candidate import PLACE, Candidate
from coherlint.rules.page import Hit, Page, PageSentence
from coherlint.rules.rule import Check, Rule
from coherlint.rules.series import counted_parts
from coherlint.rules.series.counts import announces, counts, miscounted, stated

_CONDITION = regex(
    r"(?m)^[ \t]*+(?:(?:ifn?def|ifeval|include)::|\.\. (?:only|ifconfig)::"
    r"|\{[%{][<%\s-]*+(?:if|unless)\b)"
)
_MOST_PARTS = 20
_Wording = tuple[int, str]


class _Claim(NamedTuple):
    hit: Hit
    stated: int
    lists: list[ItemList]
    """The list, and those after it that may go on with it."""
    announces: bool
    """Whether its wording ties it to the list. If not, only an edit can show that it counts it."""

    @property
    def fits(self) -> bool:
        return self.stated in accumulate(len(part.items) for part in self.lists)

    @property
    def counted(self) -> int:
        """A numbered list goes on where the next part has the next number."""
        total = len(self.lists[0].items)
        for part in self.lists[1:]:
            total += len(part.items) * (part.first_number == total + 1)
        return total

    @property
    def wording(self) -> _Wording:
        return self.stated, self.hit.match["noun"]


def _miscounts(page: Page, previous: Page | None) -> Iterator[Candidate]:
    wrong = [(own, *each) for own, some in page.by_section(_misfits) for each in some]
    sections = previous.by_section(_fitting) if wrong and previous else ()
    fitted = {wording for _, some in sections for wording in some}
    for own, candidate, wording in wrong:
        is_loose = wording and wording not in fitted
        yield candidate.moved(own.start, own.first).exempt(
            "the number may count something else", is_loose
        )


def _fitting(page: Page) -> list[_Wording]:
    return [claim.wording for claim in _claims(page) if claim.fits]


def _misfits(page: Page) -> list[tuple[Candidate, _Wording | None]]:
    """With the wording of a count that only an edit can tie to its list."""
    found = []
    for claim in (claim for claim in _claims(page) if not claim.fits):
        hit, count, items = claim.hit, claim.counted, claim.lists[0]
        place = Span(items.start, items.start + len(page.source(items.items[0]).partition("\n")[0]))
        candidate = miscounted(page, hit, count, f"the list {PLACE} has {count}", place)
        if _CONDITION.search(page.document.source.text, hit.span().end, items.end):
            candidate = candidate.exempt("a condition decides which items show")
        elif f" {claim.stated}) " in page.source(items.items[-1]):
            candidate = candidate.exempt("the last item runs on in the one before")
        elif claim.announces:
            candidate = candidate.reaching(_end(page, items))
        found.append((candidate, None if claim.announces else claim.wording))
    return found


def _claims(page: Page) -> Iterator[_Claim]:
    lists = page.document.lists
    hits = list(counts(page)) if lists else []
    starts, by_end = [x.start for x in lists], sorted(lists, key=lambda x: (x.end, -x.start))
    for hit in hits:
        s = hit.sentence
        at = bisect_left(starts, s.block.end)
        if (
            s.block.followed_by == "list"
            and at < len(lists)
            and page.document.is_blank(s.block.end, starts[at])
        ):
            parts = _parts(page, at, s)
            if parts[0].end <= s.section.end:
                yield _Claim(hit, stated(hit), parts, announces(hit))
                continue
        before = bisect_left(by_end, s.block.start + 1, key=lambda x: x.end)
        if (
            before
            and not page.source(
                Span(by_end[before - 1].end, min(s.block.start, by_end[before - 1].end + 50))
            ).strip()
        ):
            yield _Claim(hit, stated(hit), [by_end[before - 1]], False)


def _parts(page: Page, first: int, s: PageSentence) -> list[ItemList]:
    """Code or a paragraph that is not indented cuts a list in parts."""
    lists = page.document.lists
    parts = [lists[first]]
    for part in lists[first + 1 : first + _MOST_PARTS]:
        if parts[-1].end <= part.start < s.section.end:
            parts.append(part)
    return parts


def _end(page: Page, items: ItemList) -> int:
    return items.start + len(page.source(Span(items.start, items.end)).rstrip())


RULE = Rule(
    name="miscount",
    message="The list has another number of items.",
    advice="Correct the count, or the list. A lead-in with no count cannot go stale.",
    what="A stated count that its list, table, series or subsections do not have.",
    exactly="A stated count that its list, table, series or subsections do not have",
    why="Readers cannot tell whether the count or the list is wrong, and look for a missing item.",
    example="There are three formats:\n\n- text\n- JSON",
    fixed="There are two formats:\n\n- text\n- JSON",
    checks=(Check(_miscounts), *counted_parts.CHECKS),
    related="What it counts",
)
