"""The faults that the trainer makes."""

from itertools import islice
from random import Random

import numpy as np
import pytest
import torch

from coherlint.models.classes import GARBLED, OFF_TOPIC, SOUND
from coherlint.models.encoding import Encoder
from coherlint.models.folder import BUNDLED
from coherlint.models.passages import MarkedSentence
from coherlint_trainer.files import TrainerError
from coherlint_trainer.onnx_export import check_agreement
from coherlint_trainer.paper import methods, syntax, windows
from coherlint_trainer.passage.corpus import Page, collect
from coherlint_trainer.passage.faults import FAMILIES
from coherlint_trainer.passage.kin import Kin
from coherlint_trainer.passage.synthesis import synthesise
from coherlint_trainer.passage.training import batches
from coherlint_trainer.pipeline import SAMPLE_DATA
from coherlint_trainer.ssn.networks import Similarity, contrastive_loss, padded


@pytest.mark.parametrize("family", sorted(FAMILIES.keys() - {"stop-forgotten"}))
def test_a_family_labels_what_it_changed_and_leaves_no_giveaway(family):
    pages = list(collect(SAMPLE_DATA, ["docs"], 0.1))
    known = {unit.text for page in pages for _, units in page.sections for unit in units}
    samples = list(islice(synthesise(pages, {"docs": 1}, {"docs": {family: 1}}, seed=0), 60))
    assert sum(any(sample.labels) for sample in samples) > 20
    for sample in samples:
        assert any(sample.labels) == bool(sample.families)
        for line, label, intact in zip(sample.lines[1:], sample.labels, sample.intact, strict=True):
            text = line.strip("¶•■→ ")
            assert line == " ".join(line.split())
            assert text in known or label >= GARBLED or family == "recast"
            assert label != SOUND or text in known
            if label == GARBLED:
                head = " ".join(line.split()[:intact]).strip("¶• ")
                assert any(sentence.startswith(head) for sentence in known)


@pytest.mark.parametrize("family", sorted(FAMILIES.keys() - {"stop-forgotten", "remnant"}))
def test_length_and_case_do_not_give_a_fault_away(family):
    """A remnant is short and in lower case by its nature, and a cut-off sentence is short."""
    pages = list(collect(SAMPLE_DATA, ["docs"], 0.1))
    texts = {False: [], True: []}
    for sample in islice(synthesise(pages, {"docs": 1}, {"docs": {family: 1}}, seed=0), 200):
        for line, label in zip(sample.lines[1:], sample.labels, strict=True):
            texts[label != SOUND].append(line.strip("¶•■→ "))
    lengths = sorted(map(len, texts[False]))
    usual = [lengths[0] <= len(text) <= lengths[-1] for text in texts[True]]
    sound, faulty = (np.mean([text[0].islower() for text in some]) for some in texts.values())
    assert abs(sound - faulty) < 0.1
    assert np.mean(usual) > 0.6 or family == "cut-off"


def test_a_clean_original_is_the_passage_before_its_one_fault_and_shares_its_batch():
    pages = list(collect(SAMPLE_DATA, ["docs", "roc"], 0.1))
    families = {"docs": {"pasted": 1}, "general": {"spliced": 1}, "roc": {"kindred": 1}}
    samples = list(islice(synthesise(pages, {"docs": 1, "roc": 1}, families, 0, ["roc"]), 80))
    assert {(s.source, *s.families) for s in samples if s.clean_original} == {("roc", "kindred")}
    encoder = Encoder((BUNDLED / "tokenizer.json").read_text(encoding="utf-8"))
    compared = 0
    for batch in islice(batches(samples, encoder, 400, 2, 0), 30):
        for at, (_, sample) in enumerate(batch):
            if sample.clean_original:
                clean_original, compared = batch[at + 1][1], compared + 1
                changed = [a != b for a, b in zip(sample.lines, clean_original.lines, strict=True)]
                assert changed[1:] == sample.labels and not any(clean_original.labels)
    assert compared > 10


@pytest.mark.parametrize("family", ["stray", "excerpted"])
def test_a_sentence_from_elsewhere_on_the_page_has_one_label(family):
    pages = list(collect(SAMPLE_DATA, ["docs"], 0.1))
    samples = islice(synthesise(pages, {"docs": 1}, {"docs": {family: 1}}, seed=0), 60)
    assert {label for sample in samples for label in sample.labels} == {SOUND, OFF_TOPIC}


def test_a_recast_sentence_keeps_to_the_people_of_its_new_story():
    texts = ["Ada lost her key.", "Then Ada sat down.", "Bo saw Cy.", "Then Bo ran.", "Cy hid."]
    kin = Kin(
        [Page("a", "roc", "roc", [("", [MarkedSentence(text) for text in ["then", *texts]])])]
    )
    story = "Ada lost her key."
    assert kin.recast("Bo took her hat.", story) == "Ada took her hat."
    assert kin.recast("Bo took his hat.", story) is kin.recast("Bo saw Cy.", story) is None


def test_an_export_that_disagrees_is_refused():
    with pytest.raises(TrainerError, match="correlates only"):
        check_agreement([1, 2, 3, 4], [2, 1, 4, 2])


