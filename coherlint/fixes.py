"""Fixes are edits on the source. None is offered or applied that disturbs the rest of the page."""

from bisect import bisect_right
from collections import deque
from collections.abc import Callable, Iterable, Iterator

from coherlint.document import Document, Edit, Range, Source
from coherlint.document.protection import Protection
from coherlint.readers import read, reader_for, source_of
from coherlint.results import Finding, Fix, Report
from coherlint.trial import Trial

_CHARS_TO_REREAD = 1_000_000
_MOST_PASSES = 30
_FEWEST_TRIES, _MOST_TRIES = 4, 64


def written_edits(fix: Fix, report: Report) -> Iterator[tuple[Range, str]]:
    """Each edit's place in the saved file, and its text as it must stand there."""
    source = source_of(report.source.original, report.path)
    return ((source.range(edit.start, edit.end), source.escaped(edit)) for edit in fix.edits)


def sound_fixes(document: Document, filename: str, fixes: Iterable[Fix]) -> set[Fix]:
    """Those that touch nothing protected, leave the rest of the page, and bring no new fault."""
    protection = Protection(document)
    allowed = [fix for fix in dict.fromkeys(fixes) if protection.allows(fix.edits, fix.renames)]
    return {fix for group in _sound_groups(document, filename, allowed) for fix in group}


def _sound_groups(document: Document, filename: str, fixes: list[Fix]) -> Iterator[list[Fix]]:
    """Groups that do no damage when they are applied together.

    Each try reads the whole page, so the tries are limited. When a group fails, the fixes
    nearest to the damage wait until all others have had their turn.
    """
    trial = Trial(document, filename)
    groups, suspects = deque([fixes]), deque[list[Fix]]()
    tries = max(
        _FEWEST_TRIES, min(_MOST_TRIES, _CHARS_TO_REREAD // (len(document.source.text) + 1))
    )
    while tries and (queue := groups or suspects):
        chosen, overlapping = without_overlaps(queue.popleft())
        if not chosen:
            continue
        tries -= 1
        if not (damage := trial.damage([edit for fix in chosen for edit in fix.edits])):
            yield chosen
        elif len(chosen) > 1:
            blamed = _nearest(chosen, damage)
            groups += _halves([fix for fix in chosen if fix not in blamed])
            suspects += _halves([fix for fix in chosen if fix in blamed])
        queue.append(overlapping)


def _nearest(fixes: list[Fix], offsets: Iterable[int]) -> set[Fix]:
    """For each offset, the nearest of some fixes that are in order and do not overlap."""
    starts = [min(fix.edits).start for fix in fixes]
    found = set()
    for offset in offsets:
        at = bisect_right(starts, offset)
        is_nearer = at == len(starts) or (
            at and offset - max(fixes[at - 1].edits).end <= starts[at] - offset
        )
        found.add(fixes[at - 1 if is_nearer else at])
    return found


def _halves(fixes: list[Fix]) -> tuple[list[Fix], list[Fix]]:
    return fixes[: len(fixes) // 2], fixes[len(fixes) // 2 :]


def without_overlaps(fixes: Iterable[Fix]) -> tuple[list[Fix], list[Fix]]:
    """The fixes that can be applied together, and the others."""
    chosen: list[Fix] = []
    others, reached = [], -1
    for fix in sorted(fixes, key=lambda fix: min(fix.edits)):
        if min(fix.edits).start > reached:
            chosen.append(fix)
            reached = max(fix.edits).end
        else:
            others.append(fix)
    return chosen, others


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
        if Trial(document, filename).leaves_the_rest([edit]):
            yield Fix(f"Suppress {finding.rule} {place}", (edit,))


def apply_fixes(source: Source, filename: str, fixes: Iterable[Fix]) -> tuple[Source, int]:
    """Apply as many as go together, and count them."""
    document = read(source.original, filename)
    chosen, _ = without_overlaps(fixes)
    chosen = next(_sound_groups(document, filename, chosen), [])
    fixed = document.source.edited(edit for fix in chosen for edit in fix.edits)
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
