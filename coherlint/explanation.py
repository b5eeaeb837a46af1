"""Gather the evidence about the sentences on one line: what each rule made of them, and why."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

from coherlint.document import Document, Position, Range, Span
from coherlint.errors import InputError
from coherlint.findings import finding_of
from coherlint.heat import shown_score
from coherlint.models.adapters.base import sigmoid
from coherlint.models.classes import ENCODER_CLASSES
from coherlint.models.folder import VECTORS
from coherlint.pipeline import CheckedPage
from coherlint.results import Finding, Report
from coherlint.rules.candidate import Candidate
from coherlint.rules.likeness import closest_sentence
from coherlint.rules.page import PageSentence
from coherlint.rules.registry import RULES
from coherlint.scores import Scale, sentence_scores
from coherlint.selection import Outcome

PASSES = "passes"
_MOST_SENTENCES = 20
_DOUBTFUL = 0.75
"""A candidate that passes with a lower score than this is still put into words."""
_CLASSES = ENCODER_CLASSES[1:]
"""The model has odds for each of these faults, though only the likeliest gives a candidate."""


@dataclass(frozen=True)
class RuleEvidence:
    rule: str
    outcome: str
    score: float | None = None
    """None for an exact check, and for a doubt that does not count against the sentence."""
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


def explain_line(checked: CheckedPage, report: Report, at: Position) -> Explanation:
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
    evidence = _Evidence(checked, report)
    places = [
        *map(evidence.of_sentence, sentences[:_MOST_SENTENCES]),
        *(
            PlaceEvidence(source.range(*c.span), c.text, [evidence.of_candidate(c)])
            for c in outside
        ),
    ]
    places.sort(key=lambda place: place.range)
    return Explanation(
        report, page.document, line, places, checked.options.rules, len(sentences[_MOST_SENTENCES:])
    )


class _Evidence:
    def __init__(self, checked: CheckedPage, report: Report) -> None:
        self._checked, self._selected = checked, checked.options.rules
        self._scale, self._scores = Scale(checked.options), sentence_scores(checked)
        self._page, self._source = checked.page, checked.page.document.source
        self._findings = {(f.rule, f.range, f.focus): f for f in report.findings}
        self._outcomes = {id(candidate): outcome for candidate, outcome in checked.decisions}

    def of_sentence(self, s: PageSentence) -> PlaceEvidence:
        scorer, elsewhere = self._checked.options.scorer, None
        vectors = scorer.load_vectors() if scorer and VECTORS in scorer.model.sha256 else None
        closest = vectors and closest_sentence(self._page, s, vectors)
        rules = [evidence for name in RULES for evidence in self._of_rule(name, s)]
        if closest:
            other = closest.sentence
            line = self._source.position(other.sentence.start).line
            elsewhere = Elsewhere(line, other.text, other.section.title, closest.cosine)
        score = shown_score(s, self._scores, any(evidence.is_reported for evidence in rules))
        return PlaceEvidence(
            self._source.range(s.sentence.start, s.sentence.end),
            s.text,
            [replace(e, score=None) if (e.score or 0) < (score or 0) else e for e in rules],
            score,
            s.before.text if s.before else "",
            s.after.text if s.after else "",
            elsewhere,
            is_sentence=True,
        )

    def of_candidate(self, candidate: Candidate) -> RuleEvidence:
        finding, outcome = (
            finding_of(candidate, self._checked, self._scale),
            self._outcomes[id(candidate)],
        )
        finding = self._findings.get((finding.rule, finding.range, finding.focus), finding)
        comment = self._checked.suppressions.covering(candidate.rule, *candidate.span)
        reason = outcome.value
        if outcome is Outcome.ABOVE_THRESHOLD:
            reason = PASSES if finding.threshold else "it is not sought at this sensitivity"
        elif outcome is Outcome.EXEMPT:
            reason = f"exempt: {candidate.exemption}"
        elif outcome is Outcome.SUPPRESSED and comment:
            reason = (
                f"suppressed by the comment on line {self._source.position(comment.start).line}"
            )
        is_doubtful = self._scale.of(candidate) < max(_DOUBTFUL, finding.threshold or 0)
        return RuleEvidence(
            candidate.rule,
            reason,
            None if candidate.exact else self._scale.of(candidate),
            finding.threshold,
            finding if is_doubtful else None,
            outcome is Outcome.REPORTED,
        )

    def _of_rule(self, name: str, s: PageSentence) -> Iterator[RuleEvidence]:
        """Every exact candidate, and the worst under each threshold."""
        own = _covering(self._checked, name, s)
        yield from (self.of_candidate(candidate) for candidate in own if candidate.exact)
        for threshold in dict.fromkeys(check.threshold for check in RULES[name].checks):
            if threshold and (some := [c for c in own if c.threshold == threshold.name]):
                yield self.of_candidate(min(some, key=self._precedence))
            elif (
                threshold
                and threshold.name == name
                and not threshold.fixed
                and name in self._selected
            ):
                yield self._without_candidate(name, s)

    def _precedence(self, candidate: Candidate) -> tuple[bool, bool, float]:
        is_reported = self._outcomes[id(candidate)] is Outcome.REPORTED
        return not is_reported, bool(candidate.exemption), candidate.score

    def _without_candidate(self, name: str, s: PageSentence) -> RuleEvidence:
        threshold, verdict = self._scale.threshold(name), self._checked.signals.verdicts[s.index]
        reading = verdict.fault_odds
        known = (
            (reading.off_topic, reading.disorder, reading.garbled, reading.truncated)
            if reading
            else ()
        )
        odds = dict(zip(_CLASSES, verdict.odds or known, strict=False))
        # No sentence is out of order alone.
        if name not in odds or name == "out-of-order":
            return RuleEvidence(name, "does not apply here", None, threshold)
        score = self._scale.score(name, sigmoid(-odds[name]))
        outcome = f"the likelier fault is {verdict.fault}" if score < threshold else PASSES
        if verdict.fault == name and score < threshold:
            outcome = "the sentence lacks what this rule would point at"
        checks = (c for c in RULES[name].checks if c.threshold and c.threshold.name == name)
        reasons = (f"exempt: {e.reason}" for c in checks for e in c.exemptions if e.applies(s))
        return RuleEvidence(name, next(reasons, outcome), score, threshold)


def _covering(checked: CheckedPage, rule: str, sentence: PageSentence) -> list[Candidate]:
    return [c for c in checked.candidates if c.rule == rule and sentence.index in c.sentences]
