"""Draw passages from the corpus and plant faults in most of them."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import accumulate
from random import Random
from typing import NamedTuple

from coherlint.models.passages import MarkedSentence, Passage, unit_size
from coherlint_trainer.files import TrainerError
from coherlint_trainer.passage.corpus import Page
from coherlint_trainer.passage.faults import FAMILIES, Draft, is_whole
from coherlint_trainer.passage.kin import Kin

_TERM = re.compile(r"[a-z]{3,}")
_LOOKALIKE_POOL = 60_000
_TRIES = 1000
_SAMPLE_CHARS = 700
"""About the size of a passage in use, with its sentence of context on either side."""


class Sample(NamedTuple):
    lines: list[str]
    labels: list[int]
    intact: list[int]
    """For each garbled sentence, how many words of its line come before the damage."""
    source: str
    families: list[str]
    clean_original: Sequence[str] = ()
    """The lines before any fault was planted, when the two are to be compared in training."""


class SourceSampler:
    """The pages of one source, ready to be drawn from."""

    def __init__(self, pages: Sequence[Page], rng: Random) -> None:
        self.pages, self.rng = pages, rng
        self.projects: dict[str, list[Page]] = defaultdict(list)
        sizes: Counter[str] = Counter()
        for page in pages:
            self.projects[page.project].append(page)
            sizes[page.project] += _size(page)
        # A project counts by the square root of its size, so that no house style dominates.
        self._weights = list(accumulate(_size(p) / sizes[p.project] ** 0.5 for p in pages))

    def page(self) -> Page:
        return self.rng.choices(self.pages, cum_weights=self._weights)[0]

    def sentence(self, page: Page, avoid: Sequence[MarkedSentence] = ()) -> str | None:
        near = {unit.text for unit in avoid}
        texts = [u.text for _, units in page.sections for u in units if u.text not in near]
        return next(filter(is_whole, self.rng.sample(texts, min(8, len(texts)))), None)

    @cached_property
    def kin(self) -> Kin:
        return Kin(self.pages)

    @cached_property
    def _index(self) -> tuple[list[tuple[str, Page]], dict[str, list[int]]]:
        pages = (self.page() for _ in range(min(_LOOKALIKE_POOL, 10 * len(self.pages))))
        pool = [(text, page) for page in pages if (text := self.sentence(page))]
        postings = defaultdict(list)
        for number, (text, _) in enumerate(pool):
            for term in set(_TERM.findall(text.lower())):
                postings[term].append(number)
        return pool, postings

    def lookalike(self, context: str, home: Page) -> str | None:
        """One of the sentences of other pages that share the most rare words with `context`."""
        pool, postings = self._index
        overlap: dict[int, float] = defaultdict(float)
        for term in sorted(set(_TERM.findall(context.lower()))):
            if len(found := postings.get(term, ())) <= 400:
                for number in found:
                    overlap[number] += math.log(len(pool) / len(found))
        foreign = [number for number in overlap if pool[number][1] is not home]
        best = sorted(foreign, key=lambda n: -overlap[n] / len(pool[n][0]) ** 0.5)[:12]
        return pool[self.rng.choice(best)][0] if best else None


class PageDonors:
    def __init__(self, sampler: SourceSampler, page: Page, near: Sequence[MarkedSentence]) -> None:
        self.sampler, self.page, self.near = sampler, page, near

    def same_page(self) -> str | None:
        return self.sampler.sentence(self.page, self.near)

    def sibling_page(self) -> str | None:
        page = self.sampler.rng.choice(self.sampler.projects[self.page.project])
        return None if page is self.page else self.sampler.sentence(page)

    def other_project(self) -> str | None:
        page = self.sampler.page()
        same = page.project == self.page.project and len(self.sampler.projects) > 1
        return None if same or page is self.page else self.sampler.sentence(page)

    def lookalike(self, context: str) -> str | None:
        return self.sampler.lookalike(context, self.page)

    def kindred(self, context: str) -> str | None:
        near = self.sampler.kin.nearest(context, self.page, 6)
        return self._one(text for paragraph in near for text in paragraph.sentences[1:])

    def recast(self, context: str, last: bool) -> str | None:
        near = self.sampler.kin.nearest(context, self.page, 60)
        texts = (t for p in near for t in (p.sentences[-1:] if last else p.sentences[1:-1]))
        return self._one(self.sampler.kin.recast(text, context) for text in texts)

    def _one(self, texts: Iterable[str | None]) -> str | None:
        near = {unit.text for unit in self.near}
        whole = [text for text in texts if text and is_whole(text) and text not in near]
        return self.sampler.rng.choice(whole) if whole else None


def synthesise(
    pages: Sequence[Page],
    sources: Mapping[str, float],
    families: Mapping[str, Mapping[str, float]],
    seed: int,
    twins: Collection[str] = (),
) -> Iterator[Sample]:
    """Yield samples without end. A source without weights in `families` has those of `general`.

    A sample from one of the sources in `twins` has one fault, and brings its sound clean_original.
    """
    rng = Random(seed)
    shelves = {name: SourceSampler([p for p in pages if p.source == name], rng) for name in sources}
    for name, sampler in shelves.items():
        if not sampler.pages:
            raise TrainerError(f"the corpus has no text from `{name}`")
    while True:
        source = rng.choices(list(sources), list(sources.values()))[0]
        heading, opens_section, draft = _draw(shelves[source], rng)
        weights = families[source if source in families else "general"]
        wanted = 0 if rng.random() < 0.15 else 1 + sum(len(draft.units) > n for n in (3, 6))
        wanted -= wanted > 1 and rng.random() < 0.4
        clean_original = (
            Passage(heading, tuple(draft.units), opens_section).lines if source in twins else []
        )
        wanted = 1 if clean_original else wanted
        planted: list[str] = []
        for name in rng.choices(list(weights), list(weights.values()), k=4 * wanted):
            if len(planted) < wanted and FAMILIES[name](draft):
                planted.append(name)
        passage = Passage(heading, tuple(draft.units), opens_section)
        intact = [n + bool(u.opens) for n, u in zip(draft.intact, draft.units, strict=True)]
        yield Sample(
            passage.lines, draft.labels, intact, source, planted, clean_original if planted else []
        )


def _draw(sampler: SourceSampler, rng: Random) -> tuple[str, bool, Draft]:
    """Choose a run of sentences. Runs of mere fragments teach little, so few are kept."""
    for _ in range(_TRIES):
        page = sampler.page()
        heading, units = rng.choices(page.sections, [len(u) for _, u in page.sections])[0]
        start = stop = rng.randrange(len(units))
        room = _SAMPLE_CHARS * rng.uniform(0.5, 1.15)
        while stop < len(units) and (room > 0 or stop - start < 3):
            room, stop = room - unit_size(units[stop]), stop + 1
        while start and (room > 0 or stop - start < 3):
            room, start = room - unit_size(units[start - 1]), start - 1
        run = units[start:stop]
        if rng.random() < 0.1 + (sum(is_whole(unit.text) for unit in run) / len(run)) ** 2:
            near = units[max(0, start - 6) : stop + 6]
            return heading, start == 0, Draft(run, rng, PageDonors(sampler, page, near))
    raise TrainerError("the corpus has too little prose")


def _size(page: Page) -> int:
    return sum(len(units) for _, units in page.sections)
