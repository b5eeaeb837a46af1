"""From a document to findings: score if a check needs it, check, select, suppress."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass

from coherlint.document import Document, Source
from coherlint.fixes import sound_repairs, to_fix
from coherlint.results import Finding, Report, ScoreReport, SentenceScore, WindowScore
from coherlint.rules.exemptions import is_listing_file
from coherlint.rules.page import Candidate, Page, Repair
from coherlint.rules.registry import DEFAULT_RULES, RULES
from coherlint.rules.rule import Needs
from coherlint.scoring.page import score_page
from coherlint.scoring.scorer import Progress, Scorer
from coherlint.selection import Decision, Outcome, decide
from coherlint.suppression import Suppressions


@dataclass(frozen=True)
class Analysis:
    page: Page
    decisions: list[Decision]
    """Every candidate, in the order of the page, with why it is reported or not."""
    suppressions: Suppressions

    @property
    def candidates(self) -> list[Candidate]:
        return [decision.candidate for decision in self.decisions]

    def report(self) -> Report:
        document = self.page.document
        reported = [d.candidate for d in self.decisions if d.outcome is Outcome.REPORTED]
        repairs = [RULES[candidate.rule].fix(self.page, candidate) for candidate in reported]
        sound = sound_repairs(document, self.page.filename, filter(None, repairs))
        return Report(
            self.page.filename,
            self.page.scores.score,
            [
                _finding(c, r, r in sound, document.source)
                for c, r in zip(reported, repairs, strict=True)
            ],
            document.source,
            self.suppressions.notices,
            sum(not block.english for block in document.blocks),
        )


def analyse(
    document: Document,
    filename: str,
    scorer: Scorer,
    thresholds: Mapping[str, float],
    selected: Collection[str] = DEFAULT_RULES,
    progress: Progress | None = None,
) -> Analysis:
    scores = score_page(document, scorer, progress) if needs_scores(selected) else None
    return analyse_page(Page(document, filename, scores), thresholds, selected)


def analyse_page(
    page: Page, thresholds: Mapping[str, float], selected: Collection[str] = DEFAULT_RULES
) -> Analysis:
    # A fault lowers the model's scores, so with its rule off it would come back under another.
    running = {*selected, *(DEFAULT_RULES if needs_scores(selected) else ())}
    suppressions = Suppressions(page.document)

    def final(decision: Decision) -> Decision:
        candidate = decision.candidate
        if decision.outcome is Outcome.REPORTED and candidate.rule not in selected:
            return Decision(candidate, Outcome.NOT_SELECTED)
        if decision.outcome is Outcome.REPORTED and suppressions.covers(
            candidate.rule, *candidate.span
        ):
            return Decision(candidate, Outcome.SUPPRESSED)
        return decision

    decisions = decide(_candidates(page, (name for name in RULES if name in running)), thresholds)
    return Analysis(page, [*map(final, decisions)], suppressions)


def score_report(
    document: Document, filename: str, scorer: Scorer, progress: Progress | None
) -> ScoreReport:
    page = Page(document, filename, score_page(document, scorer, progress))
    verdicts, place = page.scores.verdicts, document.source.range
    scores = {s.sentence: verdicts[s.index].score for s in page.sentences if s.before or s.after}
    sentences = [
        SentenceScore(*place(s.start, s.end), s.text, scores.get(s), at == 0)
        for block in document.blocks
        for at, s in enumerate(block.sentences)
    ]
    index = {sentence: at for at, sentence in enumerate(document.sentences)}
    windows = [
        WindowScore(tuple(index[page.sentences[at].sentence] for at in members), score)
        for members, score in page.scores.windows
    ]
    return ScoreReport(filename, page.scores.score, sentences, windows)


def needs_scores(rules: Iterable[str]) -> bool:
    return any(check.needs is Needs.SCORES for name in rules for check in RULES[name].checks)


def _candidates(page: Page, rules: Iterable[str]) -> Iterator[Candidate]:
    in_listing = "it stands in a changelog or a licence" * is_listing_file(page.filename)
    for name in rules:
        for check in RULES[name].checks:
            for candidate in check.find(page):
                candidate.rule, candidate.exact = name, check.needs is not Needs.SCORES
                sentences = page.sentences[candidate.sentences.start : candidate.sentences.stop]
                reasons = (e.reason for e in check.exemptions if any(map(e.applies, sentences)))
                candidate.exemption = in_listing or candidate.exemption or next(reasons, "")
                yield candidate


def _finding(
    candidate: Candidate, repair: Repair | None, is_sound: bool, source: Source
) -> Finding:
    place, rule = source.range, RULES[candidate.rule]
    return Finding(
        candidate.rule,
        candidate.message or rule.message,
        candidate.score,
        *place(*candidate.span),
        window=place(*candidate.window),
        text=candidate.text,
        related=candidate.related and place(*candidate.related),
        order=tuple(place(*span) for span in repair.order) if repair else (),
        fix=to_fix(repair, source) if repair and is_sound else None,
    )
