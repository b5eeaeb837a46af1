"""Pairs of a short held-out text and a damaged copy, which the page's score must tell apart."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice, takewhile
from pathlib import Path
from random import Random
from typing import NamedTuple

from coherlint.models.classes import SOUND
from coherlint.models.passages import PARAGRAPH, MarkedSentence, unit_size
from coherlint.scoring.page import list_units
from coherlint_trainer.data import FIT, TEST, find_data, general_split
from coherlint_trainer.files import Row, read_rows
from coherlint_trainer.passage.corpus import Page, docs_page, general_pages, read_row
from coherlint_trainer.passage.faults import FAMILIES, Draft, is_whole
from coherlint_trainer.passage.rearrangements import (
    REARRANGEMENTS,
    Excerpt,
    paragraphs_with_lists,
    unbroken_runs,
)
from coherlint_trainer.passage.sampling import PageDonors, SourceSampler
from coherlint_trainer.written import ESSAYS, SUMMARIES

Units = list[MarkedSentence]
_LONGEST_CHARS, _LIST_CHARS = 2800, 800
_OTHER_FAULTS = {
    "paragraph-moved": "moved", "paragraph-dropped": "moved", "pasted": "stray", "stray": "stray",
    "shuffled": "moved", "spliced": "broken", "cut-off": "broken", "repeated": "repeated",
}  # fmt: skip
"""Each text gets one of these families too, which counts under this kind."""


class Pair(NamedTuple):
    kind: str
    heading: str
    sound: Units
    damaged: Units
    is_list: bool = False
    """Whether it is read as `score_documents` reads a list of sentences."""


def damaged_pairs(
    data: Path, docs: Sequence[Row], prose: Sequence[Row], count: int
) -> Iterator[Pair]:
    rng = Random(0)
    own, plain = (
        [p for row in rows if (p := docs_page(row, read_row(row), True)).sections]
        for rows in (docs, prose)
    )
    yield from _of_paragraphs("docs", SourceSampler(own, rng), count)
    yield from _of_paragraphs("prose", SourceSampler(plain, rng), count // 3)
    essays = [*general_pages(ESSAYS, "essays")]
    yield from _of_paragraphs("essays", SourceSampler(essays, rng), count // 3)
    yield from islice(_extracts(SourceSampler(plain, rng)), 2 * count // 3)
    for row in islice(read_rows(SUMMARIES), count):
        yield Pair("summary", "", list_units(row["good"]), list_units(row["poor"]), True)
    if path := find_data(data, "corpus/wki"):
        pages = [page for page in general_pages(path, "wki") if general_split(page.name) != TEST]
        yield from islice(_intruders(SourceSampler(pages, rng)), count)
    if path := find_data(data, "corpus/roc"):
        pages = [page for page in general_pages(path, "roc") if general_split(page.name) == FIT]
        yield from islice(_endings(SourceSampler(pages, rng)), 2 * count // 3)


def _of_paragraphs(name: str, sampler: SourceSampler, count: int) -> Iterator[Pair]:
    """Three to six neighbouring paragraphs, damaged in several ways."""
    rng = sampler.rng
    for page, heading, paragraphs in islice(_excerpts(sampler), count):
        sound = [*chain(*paragraphs)]
        donors, donor = PageDonors(sampler, page, sound), sampler.foreign_paragraph(page)
        mixed = rng.sample(sound, len(sound))
        copies = {
            "sentences-shuffled": [
                a._replace(text=b.text) for a, b in zip(sound, mixed, strict=True)
            ]
        }
        for family in "paragraphs-shuffled", "paragraph-foreign", rng.choice([*_OTHER_FAULTS]):
            if family in REARRANGEMENTS:
                copies[family] = [*chain(*REARRANGEMENTS[family](Excerpt(paragraphs, rng, donor)))]
            elif FAMILIES.get(family, _repeat)(draft := Draft([*sound], rng, donors)):
                copies[family] = draft.units
        if rng.random() < 0.6:  # it is the easiest to tell, and costs the most to read
            del copies["sentences-shuffled"]
        for family, copy in copies.items():
            if copy and copy != sound:
                yield Pair(_OTHER_FAULTS.get(family, f"{name} {family}"), heading, sound, copy)


def _excerpts(sampler: SourceSampler) -> Iterator[tuple[Page, str, list[Units]]]:
    """Most are only paragraphs of whole sentences, whose order is the hardest to tell."""
    rng = sampler.rng
    sections = [(page, *section) for page in sampler.pages for section in page.sections]
    for page, heading, section in rng.sample(sections, len(sections)):
        if rng.random() < 0.95:
            runs = [_finished(run) for run in unbroken_runs(section)]
        else:
            runs = [paragraphs_with_lists(section)]
        for run in (run for run in runs if len(run) > 2):
            chosen = run[:6]
            while len(chosen) > 3 and sum(map(unit_size, chain(*chosen))) > _LONGEST_CHARS:
                chosen.pop()
            if sum(is_whole(unit.text) for unit in chain(*chosen)) >= 4:
                yield page, heading if rng.random() < 0.25 else "", chosen


def _finished(run: Sequence[Units]) -> list[Units]:
    """Up to the first paragraph that has no full stop, and without the marks for what follows."""
    whole = takewhile(lambda paragraph: paragraph[-1].text[-1] in ".!?)", run)
    return [[unit._replace(suffix="") for unit in paragraph] for paragraph in whole]


def _repeat(draft: Draft) -> bool:
    if (at := draft.pick()) is None:
        return False
    after = min(len(draft.units) - 1, at + draft.rng.randrange(3))
    draft.insert(after, MarkedSentence(draft.units[at].text), SOUND)
    return True


def _as_list(units: Sequence[MarkedSentence]) -> Units:
    return [MarkedSentence(unit.text, "" if at else PARAGRAPH) for at, unit in enumerate(units)]


def _extracts(sampler: SourceSampler) -> Iterator[Pair]:
    """A text's opening, against a few of its sentences from anywhere."""
    rng = sampler.rng
    for page in rng.sample(sampler.pages, len(sampler.pages)):
        if len(units := page.sections[0][1][:16]) > 6:
            sound, chosen = (
                units[: rng.randint(3, 4)],
                rng.sample(range(len(units)), rng.randint(3, 4)),
            )
            chosen = sorted(chosen) if rng.random() < 0.6 else chosen
            if chosen != [*range(len(chosen))]:
                yield Pair(
                    "extract", "", _as_list(sound), _as_list([units[at] for at in chosen]), True
                )


def _intruders(sampler: SourceSampler) -> Iterator[Pair]:
    """A paragraph with a sentence from a like one. Any page may give that sentence."""
    for page in sampler.pages:
        paragraphs = paragraphs_with_lists(page.sections[0][1])
        fitting = [p for p in paragraphs if len(p) > 2 and sum(map(unit_size, p)) < _LIST_CHARS]
        if general_split(page.name) == FIT and fitting:
            draft = Draft([*fitting[0]], sampler.rng, PageDonors(sampler, page, fitting[0]))
            if FAMILIES["kindred"](draft):
                yield Pair("kindred", "", fitting[0], draft.units, True)


def _endings(sampler: SourceSampler) -> Iterator[Pair]:
    for opening, right, wrong in sampler.stories_with_endings:
        sound, damaged = ([*opening, MarkedSentence(ending)] for ending in (right, wrong))
        yield Pair("wrong-ending", "", sound, damaged, True)
