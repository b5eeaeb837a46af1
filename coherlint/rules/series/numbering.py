"""Numbers of headings, steps, captions and list items that repeat, skip or run backwards."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import pairwise

from coherlint.document import Edit, Span
from coherlint.regex import regex
from coherlint.results import Fix
from coherlint.rules.candidate import PLACE, Candidate
from coherlint.rules.page import Page
from coherlint.rules.rule import Check, Scope
from coherlint.rules.series.numbered import Numbered, item_numbers, numbered
from coherlint.rules.word_edits import quoted

_VARIANT = regex(
    r"(?i)\b(?:alternat\w+|option(?:al)?|continued|cont|again|revis\w+|or|solution|answer)\b|^\("
)
_WIDEST_GAP = 3


def _runs(series: list[Numbered]) -> Iterator[list[Numbered]]:
    """A series may start again at 1."""
    starts = [at for at, (a, b) in enumerate(pairwise(series), 1) if b.number <= 1 < a.number]
    for start, stop in pairwise([0, *starts, len(series)]):
        yield series[start:stop]


def _faults(page: Page, series: list[Numbered], known: Collection[str] = ()) -> Iterator[Candidate]:
    """`known` has the names that stand anywhere on the page, and so are not skipped."""
    if all(b.number == a.number + 1 for a, b in pairwise(series)):
        return
    if (
        len(series) > 2
        and not series[0].label
        and all(b.number < a.number for a, b in pairwise(series))
    ):
        return  # a countdown, or releases with the newest first
    counts = Counter(each.number for each in series)
    is_complete = max(counts) - min(counts) + 1 == len(series) > 2
    for one, other in pairwise(series):
        is_swap = other.number < one.number and counts[one.number] == 1 == counts[other.number]
        if is_swap and (one.label == "Step" or is_complete):
            message = f"{quoted(one.name)} comes before {quoted(other.name)} {PLACE}."
            candidate = _between(page, one, other, message)
            yield replace(candidate, lowers_scores_of=frozenset(candidate.sentences))
            return
    for run in _runs(series):
        steps = [b.number - a.number for a, b in pairwise(run)]
        odd = [at for at, step in enumerate(steps) if step != 1]
        # One wrong number makes two odd steps. With more, the numbers mean something else.
        if odd and len(odd) <= 2 + len(steps) // 8 and (run[0].number <= 1 or run[0].label):
            found = (_fault(page, run, at + 1, known) for at in odd if at - 1 not in odd)
            yield from filter(None, found)


def _fault(page: Page, run: list[Numbered], at: int, known: Collection[str]) -> Candidate | None:
    before, this = run[at - 1], run[at]
    right = this._replace(number=before.number + 1)
    later = [each.number for each in run[at + 1 :]]
    is_lone = later[:1] == [right.number + 1]
    is_gap = 0 < this.number - right.number <= min(_WIDEST_GAP, len(run) // 3)
    if this.number == before.number:
        titles = {each.title.lower() for each in (before, this)}
        if len(titles) == 1 and this.title:
            return None  # the same thing is shown twice
        if this.number in later or any(map(_VARIANT.search, titles)):
            return None
        message = f"{quoted(this.name)} is also the number of the one {PLACE}."
    elif (is_lone or is_gap) and right.name not in known and right.number not in later:
        message = (
            f"{quoted(this.name)} follows {quoted(before.name)} {PLACE}, "
            f"and there is no {quoted(right.name)}."
        )
    else:
        return None
    candidate = _between(page, this, before, message)
    moved = [this] if is_lone else run[at:]
    if any(b.number != a.number + 1 for a, b in pairwise(moved)):
        return candidate
    edits = (
        Edit(each.span.end - len(str(each.number)), each.span.end, str(number))
        for number, each in enumerate(moved, right.number)
    )
    title = f'Write "{right.name}"' + ", and number the rest from there" * bool(moved[1:])
    return replace(candidate, fix=Fix(title, tuple(edits)))


def _between(page: Page, this: Numbered, other: Numbered, message: str) -> Candidate:
    """The window reaches the other number, since an edit there may have caused the fault."""
    candidate = page.at_words(this.span, message)
    window = Span(
        min(candidate.window.start, other.span.start), max(candidate.window.end, other.span.end)
    )
    return replace(candidate, related=other.span, window=window)


def _headings_and_steps(page: Page) -> Iterator[Candidate]:
    siblings = numbered(page).siblings
    elsewhere = {each.name for series in siblings for each in series if each.label or each.prefix}
    headings = {each.span for each in numbered(page).headings.values()}
    for series in siblings:
        for candidate in _faults(page, series, elsewhere):
            # Links to a heading may have its number.
            yield replace(candidate, fix=None) if candidate.focus in headings else candidate


def _subheadings(page: Page) -> Iterator[Candidate]:
    """The number of a subsection starts with that of its section."""
    numbers = numbered(page).headings
    reported = set()
    for section in page.document.sections if numbers else ():
        outer, this = ([None, None, *(numbers.get(h.start) for h in section.headings)])[-2:]
        if not (outer and this and this.prefix) or (outer.span, this.prefix) in reported:
            continue
        right = f"{outer.prefix}{outer.number}{this.prefix[-1]}"
        if right != this.prefix and right.count(right[-1]) == this.prefix.count(right[-1]):
            reported.add((outer.span, this.prefix))
            message = f"{quoted(this.name)} stands under {quoted(outer.name)} {PLACE}."
            yield replace(page.at_words(this.span, message), related=outer.span)


def _captions(page: Page) -> Iterator[Candidate]:
    series: dict[tuple[str, str], list[Numbered]] = defaultdict(list)
    for caption in numbered(page).captions:
        series[caption.label, caption.prefix].append(caption)
    for captions in series.values():
        # The prose cites a caption by its number.
        yield from (replace(candidate, fix=None) for candidate in _faults(page, captions))


def _items(page: Page) -> Iterator[Candidate]:
    """Code or a paragraph may cut a list in parts. A writer may give each item the number 1."""
    text = page.document.source.text
    series: list[list[Numbered]] = []
    by_indent: dict[int, list[Numbered]] = {}
    for items in page.document.lists:
        if items.first_number is not None and (numbers := item_numbers(page, items)):
            indent = items.start - text.rfind("\n", 0, items.start)
            if numbers[0].number <= 1 or indent not in by_indent:
                by_indent[indent] = []
                series.append(by_indent[indent])
            by_indent[indent] += numbers
    for numbers in series:
        if len({each.number for each in numbers}) > 2:
            yield from _faults(page, numbers)


_ADVICE = "Number them again, or put back the one that is missing or has moved."
CHECKS = (
    Check(_headings_and_steps, advice=_ADVICE),
    Check(_subheadings, advice="Give it a number of its own section, or move it."),
    Check(_captions, advice=_ADVICE),
    Check(_items, Scope.SECTION, advice=_ADVICE),
)
