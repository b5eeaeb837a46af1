from collections import Counter

from coherlint import Linter
from coherlint.models.adapters.encoder import CONTEXT, EncoderAdapter
from coherlint.readers import read
from pages import ESSAY, HOW_TO, joined


def test_each_sentence_is_judged_once_for_findings_and_scores(monkeypatch):
    def counted(adapter, runtime, request):
        judged.update(line for line in request if not line.startswith(CONTEXT))
        return infer(adapter, runtime, request)

    judged, infer, page = Counter(), EncoderAdapter.infer, f"{joined(HOW_TO)}\n{joined(ESSAY)}"
    monkeypatch.setattr(EncoderAdapter, "infer", counted)
    linter = Linter(cache=False)
    assert linter.check(page).score == linter.score(page).score
    assert [*judged.values()] == [1] * len(read(page).sentences)


def test_a_score_is_the_same_for_any_threads_and_rules(linter):
    page, other = joined(HOW_TO), Linter(cache=False, threads=3)
    scored = other.with_rules(select=["leftover"]).score(page)
    assert other.check(page).score == scored.score == linter.score(page).score
    assert scored.sentences == linter.score(page).sentences
