"""Weigh a page's evidence: what the network should read, what is at fault, and the page's score."""

import math
from collections.abc import Sequence

from coherlint.analysis.stack.evidence import Evidence
from coherlint.analysis.stack.fault_tables import fault_table
from coherlint.analysis.stack.place_tables import place_tables
from coherlint.analysis.stack.regressions import Regressions, Table, log_odds
from coherlint.models.adapters.base import Scores, SectionText, Verdict, mean_windows, sigmoid
from coherlint.models.adapters.passage import PassageAdapter
from coherlint.models.classes import RunFault
from coherlint.models.folder import REGRESSIONS
from coherlint.models.parts import ModelParts


class PageRegressions:
    """For sections with at least one sentence among them."""

    def __init__(self, sections: Sequence[SectionText], parts: ModelParts) -> None:
        self._evidence, self._weights = (
            Evidence(sections, parts.vectors),
            parts.load(REGRESSIONS, Regressions),
        )
        self._running, self._read = parts.running, set[int]()

    def suspects(self, fault: RunFault, runs: Sequence[range]) -> list[range]:
        """Those of the runs that pass the screen."""
        odds = self.screen_odds(fault, runs)
        return [run for run, some in zip(runs, odds, strict=True) if some > 0]

    def screen_odds(self, fault: RunFault, runs: Sequence[range]) -> list[float]:
        return [*map(float, self._table(fault, runs)["screen"])] if runs else []

    def revised(self, scored: Sequence[Scores]) -> list[Scores]:
        """Take in what the network says of each section, and judge its sentences' topic anew."""
        readings = [verdict.fault_odds for scores in scored for verdict in scores.sentences]
        self._evidence.set_readings(readings)
        self._read = {at for at, reading in enumerate(readings) if reading}
        runs = [range(at, at + 1) for at in sorted(self._read)]
        odds = iter(self.odds(RunFault.STRAY_SENTENCE, runs))

        def revised(verdict: Verdict) -> Verdict:
            if verdict.fault_odds is None:
                return verdict
            return PassageAdapter.verdict(verdict.fault_odds._replace(off_topic=next(odds)))

        verdicts = ([*map(revised, scores.sentences)] for scores in scored)
        return [
            Scores(some, mean_windows(some), scores.overall)
            for some, scores in zip(verdicts, scored, strict=True)
        ]

    def soundness(self, fault: RunFault, runs: Sequence[range]) -> list[float]:
        """The chance that each run is free of the fault. One that was not read is taken to be."""
        read = [run for run in runs if self._read.issuperset(run)]
        odds = dict(zip(read, self.odds(fault, read), strict=True))
        return [sigmoid(-odds.get(run, -math.inf)) for run in runs]

    def score(self) -> float:
        """Once the network has read every sentence."""
        with self._running():
            return self._weights.score(place_tables(self._evidence))

    def odds(self, fault: RunFault, runs: Sequence[range]) -> list[float]:
        """The log odds of the fault, for runs that have been read."""
        if not runs:
            return []
        table = self._table(fault, runs)
        with self._running():
            return [*map(float, log_odds(self._weights.verdicts[fault], table))]

    def _table(self, fault: RunFault, runs: Sequence[range]) -> Table:
        table = fault_table(self._evidence, fault, runs)
        with self._running():
            return table | {"screen": log_odds(self._weights.screens[fault], table)}
