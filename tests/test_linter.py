import pickle
from dataclasses import replace

import pytest

from coherlint import Linter, SettingsError
from pages import CLEAN, INTRUDER, SLIPPED


def test_a_clean_page_passes(linter):
    report = linter.check(CLEAN, filename="README.md")
    assert report.findings == []
    assert report.score == linter.score(CLEAN).score
    thorough = linter.with_rules(sensitivity="high")
    assert thorough.check(CLEAN).score == linter.score(CLEAN).score > thorough.check(SLIPPED).score


def test_a_report_can_be_copied_and_pickled(linter):
    report = linter.check(SLIPPED)
    assert pickle.loads(pickle.dumps(report)) == replace(linter.check(SLIPPED)) == report
    assert report.score == linter.score(SLIPPED).score


def test_a_report_keeps_its_score_after_closing(linter):
    closed = Linter(cache=False)
    report = closed.check(CLEAN)
    closed.close()
    assert (report.findings, report.score) == ([], linter.score(CLEAN).score)


def test_other_languages_are_skipped_and_counted(linter):
    text = CLEAN + "\nDie Tür ist nicht offen. Die Tür ist nicht offen.\n"
    report = linter.check(text)
    assert (report.findings, report.foreign_paragraphs) == ([], [(9, 1)])
    assert [s.score for s in linter.score(text).sentences[-2:]] == [None, None]


def test_documents_of_any_length_get_a_score(linter):
    sound = [sentence.text for sentence in linter.score(CLEAN).sentences]
    faulty = [*sound[:2], INTRUDER, *sound[2:]]
    scores = linter.score_documents([sound, faulty, [], ["One."], sound[:2], ["word " * 5000] * 3])
    assert scores[0] > scores[1]
    assert len(scores) == 6 and all(0 <= score <= 1 for score in scores)


def test_an_unknown_rule_is_refused():
    with pytest.raises(SettingsError, match="did you mean 'garbled'"):
        Linter(select=["garbeld"])
