import pytest

from coherlint.analysis.stack.signposts import signpost_faults

ESSAY = ["Towns need trees.", "First, they cool.", "Another reason is air.", "Finally, birds."]


def faults(openings):
    found = (faults._asdict() for faults in signpost_faults(openings))
    return [{name for name, x in some.items() if x and name != "counts_on"} for some in found]


@pytest.mark.parametrize(
    "openings",
    [
        [*ESSAY, "In conclusion, plant them."],
        ["It is easy.", "One way is this.", "Secondly, that.", "My third point.", "To sum up, go."],
        ["First-class functions help.", "Seconds count.", "Thence it goes."],
    ],
)
def test_a_sound_order_has_no_fault(openings):
    assert not any(faults(openings))


def test_each_fault_is_found_at_its_paragraph():
    order = [ESSAY[2], ESSAY[0], ESSAY[3], ESSAY[1], "Overall, yes.", "They grow."]
    expected = ["lacks_earlier", "", "lacks_earlier", "counts_back", "", "after_closing"]
    assert faults(order) == [{name} - {""} for name in expected]
