"""A "Listing 3" or a "step 4" that points at nothing, or at the wrong one."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from coherlint.document import Edit, Span
from coherlint.document.moving import moved_span
from coherlint.regex import regex
from coherlint.results import Fix
from coherlint.rules.candidate import PLACE, Candidate
from coherlint.rules.page import Hit, Page
from coherlint.rules.rule import Check
from coherlint.rules.series.numbered import CAPTION_WORDS, Numbered, numbered
from coherlint.rules.word_edits import quoted

_CITED = regex(
    rf"(?P<label>{CAPTION_WORDS}|figure|listing)[  ](?P<prefix>(?:\d{{1,3}}+[.-](?=\d))?+)"
    r"(?P<number>\d{1,3}+)(?![\w%]|[.-]\d)"
)
_STEP = regex(r"[Ss]tep #?(?P<number>\d\d?+)(?![\w%]|[.-]\d)")
_ELSEWHERE = regex(r"\)?,? (?:of|in|from|on|under)\b(?! this\b)")
_SIDE = regex(r",? \(?(above|below)\b")
_SHOWS = regex(r" (?:shows|illustrates|gives|presents|depicts|lists|demonstrates|defines)\b")
_REFERS = regex(r"(?i)\b(?:in|from|to|at|of|with|after|before|until|see|repeat|skip) $")
_DONE = regex(r"(?:\b(?:from|\w+ed (?:in|at|during))|\b(?:made|got|chose|built|wrote|set up) in) $")
"""As in "the key that you created in step 2"."""
_LONGEST_LABEL = 80


def _name(hit: Hit) -> str:
    label = hit.match["label"].capitalize().replace("Fig.", "Figure")
    return f"{label} {hit.match['prefix']}{int(hit.match['number'])}"


def _captions(page: Page) -> Iterator[Candidate]:
    if not (captions := numbered(page).captions):
        return
    known = {each.name: each for each in (*numbered(page).headings.values(), *captions)}
    by_label: dict[str, list[Numbered]] = defaultdict(list)
    for caption in captions:
        by_label[caption.label].append(caption)
    named = ((hit, _name(hit)) for hit in page.search(_CITED))
    hits = [(hit, name) for hit, name in named if not _is_caption(hit, known.get(name))]
    cited = {name for _, name in hits}
    for hit, name in hits:
        series, after = by_label.get(name.split()[0]), hit.after
        if not series or _ELSEWHERE.match(after):
            continue
        target, side, shows = known.get(name), _SIDE.match(after), _SHOWS.match(after)
        is_missing = not target and _is_missing(hit, series)
        shown = _introduced(hit, series) if shows or is_missing else None
        if shown and (not target or shown.name not in cited) and shown.name != name:
            message = f"This says {quoted(name)}, but it leads in to {quoted(shown.name)} {PLACE}."
            yield _corrected(page, hit, shown, message)
        elif is_missing:
            last = series[-1]
            message = f"This page has no {quoted(name)}. Its last is {quoted(last.name)} {PLACE}."
            yield replace(page.at_words(hit.span(), message), related=last.span)
        elif (
            target
            and side
            and (side[1] == "above") != (target.span.start < hit.sentence.sentence.start)
        ):
            message = f"This says {quoted(side[1])}, but {quoted(name)} is {PLACE}."
            yield replace(page.at_words(hit.span(), message), related=target.span)


def _is_caption(hit: Hit, caption: Numbered | None) -> bool:
    s = hit.sentence.sentence
    return bool(caption and s.start <= caption.span.start < s.end)


def _introduced(hit: Hit, series: list[Numbered]) -> Numbered | None:
    """The caption that comes next, with no more than a label such as a file's name between."""
    s = hit.sentence
    at = bisect_left(series, s.block.end, key=lambda each: each.span.start)
    if at == len(series) or series[at].span.start >= s.section.end:
        return None
    blocks = s.section.blocks
    first = bisect_left(blocks, s.block.end, key=lambda block: block.start)
    between = [b for b in blocks[first : first + 3] if b.end < series[at].span.start]
    is_next = len(between) < 3 and all(b.end - b.start < _LONGEST_LABEL for b in between)
    return series[at] if is_next else None