@pytest.mark.parametrize("seed", range(20))
def test_algorithm_1_takes_windows_that_do_not_overlap(seed):
    found = list(windows.one_window_a_group([str(n) for n in range(30)], Random(seed)))
    numbers = [[int(text) for text in window] for window in found]
    assert all(window == list(range(window[0], window[0] + 3)) for window in numbers)
    assert 5 <= len(found) == len({n for window in numbers for n in window}) / 3


def test_windows_are_cleaned_filtered_and_kept_from_the_test_sets():
    runs = [
        ("a", ["See <b>the</b> ﬁle at https://example.invalid now.", "Two.", "Three."]),
        ("b", ["One.", "the  kettle boiled", "Three."]),
        ("c", ["One.", "Bad.", "Three."]),
    ]
    found = windows.candidates(runs, "own", windows.sentences_of_test_sets(SAMPLE_DATA), Random(0))
    judged = windows.acceptable(found, lambda texts: [t != "Bad." for t in texts], 0.5)
    assert [(w.sentences[0], ok) for w, ok in judged] == [
        ("See the file at now.", True),
        ("One.", False),
    ]


@pytest.fixture(scope="module")
def made():
    """Negatives of each method, where a shorter sentence counts as more acceptable."""
    runs = list(windows.documents(SAMPLE_DATA, "roc", 0, Random(0)))
    positives = [
        windows.Window(texts[at : at + 3], "roc", name, "train")
        for name, texts in runs
        for at in range(3)
    ]
    texts = sorted({text for window in positives for text in window.sentences})
    parsed = dict(zip(texts, syntax.parse(texts, 1), strict=True))

    def embed(texts):
        counts = np.array([[text.count(letter) for letter in "abcdefghijklmnop"] for text in texts])
        return counts / np.linalg.norm(counts, axis=1, keepdims=True)

    def negatives(method, keep=1.0):
        material = methods.Material(
            positives,
            parsed,
            lambda ts: [-len(t) for t in ts],
            embed,
            Random(0),
            round(keep * len(positives)),
        )
        found = methods.negatives(method, material)
        assert found
        changes = [
            [(a, b) for a, b in zip(w.original, w.sentences, strict=True) if a != b] for w in found
        ]
        return list(zip(found, changes, strict=True))

    return negatives, parsed, dict(runs)


def test_m1_changes_two_sentences_outside_their_subjects(made):
    negatives, parsed, _ = made
    counts = [len(changes) for _, changes in negatives("M1")]
    assert max(counts) == 2 and counts.count(2) > 0.8 * len(counts)
    for _, changes in negatives("M1"):
        for before, after in changes:
            first = min(start for _, start, _ in parsed[before].phrases)
            assert after.split()[:first] == before.split()[:first]


def test_m2_keeps_the_most_acceptable_share(made):
    everything, kept = (
        [len(after) for _, ((_, after),) in made[0]("M2", keep)] for keep in (1, 0.35)
    )
    assert kept == sorted(everything)[:10]


@pytest.mark.parametrize("method", ["M3", "M4"])
def test_intruders_come_from_another_document(made, method):
    negatives, parsed, documents = made
    for window, ((_, intruder),) in negatives(method):
        assert intruder in parsed and intruder not in documents[window.document]


def test_m4_draws_a_tenth_as_many_sentences_as_there_are_windows(made, monkeypatch):
    draws, sample = [], Random.sample

    def noted(rng, population, count):
        draws.append((len(population) // 3, count))
        return sample(rng, population, count)

    monkeypatch.setattr(Random, "sample", noted)
    made[0]("M4")
    assert draws and all(count == round(windows / 10) for windows, count in draws)


def test_m4_keeps_to_its_overlap(made):
    negatives, parsed, _ = made

    def lemmas(*texts):
        pairs = (
            pair
            for text in texts
            for pair in zip(parsed[text].lemmas, parsed[text].tags, strict=True)
        )
        return {lemma for lemma, tag in pairs if tag in methods.SALIENT_WITH_PRONOUNS}

    for window, ((_, intruder),) in negatives("M4"):
        assert (
            0.3 <= len(lemmas(intruder) & lemmas(*window.original)) / len(lemmas(intruder)) <= 0.6
        )


def test_m5_moves_words_and_m6_drops_them(made):
    def words(text):
        return sorted(text.lower().strip(".").split())

    for _, ((before, after),) in made[0]("M5"):
        assert words(before) == words(after) and after[0].isupper()
    for _, ((before, after),) in made[0]("M6"):
        assert len(words(after)) < len(words(before)) and " ." not in after and after[0].isupper()


def test_the_two_readings_of_equation_3():
    positive, negative = torch.tensor([1.0, 0.0]), torch.tensor([0.8, 0.2])
    assert contrastive_loss(positive, negative, 0.5, False).item() == pytest.approx(0.125 + 0.32)
    assert contrastive_loss(positive, negative, 0.5, True).item() == pytest.approx(0.125 + 0.02)


@pytest.mark.parametrize("attention", [False, True])
def test_padding_does_not_change_an_embedding(attention):
    arm, table = Similarity(8, 2, attention), torch.randn(9, 8)
    alone, batched = (
        arm(table[ids], mask)[0] for ids, mask in map(padded, ([[1, 2]], [[1, 2], [3] * 7]))
    )
    assert torch.allclose(alone, batched, atol=1e-6)


def test_parsing_in_two_processes_keeps_the_order():
    texts = [f"The train {number} left from the station." for number in range(300)]
    assert list(syntax.parse(texts, 2)) == list(syntax.parse(texts, 1))
