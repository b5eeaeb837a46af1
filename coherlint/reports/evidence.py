"""What `coherlint explain FILE:LINE` prints."""

import textwrap
from collections.abc import Iterator

from click import style

from coherlint.explanation import PASSES, Explanation, PlaceEvidence, RuleEvidence
from coherlint.reports.text import counted, inert, inert_path
from coherlint.reports.wording import fix_line, words_at_fault
from coherlint.rules.registry import RULES

_LONGEST_TEXT = 600


def evidence_lines(explanation: Explanation, columns: int) -> Iterator[str]:
    path = style(inert_path(explanation.report.path), bold=True)
    if not explanation.places:
        yield f"{path}:{explanation.line}: {_why_nothing(explanation)}"
    for number, place in enumerate(explanation.places):
        yield from [""] * bool(number)
        score = "" if place.score is None else f" The sentence scores {place.score:.2f} of 1."
        yield f"{path}:{place.range.start.line}:{place.range.start.column}:{score}"
        yield from _place(place, explanation, max(40, columns))
    if explanation.left_out:
        more = counted(explanation.left_out, "more sentence")
        yield f"\nThe line has {more}. Choose one with FILE:LINE:COLUMN."


def _why_nothing(explanation: Explanation) -> str:
    document = explanation.document
    for block in document.blocks:
        start, end = document.source.range(block.start, block.end)
        if not block.english and start.line <= explanation.line <= end.line:
            return "This paragraph is skipped, because it is not in English."
    return "No sentence stands on this line. Headings, code and tables are not judged as prose."


def _place(place: PlaceEvidence, explanation: Explanation, columns: int) -> Iterator[str]:
    def wrapped(text: str, first: str = "  ") -> list[str]:
        shown = inert(text if len(text) < _LONGEST_TEXT else f"{text[:_LONGEST_TEXT]} ...")
        rest = " " * len(first)
        return textwrap.wrap(
            shown, columns, initial_indent=first, subsequent_indent=rest, break_on_hyphens=False
        )

    yield ""
    yield from (style(row, dim=True) for row in wrapped(place.before, "  before | "))
    yield from (style(row, bold=True) for row in wrapped(place.text, "       > | "))
    yield from (style(row, dim=True) for row in wrapped(place.after, "   after | "))
    yield ""
    yield style(f"  {'rule':<15} score  threshold  outcome", dim=True) if place.rules else ""
    for evidence in place.rules:
        score, threshold = (
            "" if x is None else f"{x:.2f}" for x in (evidence.score, evidence.threshold)
        )
        cells = f"  {evidence.rule:<15} {score:>5}  {threshold or 'exact':>9}  "
        colour = "red" if evidence.is_reported else None
        yield from (style(row, fg=colour) for row in wrapped(evidence.outcome, cells))
        for detail in _details(evidence, explanation):
            yield from wrapped(detail, "    - ")
    yield ""
    others = [name for name in RULES if all(name != evidence.rule for evidence in place.rules)]
    for label, is_on in ("Nothing found by", True), ("Off", False):
        if names := [name for name in others if (name in explanation.selected) == is_on]:
            yield from wrapped(f"{label}: {', '.join(names)}.")
    if closest := place.closest:
        section = f' under "{closest.section}"' * bool(closest.section)
        yield from wrapped(
            f"The closest sentence elsewhere is on line {closest.line}{section}, with a "
            f"similarity of {closest.cosine:.2f}:"
        )
        yield from wrapped(closest.text, "         | ")


def _details(evidence: RuleEvidence, explanation: Explanation) -> Iterator[str]:
    if not (finding := evidence.finding):
        return
    yield f"A weak doubt: {finding.message}" if evidence.outcome == PASSES else finding.message
    if words := words_at_fault(finding, explanation.document.source):
        yield f"At fault: {words}"
    if evidence.is_reported:
        yield finding.advice
        yield from [fix_line(finding.fix)] if finding.fix else ()
