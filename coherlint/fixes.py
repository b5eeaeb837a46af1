"""Fixes are edits on the source. None is offered or applied that disturbs the rest of the page."""

from bisect import bisect_right
from collections import deque
from collections.abc import Callable, Iterable, Iterator

from coherlint.document import Document, Edit, Range, Source
from coherlint.document.protection import Protection
from coherlint.readers import read, reader_for
from coherlint.results import Finding, Fix, TextEdit
from coherlint.rules.page import Repair
from coherlint.trial import Trial

_CHARS_TO_REREAD = 1_000_000
_MOST_PASSES = 30
_FEWEST_TRIES, _MOST_TRIES = 4, 64


def to_fix(repair: Repair, source: Source) -> Fix:
    edits = (TextEdit(*source.range(e.start, e.end), source.escaped(e)) for e in repair.edits)
    return Fix(repair.title, repair.safe, tuple(edits))


def to_repair(fix: Fix, source: Source) -> Repair:
    edits = (Edit(*source.span(Range(a, b)), source.unescaped(text)) for a, b, text in fix.edits)
    return Repair(fix.title, tuple(edits), fix.safe)


def sound_repairs(document: Document, filename: str, repairs: Iterable[Repair]) -> set[Repair]:
    """Those that touch nothing protected, leave the rest of the page, and bring no new fault."""
    protection = Protection(document)
    allowed = [r for r in dict.fromkeys(repairs) if protection.allows(r.edits, r.renames)]
    return {repair for group in _sound_groups(document, filename, allowed) for repair in group}


def _sound_groups(
    document: Document, filename: str, repairs: list[Repair]
) -> Iterator[list[Repair]]:
    """Groups that do no damage when they are applied together.

    Each try reads the whole page, so the tries are limited. When a group fails, the repairs
    nearest to the damage wait until all others have had their turn.
    """
    trial = Trial(document, filename)
    groups, suspects = deque([repairs]), deque[list[Repair]]()
    tries = max(
        _FEWEST_TRIES, min(_MOST_TRIES, _CHARS_TO_REREAD // (len(document.source.text) + 1))
    )
    while tries and (queue := groups or suspects):
        chosen, overlapping = without_overlaps(queue.popleft())
        if not chosen:
            continue
        tries -= 1
        if not (damage := trial.damage([edit for repair in chosen for edit in repair.edits])):
            yield chosen
        elif len(chosen) > 1:
            blamed = _nearest(chosen, damage)
            groups += _halves([repair for repair in chosen if repair not in blamed])
            suspects += _halves([repair for repair in chosen if repair in blamed])
        queue.append(overlapping)


def _nearest(repairs: list[Repair], offsets: Iterable[int]) -> set[Repair]:
    """For each offset, the nearest of some repairs that are in order and do not overlap."""
    starts = [min(repair.edits).start for repair in repairs]
    found = set()
    for offset in offsets:
        at = bisect_right(starts, offset)
        is_nearer = at == len(starts) or (
            at and offset - max(repairs[at - 1].edits).end <= starts[at] - offset
        )
        found.add(repairs[at - 1 if is_nearer else at])
    return found


def _halves(repairs: list[Repair]) -> tuple[list[Repair], list[Repair]]:
    return repairs[: len(repairs) // 2], repairs[len(repairs) // 2 :]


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
            yield to_fix(Repair(f"Suppress {finding.rule} {place}", (edit,)), document.source)


def apply_fixes(source: Source, filename: str, fixes: Iterable[Fix]) -> tuple[Source, int]:
    """Apply as many as go together, and count them."""
    document = read(source.original, filename)
    chosen, _ = without_overlaps(to_repair(fix, document.source) for fix in fixes)
    chosen = next(_sound_groups(document, filename, chosen), [])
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
