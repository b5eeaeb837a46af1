from coherlint.models.adapters.passage import PassageAdapter
from coherlint.models.passages import PARAGRAPH, MarkedSentence


def test_an_intruder_is_not_made_up_for_by_its_neighbours_order():
    def overall(*rows):
        units = [MarkedSentence("Text.", "" if at else PARAGRAPH) for at in range(len(rows))]
        return PassageAdapter().assemble(units, [sum(rows, ())]).overall

    unsure, sure, intruder = (0, -9, -1, -9, -9), (0, -9, -4, -9, -9), (0, 1, -4, -9, -9)
    assert overall(*[unsure] * 6) > overall(*[sure] * 5, intruder)
    assert overall(*[unsure] * 6) < overall(*[sure] * 6)
