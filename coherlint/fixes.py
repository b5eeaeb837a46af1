"""Fixes are edits on the source. None is offered or applied that disturbs the rest of the page."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate

from coherlint.document import Document, Edit, Range, Source, Span
from coherlint.errors import InputError
from coherlint.readers import read, reader_for
from coherlint.results import Finding, Fix, TextEdit
from coherlint.rules.page import Repair

_CHARS_TO_REREAD = 4_000_000
_MOST_PASSES = 30
_FEWEST_REREADS, _MOST_REREADS = 2, 64


def to_fix(repair: Repair, source: Source) -> Fix:
    edits = (TextEdit(*source.range(e.start, e.end), source.escaped(e)) for e in repair.edits)
    return Fix(repair.title, repair.safe, tuple(edits))


def to_repair(fix: Fix, source: Source) -> Repair:
    edits = (Edit(*source.span(Range(a, b)), source.unescaped(text)) for a, b, text in fix.edits)
    return Repair(fix.title, tuple(edits), fix.safe)


def sound_repairs(document: Document, filename: str, repairs: Iterable[Repair]) -> set[Repair]:
    """Those that leave the rest of the page as it reads now.

    They are tried together, and a group that fails is halved. Each try reads the whole page, so
    the tries are limited.
    """
    sound: set[Repair] = set()
    groups = [list(dict.fromkeys(repairs))]
    tries = _CHARS_TO_REREAD // (len(document.source.text) + 1)
    for _ in range(max(_FEWEST_REREADS, min(_MOST_REREADS, tries))):
        if not (groups := [group for group in groups if group]):
            break
        chosen, overlapping = without_overlaps(groups.pop(0))
        groups.append(overlapping)
        if leaves_the_rest(document, filename, [edit for r in chosen for edit in r.edits]):
            sound.update(chosen)
        elif len(chosen) > 1:
            groups += chosen[: len(chosen) // 2], chosen[len(chosen) // 2 :]
    return sound


def without_overlaps(repairs: Iterable[Repair]) -> tuple[list[Repair], list[Repair]]:
    """The repairs that can be applied together, and the others."""
    chosen: list[Repair] = []
    others, reached = [], -1
    for repair in sorted(repairs, key=lambda repair: min(repair.edits)):
        if min(repair.edits).start > reached:
            chosen.append(repair)
            reached = max(repair.edits).end
        else:
            others.append(repair)
    return chosen, others


def leaves_the_rest(document: Document, filename: str, edits: Sequence[Edit]) -> bool:
    """Whether every word, link, heading, list item and piece of code outside the edits survives."""
    edits = sorted(edits)
    try:
        edited = read(document.source.edited(edits).original, filename)
    except InputError:
        return False
    shifts = [0, *accumulate(len(edit.text) - (edit.end - edit.start) for edit in edits)]
    old = [Span(edit.start, edit.end) for edit in edits]
    new = [Span(s.start + shifts[at], s.end + shifts[at + 1]) for at, s in enumerate(old)]
    ends = [span.end for span in old]
    moved = {
        (start + shifts[bisect_right(ends, start)], part) for start, part in _parts(document, old)
    }
    return moved == set(_parts(edited, new))


def suppression_fixes(
    finding: Finding, text: str, filename: str, language_id: str = ""
) -> Iterator[Fix]:
    """Comments that switch the finding's rule off: at its place, and in the whole file."""
    document, reader = read(text, filename), reader_for(filename, language_id)
    start = document.source.offset(finding.start)
    start = next(
        (block.start for block in document.blocks if block.start <= start < block.end), start
    )

    def comment(scope: str) -> str:
        return reader.comment.replace("{}", f"coherlint-disable-{scope} {finding.rule}")

    # A page's title must stay first, for site generators and other linters.
    top, text = document.body_start, document.source.text
    if document.headings and not text[top : document.headings[0].start].strip():
        top = max(top, len(text[: document.headings[0].end].rstrip("\n")))
    starts_line = not top or text[top - 1] == "\n"
    for place, edit in (
        ("here", reader.comment_above(document, start, comment("next"))),
        (
            "in this file",
            Edit(top, top, f"{comment('file')}\n\n" if starts_line else f"\n\n{comment('file')}"),
        ),
    ):
        if leaves_the_rest(document, filename, [edit]):
            yield to_fix(Repair(f"Suppress {finding.rule} {place}", (edit,)), document.source)


def _parts(document: Document, changed: Sequence[Span]) -> Iterator[tuple[int, object]]:
    """What the page holds outside the changed spans, each part with its offset."""
    starts, ends = [span.start for span in changed], [span.end for span in changed]

    def overlaps(start: int, end: int) -> bool:
        return bisect_left(starts, end) > bisect_right(ends, start)

    for block in document.blocks:
        for sentence in block.sentences:
            if not overlaps(sentence.start - 1, sentence.end + 1):
                yield sentence.start, (block.kind, sentence.text)
                continue
            for word in sentence.words:
                if not overlaps(word.start, word.end):
                    yield word.start, (block.kind, word.text, word.style)
    text = document.source.text
    others: list[tuple[int, object]] = [
        *((link.start, ("link", link.target)) for link in document.links),
        *((code.start, ("code", text[code.start : code.end].rstrip())) for code in document.code),
        *((heading.start, ("heading", heading.text)) for heading in document.headings),
        *((comment.start, ("comment", comment.text)) for comment in document.comments),
        *((table.start, "table") for table in document.tables),
        *((item.start, "item") for items in document.lists for item in items.items),
    ]
    yield from (part for part in others if not overlaps(part[0], part[0] + 1))


def apply_fixes(source: Source, filename: str, fixes: Iterable[Fix]) -> tuple[Source, int]:
    """Apply as many as go together, and count them."""
    document = read(source.original, filename)
    chosen, _ = without_overlaps(to_repair(fix, document.source) for fix in fixes)
    while chosen and not leaves_the_rest(document, filename, [e for r in chosen for e in r.edits]):
        chosen = chosen[: len(chosen) // 2]
    fixed = document.source.edited(edit for repair in chosen for edit in repair.edits)
    return Source(fixed.original, source.encoding), len(chosen)


def fix_all(
    source: Source,
    filename: str,
    findings: list[Finding],
    recheck: Callable[[str], list[Finding]],
    unsafe: bool,
) -> tuple[Source, int]:
    """Fix and check again until nothing changes, so that a second run finds nothing to do."""
    total, seen = 0, {source.text}
    while fixes := [f.fix for f in findings if f.fix and (f.fix.safe or unsafe)]:
        fixed, count = apply_fixes(source, filename, fixes)
        if fixed.text in seen or len(seen) > _MOST_PASSES:
            break
        seen.add(fixed.text)
        source, total, findings = fixed, total + count, recheck(fixed.text)
    return source, total
