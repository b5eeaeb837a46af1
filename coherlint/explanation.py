"""Gather the evidence about the sentences on one line: what each rule made of them, and why."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from coherlint.document import Document, Position, Range, Span
from coherlint.errors import InputError
from coherlint.models.adapters.base import sigmoid
from coherlint.models.folder import TAGGER_THRESHOLD
from coherlint.pipeline import Analysis
from coherlint.results import Finding, Report
from coherlint.rules.likeness import closest_sentence
from coherlint.rules.page import Candidate, PageSentence
from coherlint.rules.registry import RULES
from coherlint.rules.rule import Needs
from coherlint.selection import Outcome

PASSES = "passes"
_MOST_SENTENCES = 20
_ODDS = {"off-topic": "off_topic", "garbled": "garbled", "truncated": "truncated"}
"""A reading has odds for each of these faults, though only the likeliest gives a candidate."""


@dataclass(frozen=True)
class RuleEvidence:
    rule: str
    outcome: str
    score: float | None = None
    threshold: float | None = None
    finding: Finding | None = None
    """What the rule would say, if it has anything to say."""
    is_reported: bool = False


@dataclass(frozen=True)
class Elsewhere:
    line: int
    text: str
    section: str
    cosine: float


@dataclass(frozen=True)
class PlaceEvidence:
    """About a sentence, or about words outside the prose that a rule points at."""

    range: Range
    text: str
    rules: list[RuleEvidence]
    score: float | None = None
    before: str = ""
    after: str = ""
    closest: Elsewhere | None = None
    is_sentence: bool = False


@dataclass(frozen=True)
class Explanation:
    report: Report
    document: Document
    line: int
    places: list[PlaceEvidence]
    selected: Collection[str]
    left_out: int
    """How many more sentences the line has."""


def explain_line(checked: Analysis, at: Position, selected: Collection[str]) -> Explanation:
    """If the column lies in a sentence, that one is chosen among those of the line."""
    page, source, line = checked.page, checked.page.document.source, at.line
    count = len(source.saved.text.removesuffix("\n").split("\n"))
    if not 1 <= line <= count:
        raise InputError(f"there is no line {line}: the last is {count}")

    def is_on_line(span: Span) -> bool:
        start, end = source.range(*span)
        return start.line <= line <= end.line

    sentences = [s for s in page.sentences if is_on_line(page.span(range(s.index, s.index + 1)))]
    outside = [c for c in checked.candidates if not c.sentences and is_on_line(c.span)]
    for s in sentences if at.column else ():
        start, end = source.range(s.sentence.start, s.sentence.end)
        if start <= at < end:
            sentences, outside = [s], []
    report = checked.report()
    judge = _Evidence(checked, report, selected)
    places = [
        *map(judge.of_sentence, sentences[:_MOST_SENTENCES]),
        *(PlaceEvidence(source.range(*c.span), c.text, [judge.of_candidate(c)]) for c in outside),
    ]
    places.sort(key=lambda place: place.range)
    return Explanation(
        report, page.document, line, places, selected, len(sentences[_MOST_SENTENCES:])
    )


class _Evidence:
    def __init__(self, checked: Analysis, report: Report, selected: Collection[str]) -> None:
        self._checked, self._selected = checked, selected
        self._page, self._source = checked.page, checked.page.document.source
        self._findings = {(f.rule, f.range, f.focus): f for f in report.findings}
        self._outcomes = {id(candidate): outcome for candidate, outcome in checked.decisions}

    def of_sentence(self, s: PageSentence) -> PlaceEvidence:
        closest, elsewhere = closest_sentence(self._page, s), None
        if closest:
            other = closest.sentence
            line = self._source.position(other.sentence.start).line
            elsewhere = Elsewhere(line, other.text, other.section.title, closest.cosine)
        return PlaceEvidence(
            self._source.range(s.sentence.start, s.sentence.end),
            s.text,
            [evidence for name in RULES for evidence in self._of_rule(name, s)],
            self._page.scores.verdicts[s.index].score if s.before or s.after else None,
            s.before.text if s.before else "",
            s.after.text if s.after else "",
            elsewhere,
            is_sentence=True,
        )

    def of_candidate(self, candidate: Candidate) -> RuleEvidence:
        finding, outcome = self._checked.finding(candidate), self._outcomes[id(candidate)]
        finding = self._findings.get((finding.rule, finding.range, finding.focus), finding)
        comment = self._checked.suppressions.covering(candidate.rule, *candidate.span)
        reason = outcome.value
        if outcome is Outcome.EXEMPT:
            reason = f"exempt: {candidate.exemption}"
        elif outcome is Outcome.SUPPRESSED and comment:
            reason = (
                f"suppressed by the comment on line {self._source.position(comment.start).line}"
            )
        is_fault = candidate.exact or candidate.score < (finding.threshold or 0)
        return RuleEvidence(
            candidate.rule,
            PASSES if outcome is Outcome.ABOVE_THRESHOLD else reason,
            None if candidate.exact else candidate.score,
            finding.threshold,
            finding if is_fault or candidate.focus else None,
            outcome is Outcome.REPORTED,
        )

    def _of_rule(self, name: str, s: PageSentence) -> Iterator[RuleEvidence]:
        """Every exact candidate, and the worst under each threshold."""
        own = _covering(self._checked, name, s)
        yield from (self.of_candidate(candidate) for candidate in own if candidate.exact)
        for needs, key in (Needs.SCORES, name), (Needs.TAGS, TAGGER_THRESHOLD):
            if some := [c for c in own if c.threshold == key]:
                yield self.of_candidate(min(some, key=self._precedence))
            elif needs is Needs.SCORES and RULES[name].needs(needs) and name in self._selected:
                yield self._without_candidate(name, s)

    def _precedence(self, candidate: Candidate) -> tuple[bool, bool, float]:
        is_reported = self._outcomes[id(candidate)] is Outcome.REPORTED
        return not is_reported, bool(candidate.exemption), candidate.score

    def _without_candidate(self, name: str, s: PageSentence) -> RuleEvidence:
        threshold = self._checked.thresholds.get(name, 0.0)
        verdict = self._page.scores.verdicts[s.index]
        if not (verdict.reading and name in _ODDS):
            return RuleEvidence(name, "does not apply here", None, threshold)
        score = sigmoid(-getattr(verdict.reading, _ODDS[name]))
        outcome = f"the likelier fault is {verdict.fault}" if score < threshold else PASSES
        checks = (check for check in RULES[name].checks if check.needs is Needs.SCORES)
        reasons = (f"exempt: {e.reason}" for c in checks for e in c.exemptions if e.applies(s))
        return RuleEvidence(name, next(reasons, outcome), score, threshold)


def _covering(analysis: Analysis, rule: str, sentence: PageSentence) -> list[Candidate]:
    return [c for c in analysis.candidates if c.rule == rule and sentence.index in c.sentences]
