"""The `miscount` rule."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate
from typing import NamedTuple

from coherlint.document import ItemList, Span
from coherlint.results import Fix
from coherlint.rules.candidate import Candidate
from coherlint.rules.page import Hit, Page, PageSentence
from coherlint.rules.rule import Check, Rule
from coherlint.rules.word_edits import quoted, replaced

_NUMBERS = "two three four five six seven eight nine ten eleven twelve".split()
_NUMBER = "|".join(f"[{name[0]}{name[0].upper()}]{name[1:]}" for name in _NUMBERS) + r"|[2-9]|1\d"
_COUNT = re.compile(
    rf"(?<![^\s(])(?P<number>{_NUMBER}) (?:(?!(?:of|or|and|to|in|is|are|for|with|the|more"
    rf"|that)\b)[\w-]+ ){{0,2}}?"
    r"(?P<noun>[a-zA-Z]{2,}(?<![sui])s|criteria|people|children)\b(?<!\bhas)(?<!\bwas)(?<!\bits)(?<!\bdoes)"
)
_UNIT = re.compile(
    r"(?:milli|micro|nano)?seconds|minutes|hours|days|weeks|months|years|times|\w*bytes|bits|digits"
    r"|characters|pixels|spaces|dollars|attempts|retries|follows"
)
_NOT_A_COUNT = re.compile(
    r"(?i)(?:at (?:least|most)|up to|than|about|around|roughly|over|every|first|last|top"
    r"|next|other|any|or|to"
    r"|between|within|after|per|version|step|level|phase|stage|part|chapter|tier|table"
    r"|figure|of the last|\d,?) $"
)
_ANNOUNCES = re.compile(
    r"(?i)(?:^|\b(?:are|are the|following|these|ha(?:s|ve)|takes?|of|in|into|with"
    r"|supports?|provides?|offers?"
    r"|includes?|contains?|holds?|requires?|needs?|involves?|defines?|uses?|does|do|runs?"
    r"|accepts?|ships?|has just)"
    r"(?: (?:only|just|now|currently|basically|mainly|also|exactly))? )$"
)
_CONDITION = re.compile(
    r"(?m)^[ \t]*+(?:(?:ifn?def|ifeval|include)::|\.\. (?:only|ifconfig)::"
    r"|\{[%{][<%\s-]*+(?:if|unless)\b)"
)
_MOST_PARTS = 20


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
    def wording(self) -> tuple[int, str]:
        return self.stated, self.hit.match["noun"]


def _miscounts(page: Page, previous: Page | None) -> Iterator[Candidate]:
    wrong = [claim for claim in _claims(page) if not claim.fits]
    fitted = {c.wording for c in _claims(previous) if c.fits} if wrong and previous else set()
    for claim in wrong:
        hit, count = claim.hit, claim.counted
        candidate = page.at_words(
            hit.span(), f"This says {quoted(hit.match[0])}, but the list has {count}."
        )
        if _CONDITION.search(page.document.source.text, hit.span().end, claim.lists[0].end):
            candidate = candidate.exempt("a condition decides which items show")
        elif claim.announces:
            window = Span(candidate.window.start, _end(page, claim.lists[0]))
            candidate = replace(candidate, window=window)
        elif claim.wording not in fitted:
            candidate = candidate.exempt("the number may count something else")
        if 1 < count < len(_NUMBERS) + 2:
            right = str(count) if hit.match["number"].isdigit() else _NUMBERS[count - 2]
            edit = replaced(hit.words("number")[0], right)
            candidate = replace(candidate, fix=Fix(f'Write "{right}"', (edit,)))
        yield candidate


def _claims(page: Page) -> Iterator[_Claim]:
    lists = page.document.lists
    hits = list(page.search(_COUNT)) if lists else []
    starts, by_end = [x.start for x in lists], sorted(lists, key=lambda x: (x.end, -x.start))
    for hit in hits:
        s, number = hit.sentence, hit.match["number"].lower()
        if _UNIT.fullmatch(hit.match["noun"]) or _NOT_A_COUNT.search(hit.before[-20:]):
            continue
        if number.isdigit() and re.search(r" [A-Z][\w.]* $|^(?!The|All)[A-Z]\w* $", hit.before):
            continue  # a version, as in Python 3
        stated = int(number) if number.isdigit() else _NUMBERS.index(number) + 2
        at = bisect_left(starts, s.block.end)
        if (
            s.block.followed_by == "list"
            and at < len(lists)
            and page.document.is_blank(s.block.end, starts[at])
        ):
            parts = _parts(page, at, s)
            if parts[0].end <= s.section.end:
                yield _Claim(hit, stated, parts, _announces(hit))
                continue
        before = bisect_left(by_end, s.block.start + 1, key=lambda x: x.end)
        if (
            before
            and not page.source(
                Span(by_end[before - 1].end, min(s.block.start, by_end[before - 1].end + 50))
            ).strip()
        ):
            yield _Claim(hit, stated, [by_end[before - 1]], False)


def _parts(page: Page, first: int, s: PageSentence) -> list[ItemList]:
    """Code or a paragraph that is not indented cuts a list in parts."""
    lists = page.document.lists
    parts = [lists[first]]
    for part in lists[first + 1 : first + _MOST_PARTS]:
        if parts[-1].end <= part.start < s.section.end:
            parts.append(part)
    return parts


def _announces(hit: Hit) -> bool:
    s = hit.sentence
    is_only_count = len(_COUNT.findall(s.prose[:1000])) == 1 and not re.search(
        r"\b(?:one|an?other|plus)\b", hit.after
    )
    leads_in = (
        s.closes_block and s.text.endswith(":") and len(hit.after) < 70 and "," not in hit.after
    )
    is_example = re.search(
        r"(?i)example|such as|including|e\.g\.|\bbetween\b|assuming|\([^()]*\d", s.text
    )
    counts_another = re.search(r"\b(?:following|these|steps|some|several)\b", hit.after)
    return bool(
        is_only_count
        and leads_in
        and not (is_example or counts_another)
        and _ANNOUNCES.search(hit.before)
    )


def _end(page: Page, items: ItemList) -> int:
    return items.start + len(page.source(Span(items.start, items.end)).rstrip())


RULE = Rule(
    name="miscount",
    message="The list has another number of items.",
    advice="Correct the count, or the list. A lead-in with no count cannot go stale.",
    what="A stated count that its list does not have.",
    exactly="A stated count that its list does not have",
    why="Readers cannot tell whether the count or the list is wrong, and look for a missing item.",
    example="There are three formats:\n\n- text\n- JSON",
    fixed="There are two formats:\n\n- text\n- JSON",
    checks=(Check(_miscounts),),
)
