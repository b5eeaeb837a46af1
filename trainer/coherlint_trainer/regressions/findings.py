"""Fit the screens and the verdicts, on faults planted in pages that were held out of training."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression

from coherlint.document import Document, Span
from coherlint.models.classes import RunFault
from coherlint.models.regressions import Table, log_odds
from coherlint.pipeline import screened_runs
from coherlint.rules.page import Page
from coherlint.scoring.evidence import Evidence
from coherlint.scoring.fault_tables import fault_table
from coherlint.scoring.page import score_page, section_texts
from coherlint.scoring.scorer import Scorer, default_threads
from coherlint_trainer.evaluation.planted import FOREIGN_PARAGRAPH, Planter
from coherlint_trainer.files import Row, TrainerError
from coherlint_trainer.passage.corpus import read_row
from coherlint_trainer.pipeline import tracked


class _Plan(NamedTuple):
    families: tuple[str, ...]
    passed: tuple[float, float]
    """The share of sound runs that the screen passes, in docs and in plain prose."""
    priors: tuple[float, float]
    """The odds of the fault in each. They are higher in prose, where noise is rarer."""
    cheap: tuple[str, ...]
    read: tuple[str, ...]


_TOPIC = (
    "strange_words",
    "near",
    "around",
    "page",
    "closest",
    "parted",
    "cohesion",
    "weight",
    "length",
)
_TOPIC_READ = ("word_match", "off_topic", "break_before", "break_after", "is_first", "is_last")
PLANS = {
    RunFault.STRAY_SENTENCE: _Plan(
        ("off-topic", "pasted"),
        (1 / 75, 1 / 10),
        (0.02, 0.2),
        _TOPIC,
        (*_TOPIC_READ, "opens_paragraph", "closes_paragraph"),
    ),
    RunFault.FOREIGN_PARAGRAPH: _Plan(
        (FOREIGN_PARAGRAPH,),
        (1 / 30, 1 / 10),
        (0.04, 0.2),
        (*_TOPIC, "shared_words", "closest_paragraph"),
        _TOPIC_READ,
    ),
    RunFault.SHUFFLED_PARAGRAPH: _Plan(
        ("shuffled", "backwards"),
        (1 / 8, 2 / 5),
        (0.06, 0.09),
        ("opens_well", "chained", "first_to_heading", "first_to_before", "last_to_after"),
        ("disorder", "skips", "goes_back", "break_before", "count"),
    ),
}
_FEWEST = 5
"""Of sound and of faulty runs, for a regression."""


@dataclass
class Cases:
    """The runs of one page that count as sound, or as faulty."""

    page: Page
    evidence: Evidence
    runs: dict[RunFault, list[range]]
    is_prose: bool
    is_faulty: bool


class Dataset(NamedTuple):
    table: Table
    is_prose: NDArray[np.bool_]
    is_faulty: NDArray[np.bool_]


def fit(docs: Sequence[Row], prose: Sequence[Row], scorer: Scorer, count: int) -> Row:
    pages = [*_cases(docs, False, scorer, count), *_cases(prose, True, scorer, count)]
    everything = {fault: dataset(pages, fault) for fault in RunFault}
    screens = {fault: fit_screen(everything[fault], PLANS[fault]) for fault in RunFault}
    with ThreadPoolExecutor(default_threads()) as pool:  # most pages have only one suspect
        done = pool.map(lambda cases: read_suspects(cases, screens, scorer), pages)
        list(tracked(done, "reading suspects", len(pages)))
    verdicts = {
        fault: fit_verdict(dataset(pages, fault), everything[fault], screens[fault], PLANS[fault])
        for fault in RunFault
    }
    return {"screens": screens, "verdicts": verdicts}


def _cases(rows: Sequence[Row], is_prose: bool, scorer: Scorer, count: int) -> Iterator[Cases]:
    def cases(document: Document, planted: Sequence[tuple[str, list[Span]]]) -> Cases:
        page = Page(document, "")
        runs = {fault: some for fault, some in screened_runs(page) if fault}
        for fault in runs if planted else ():
            spans = [s for family, some in planted if family in PLANS[fault].families for s in some]
            changed = {s.index for span in spans if (s := page.sentence_at(span.end - 1))}
            runs[fault] = [run for run in runs[fault] if changed.intersection(run)]
        evidence = Evidence(section_texts(document), scorer.parts.vectors)
        return Cases(page, evidence, runs, is_prose, bool(planted))

    planter = Planter(rows)
    yield from (cases(page, ()) for page in map(read_row, rows) if page.english_sections)
    families = [family for plan in PLANS.values() for family in plan.families]
    yield from (cases(*crowded) for crowded in planter.crowded(families, count))


def read_suspects(cases: Cases, screens: dict[RunFault, Row], scorer: Scorer) -> None:
    """Keep the runs that pass their screen, and have the network read them."""
    for fault, runs in cases.runs.items():
        odds = log_odds(screens[fault], fault_table(cases.evidence, fault, runs)) if runs else ()
        cases.runs[fault] = [run for run, some in zip(runs, odds, strict=True) if some > 0]
    suspects = [run for runs in cases.runs.values() for run in runs]
    scores = score_page(section_texts(cases.page.document), scorer, None, None, suspects, True)
    cases.evidence.set_readings([verdict.reading for verdict in scores.verdicts.values()])


def dataset(pages: Sequence[Cases], fault: RunFault) -> Dataset:
    some = [cases for cases in pages if cases.runs[fault]]
    sizes = [len(cases.runs[fault]) for cases in some]
    is_faulty = np.repeat([cases.is_faulty for cases in some], sizes)
    if min(is_faulty.sum(), len(is_faulty) - is_faulty.sum()) < _FEWEST:
        raise TrainerError(
            f"the held-out pages have too little prose to learn a {fault} from: "
            "add some, or set calibration.faults = 0"
        )
    tables = [fault_table(cases.evidence, fault, cases.runs[fault]) for cases in some]
    table = {name: np.concatenate([each[name] for each in tables]) for name in tables[0]}
    return Dataset(table, np.repeat([cases.is_prose for cases in some], sizes), is_faulty)


def fit_screen(data: Dataset, plan: _Plan) -> Row:
    """Its bias, and the weight of `plain`, are set to pass the planned shares."""
    weights = _regression(data.table, plan.cheap, data.is_faulty, _balance(data, data, (1.0, 1.0)))
    odds, sound = log_odds(weights, data.table), ~data.is_faulty
    docs, prose = (
        np.quantile(odds[sound & (data.is_prose == kind)], 1 - share)
        for kind, share in enumerate(plan.passed)
    )
    return _rounded(weights | {"bias": weights["bias"] - docs, "plain": docs - prose})


def fit_verdict(passed: Dataset, everything: Dataset, screen: Row, plan: _Plan) -> Row:
    table = passed.table | {"screen": log_odds(screen, passed.table)}
    counts = _balance(passed, everything, plan.priors)
    return _rounded(_regression(table, ("screen", "plain", *plan.read), passed.is_faulty, counts))


def _balance(data: Dataset, whole: Dataset, priors: tuple[float, float]) -> NDArray[np.float64]:
    """What each row counts for, so that the faults of `whole` have the prior odds."""
    counts = np.ones(len(data.is_faulty))
    for kind, prior in enumerate(priors):
        faulty = whole.is_faulty[whole.is_prose == kind]
        counts[data.is_faulty & (data.is_prose == kind)] = (
            prior * (~faulty).sum() / max(1, faulty.sum())
        )
    return counts


def _regression(
    table: Table, names: Sequence[str], labels: NDArray[np.bool_], counts: NDArray[np.float64]
) -> Row:
    fitted = LogisticRegression(max_iter=1000)
    fitted.fit(np.column_stack([table[name] for name in names]), labels, counts)
    return dict(zip(("bias", *names), (*fitted.intercept_, *fitted.coef_[0]), strict=True))


def _rounded(weights: Row) -> Row:
    return {name: round(float(weight), 3) for name, weight in weights.items()}
