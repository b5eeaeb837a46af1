from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from coherlint.models.encoding import MAX_TOKENS, Encoder
from coherlint.models.passages import PARAGRAPH, MarkedSentence, cores


@settings(derandomize=True, database=None)
@given(st.lists(st.tuples(st.integers(1, 900), st.booleans()), min_size=1, max_size=30))
def test_passages_cover_each_sentence_once(shapes):
    units = [MarkedSentence("x" * length, PARAGRAPH * opens) for length, opens in shapes]
    assert [at for core in cores(units) for at in core] == list(range(len(units)))


@settings(derandomize=True, database=None)
@given(st.lists(st.integers(100, 300), min_size=5, max_size=12), st.integers(1, 900))
def test_a_long_paragraph_is_cut_the_same_wherever_it_stands(lengths, before):
    long = [MarkedSentence("x" * n, "" if at else PARAGRAPH) for at, n in enumerate(lengths)]
    short = [MarkedSentence("x" * before, PARAGRAPH)]
    among = [*map(len, cores(short + long + short))]
    assert among == [1, *map(len, cores(long)), 1]


def test_any_passage_fits_the_model_and_marks_in_text_stay_text():
    encoder = Encoder(
        (Path(__file__).parents[1] / "released/model/tokenizer.json").read_text("utf-8")
    )
    encoded = encoder.passage(["#", "%$" * 400, "Write [SEP] here.", "^&" * 400])
    assert len(encoded.ids) <= MAX_TOKENS
    assert encoded.ids.count(encoder.separator) == 4 and len(encoded.spans) == 3
