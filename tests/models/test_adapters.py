from coherlint.models.adapters.base import FaultOdds, SectionText
from coherlint.models.adapters.passage import PassageAdapter
from coherlint.models.passages import PARAGRAPH, MarkedSentence


def test_an_intruder_is_not_made_up_for_by_its_neighbours_order():
    def overall(*rows):
        units = [MarkedSentence("Text.", "" if at else PARAGRAPH) for at in range(len(rows))]
        output = tuple(logit for row in rows for logit in (*row, 0, 0, 0))
        return (
            PassageAdapter().score_lists([SectionText("", units)], lambda _: [[output]])[0].overall
        )

    unsure, sure, intruder = (0, -9, -1, -9, -9), (0, -9, -4, -9, -9), (0, 1, -4, -9, -9)
    assert overall(*[unsure] * 6) > overall(*[sure] * 5, intruder)
    assert overall(*[unsure] * 6) < overall(*[sure] * 6)


def test_a_reading_has_log_odds_and_the_join_to_the_next_sentence():
    first, second = PassageAdapter.readings((1, 2, 3, 4, 5, 1, 7, 8, 0, 0, 0, 0, 0, 2, 1, 0))
    assert first == FaultOdds(1, 2, 3, 4, 6, 7, -1, -2)
    assert second == FaultOdds(0, 0, 0, 0, -1, -2, 0, 0)