def _is_earlier(hit: Hit, first: Numbered) -> bool:
    """A series may go on from another page."""
    return hit.match["prefix"] != first.prefix or int(hit.match["number"]) < first.number


def _is_missing(hit: Hit, series: list[Numbered]) -> bool:
    """With a chapter's number, the series may go on in the next page."""
    is_whole = series[0].number == 1 and not series[0].prefix
    is_within = int(hit.match["number"]) < series[-1].number
    return (is_whole or is_within) and not _is_earlier(hit, series[0])


def _corrected(page: Page, hit: Hit, right: Numbered, message: str) -> Candidate:
    span, written = hit.span(), hit.match["prefix"] + hit.match["number"]
    candidate = replace(page.at_words(span, message), related=right.span)
    if not page.source(span).endswith(written):
        return candidate
    edit = Edit(span.end - len(written), span.end, f"{right.prefix}{right.number}")
    return replace(candidate, fix=Fix(f'Write "{right.name}"', (edit,)))


def _steps(page: Page) -> Iterator[Candidate]:
    hits = [
        hit
        for hit in page.search(_STEP)
        if _REFERS.search(hit.before) and not _ELSEWHERE.match(hit.after)
    ]
    if not hits:
        return
    steps = [each for series in numbered(page).siblings for each in series]
    ends = [(each.number, each.span) for each in steps]
    ends += (
        (last[0], moved_span(last[1], own.start))
        for own, last in page.by_section(_last_item)
        if last
    )
    highest, span = max(ends, default=(0, None))
    for hit in hits:
        if 1 < highest < int(hit.match["number"]) and hit.words()[0].style != "link":
            message = f"This says {quoted(hit.match[0])}, but the steps end with {highest} {PLACE}."
            yield replace(page.at_words(hit.span(), message), related=span)
    if not steps:
        yield from page.in_each_section(_steps_within_list)


def _last_item(page: Page) -> tuple[int, Span] | None:
    """Code may cut a list in parts that each start at 1, so the parts are added up."""
    lists = [x for x in page.document.lists if x.first_number is not None and x.items]
    if not lists:
        return None
    total = sum(len(x.items) for x in lists) + (lists[0].first_number or 1) - 1
    highest = max((x.first_number or 1) + len(x.items) - 1 for x in lists)
    return max(total, highest), _marker(lists[-1].items[-1])


def _marker(item: Span) -> Span:
    return Span(item.start, min(item.end, item.start + 2))


def _steps_within_list(page: Page) -> Iterator[Candidate]:
    """A step relies on what it, or a later one, has done. Its section has just that list."""
    lists = [items for items in page.document.lists if items.first_number is not None]
    for hit in page.search(_STEP) if len(lists) == 1 and lists[0].first_number == 1 else ():
        start, items, number = hit.sentence.block.start, lists[0].items, int(hit.match["number"])
        if not (items[0].start <= start < items[-1].end and 0 < number <= len(items)):
            continue
        own, side = bisect_right(items, start, key=lambda item: item.start), _SIDE.match(hit.after)
        is_wrong = (
            (number >= own if side[1] == "above" else number <= own)
            if side
            else number >= own and _DONE.search(hit.before) and "will" not in hit.before
        )
        if is_wrong and not _ELSEWHERE.match(hit.after) and hit.words()[0].style != "link":
            said = quoted(hit.match[0] + (side[0] if side else ""))
            where = (
                "this step itself"
                if number == own
                else f"{'later' if number > own else 'earlier'}, {PLACE}"
            )
            candidate = page.at_words(hit.span(), f"Step {own} refers to {said}, which is {where}.")
            yield replace(candidate, related=_marker(items[number - 1]))


_ADVICE = "Correct the number, or use a link that does not depend on it."
CHECKS = (Check(_captions, advice=_ADVICE), Check(_steps, advice=_ADVICE))
