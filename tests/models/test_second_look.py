"""The second reading of a sentence that looks off topic."""

from hypothesis import given, settings
from hypothesis import strategies as st

from coherlint.models.adapters import passage
from coherlint.models.adapters.base import Verdict
from coherlint.models.passages import PARAGRAPH, MarkedSentence
from coherlint.models.second_look import second_looks
from pages import INTRUDER, PASTED

DOUBTED, SOUND = Verdict(0.01, "off-topic"), Verdict(0.9, "off-topic")
LONG_PAGE = f"""{PASTED}
The cache holds up to a thousand responses. When it is full, the server drops the response that was
used least recently. You can raise this limit if the server has memory to spare.

Responses that carry a cookie are never cached. They belong to one user, so the server fetches them
afresh for every request.
"""


@settings(derandomize=True, database=None)
@given(st.lists(st.tuples(st.integers(1, 400), st.booleans(), st.booleans()), max_size=30))
def test_a_look_reads_the_row_of_its_own_doubted_sentence(shapes):
    units = [
        MarkedSentence(f"{n}{'x' * size}", PARAGRAPH * new)
        for n, (size, new, _) in enumerate(shapes)
    ]
    verdicts = [DOUBTED if doubted else SOUND for *_, doubted in shapes]
    for look in second_looks("Title", units, verdicts):
        assert verdicts[look.sentence] is DOUBTED
        assert look.request[1 + look.sentence - look.start] == units[look.sentence].marked


def test_only_a_sentence_with_unseen_context_is_read_again():
    units = [MarkedSentence("x" * 100)] * 12
    verdicts = [SOUND, Verdict(0.01, "garbled"), DOUBTED, DOUBTED, *[SOUND] * 8]
    assert [look.sentence for look in second_looks("", units, verdicts)] == [2, 3]
    assert second_looks("", units[:5], verdicts[:5]) == []


def test_a_second_look_moves_one_score_and_keeps_the_intruder(linter, monkeypatch):
    twice = linter.score(LONG_PAGE).sentences
    assert [finding.text for finding in linter.check(LONG_PAGE).findings] == [INTRUDER]
    monkeypatch.setattr(passage, "second_looks", lambda *_: [])
    once = linter.score(LONG_PAGE).sentences
    assert [a.text for a, b in zip(once, twice, strict=True) if a != b] == [INTRUDER]
