"""The `json` format of `coherlint score`."""

from collections.abc import Iterator

from coherlint.reports.json import Json, json_document, json_range, rounded
from coherlint.reports.reporter import Reporter, Tally
from coherlint.results import ScoreReport


class JsonScores(Reporter[ScoreReport]):
    def end(self, tally: Tally) -> Iterator[str]:
        yield json_document(self.model_name, [*map(_file, self.kept)])


REPORTER = JsonScores


def _file(report: ScoreReport) -> Json:
    return {
        "path": report.path,
        "score": rounded(report.score),
        "percentile": report.checked.percentile,
        "sentences": [
            {**json_range(s.start, s.end), "text": s.text, "score": rounded(s.score)}
            for s in report.sentences
        ],
        "windows": [{"sentences": w.sentences, "score": rounded(w.score)} for w in report.windows],
    }
