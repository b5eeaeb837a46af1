"""What `coherlint explain FILE:LINE` prints: the reasons in words, and then the numbers."""

from collections.abc import Iterator

from click import style
from rich.padding import Padding

from coherlint.document import Source
from coherlint.explanation import PASSES, Explanation, PlaceEvidence, RuleEvidence
from coherlint.reports.drawing import Row, drawn, hanging, plain, table
from coherlint.reports.text import counted, inert_path
from coherlint.reports.wording import (
    COLOURS,
    fix_line,
    related_note,
    related_text,
    score_label,
    words_at_fault,
)
from coherlint.rules.registry import RULES

_LONGEST_TEXT = 600


def evidence_lines(explanation: Explanation, columns: int) -> Iterator[str]:
    path = style(inert_path(explanation.report.path), bold=True)
    if not explanation.places:
        yield f"{path}:{explanation.line}: {_why_nothing(explanation)}"
    for number, place in enumerate(explanation.places):
        yield from [""] * bool(number)
        yield f"{path}:{place.range.start.line}:{place.range.start.column}: {_verdict(place)}"
        yield from hanging(_in_words(place, explanation.document.source), columns)
        yield from _in_numbers(place, explanation, columns)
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


def _verdict(place: PlaceEvidence) -> str:
    if rules := dict.fromkeys(evidence.rule for evidence in place.rules if evidence.is_reported):
        return f"This is reported as {' and '.join(rules)}."
    if any(evidence.finding for evidence in place.rules):
        return "This is not reported, though there is a doubt about it."
    return "No rule finds fault with this."


def _row(text: str = "", margin: str = "  ", colour: str = "") -> Row:
    shown = text if len(text) < _LONGEST_TEXT else f"{text[:_LONGEST_TEXT]} ..."
    return plain(margin, "dim"), plain(shown, colour)


def _in_words(place: PlaceEvidence, source: Source) -> Iterator[Row]:
    yield _row()
    yield from [_row(place.before, "  before | ", "dim")] * bool(place.before)
    yield _row(place.text, "       > | ", "bold")
    yield from [_row(place.after, "   after | ", "dim")] * bool(place.after)
    yield _row()
    for evidence in sorted(place.rules, key=lambda evidence: not evidence.is_reported):
        yield from _reason(evidence, source)


def _reason(evidence: RuleEvidence, source: Source) -> Iterator[Row]:
    if not (finding := evidence.finding):
        return
    if evidence.is_reported:
        label = evidence.rule + " warning" * (finding.severity == "warning")
        yield _row(f"{label}: {finding.message}", colour=COLOURS[finding.severity])
    else:
        why = "the doubt is too weak" if evidence.outcome == PASSES else evidence.outcome
        yield _row(f"{evidence.rule}, not reported ({why}): {finding.message}")
    if words := words_at_fault(finding, source):
        yield _row(f"At fault: {words}", "    - ")
    if finding.related:
        yield _row(related_note(finding, source), "    - ")
    if finding.related and not finding.related_path:
        yield _row(related_text(finding, source), "         | ")
    if evidence.is_reported:
        yield _row(finding.advice, "    - ")
        yield from [_row(fix_line(finding.fix), "    - ")] if finding.fix else ()
    yield _row()


def _in_numbers(place: PlaceEvidence, explanation: Explanation, columns: int) -> Iterator[str]:
    if place.is_sentence:
        yield from hanging([_row(_score(place)), _row()], columns)
    if place.rules:
        rules = table("rule", "score", "threshold", "outcome", words=["rule", "outcome"])
        for evidence in place.rules:
            rules.add_row(
                evidence.rule,
                "" if evidence.threshold is None else score_label(evidence.score),
                "exact" if evidence.threshold is None else f"{evidence.threshold:.2f}",
                plain(evidence.outcome),
                style="red" if evidence.is_reported else None,
            )
        yield from drawn(Padding(rules, (0, 0, 1, 2)), columns)
    rows = []
    others = [name for name in RULES if all(name != evidence.rule for evidence in place.rules)]
    for label, is_on in ("Nothing found by", True), ("Off", False):
        if names := [name for name in others if (name in explanation.selected) == is_on]:
            rows.append(_row(f"{label}: {', '.join(names)}."))
    if closest := place.closest:
        section = f' under "{closest.section}"' * bool(closest.section)
        where = f"on line {closest.line}{section}, with a similarity of {closest.cosine:.2f}"
        rows.append(_row(f"The closest sentence elsewhere is {where}:"))
        rows.append(_row(closest.text, "         | "))
    yield from hanging(rows, columns)


def _score(place: PlaceEvidence) -> str:
    if place.score is None:
        return "The sentence has no score, because it is alone in its section."
    if any(evidence.is_reported and evidence.threshold is None for evidence in place.rules):
        meaning = "An exact finding scores 0."
    else:
        meaning = "Its worst rule sets that, and below 0.50 is a fault."
    return f"The sentence scores {score_label(place.score)} of 1. {meaning}"
