"""Faults of whole paragraphs, the labels of joins, and the model-written text."""

from itertools import islice, pairwise
from random import Random

import pytest

from coherlint.models.classes import FOLLOWS, GARBLED, GOES_BACK, OFF_TOPIC, SKIPS, SOUND
from coherlint.models.passages import PARAGRAPH, MarkedSentence
from coherlint_trainer import written
from coherlint_trainer.data import FIT, TEST, held_out_prose
from coherlint_trainer.passage.corpus import Page, collect
from coherlint_trainer.passage.joins import UNKNOWN, join_labels, places_of
from coherlint_trainer.passage.rearrangements import REARRANGEMENTS, Excerpt, paragraphs_shuffled
from coherlint_trainer.passage.synthesis import synthesise
from coherlint_trainer.pipeline import SAMPLE_DATA


def numbered(page):
    """Eight paragraphs of two sentences, each of which names its page and position."""
    units = [
        MarkedSentence(f"This is sentence {at} of page {page} .", "" if at % 2 else PARAGRAPH)
        for at in range(16)
    ]
    return Page(str(page), "docs", "own", [("Title", units)])


@pytest.mark.parametrize("family", [*REARRANGEMENTS, "shuffled", "backwards", "pasted"])
def test_a_join_is_labelled_by_where_its_two_sentences_stood(family):
    pages, broken = [*map(numbered, range(4))], 0
    for sample in islice(synthesise(pages, {"docs": 1}, {"docs": {family: 1}}, seed=0), 80):
        places = [(int(w[-2]), int(w[-5])) for w in map(str.split, sample.lines[1:])]
        assert len(sample.joins) == len(sample.labels) == len(places)
        for (before, place), join in zip(pairwise(places), sample.joins[1:], strict=True):
            step = place[1] - before[1] if place[0] == before[0] else 99
            assert join == (FOLLOWS if step == 1 else SKIPS if step > 1 else GOES_BACK)
        assert (sample.joins[0] == UNKNOWN) == sample.lines[0].endswith("§")
        broken += any(join > FOLLOWS for join in sample.joins)
    assert broken == 0 if family == "paragraphs-kept" else broken > 15


def test_shuffled_paragraphs_come_with_a_passage_in_the_right_order():
    families = {"docs": {"paragraphs-shuffled": 1}}
    for sample in islice(synthesise([*map(numbered, range(4))], {"docs": 1}, families, 0), 40):
        places = [int(line.split()[-5]) for line in sample.clean_original[1:]]
        assert len(places) > 2 and places == [*range(places[0], places[-1] + 1)]
        assert sample.clean_original[0].endswith("§") == bool(places[0])


def test_a_rewritten_or_repeated_sentence_has_no_known_place():
    units = [MarkedSentence(text) for text in "ABCDBE"]
    changed = [MarkedSentence(text) for text in "ABCxEy"]
    labels = [SOUND, SOUND, SOUND, GARBLED, SOUND, OFF_TOPIC]
    joins = join_labels(changed, labels, places_of(units), opens=True)
    assert joins == [FOLLOWS, UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, SKIPS]


@pytest.mark.parametrize("count", range(2, 7))
def test_a_shuffle_breaks_every_join(count):
    order = paragraphs_shuffled(Excerpt([[at] for at in range(count)], Random(count), []))
    assert sorted(order) == [[at] for at in range(count)]
    assert all(b != a + 1 for (a,), (b,) in pairwise([[-1], *order]))


def test_a_wrong_ending_comes_with_the_right_one(monkeypatch):
    pages = list(collect(SAMPLE_DATA, ["roc"], 0.1))
    opening = [unit.text for unit in pages[0].sections[0][1][:-1]]
    endings = {written.digest(opening): ("All went well.", "All went wrong.")}
    monkeypatch.setattr(written, "_endings", lambda: endings)
    sample = next(synthesise(pages, {"roc": 1}, {"roc": {"wrong-ending": 1}}, seed=0))
    assert sample.lines[:-1] == sample.clean_original[:-1] and len(sample.lines) == 6
    assert (sample.lines[-1], sample.clean_original[-1]) == ("All went wrong.", "All went well.")
    assert sample.labels == [SOUND] * 4 + [OFF_TOPIC]


def test_prose_for_training_fitting_and_testing_does_not_overlap():
    trained = {f"{p.name}.txt" for p in collect(SAMPLE_DATA, ["prose"], 0.1) if not p.held_out}
    fit, test = ({r["id"] for r in held_out_prose(SAMPLE_DATA, s, 10**7)} for s in (FIT, TEST))
    assert min(map(len, (trained, fit, test))) > 50
    assert len(trained | fit | test) == len(trained) + len(fit) + len(test)
