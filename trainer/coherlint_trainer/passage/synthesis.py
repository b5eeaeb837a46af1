"""Draw passages from the corpus and plant faults in most of them."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import chain
from random import Random
from typing import NamedTuple

from coherlint.models.classes import FOLLOWS, OFF_TOPIC, SKIPS, SOUND
from coherlint.models.passages import MarkedSentence, Passage, unit_size
from coherlint_trainer.files import TrainerError
from coherlint_trainer.passage.corpus import Page
from coherlint_trainer.passage.faults import FAMILIES, Draft, is_whole
from coherlint_trainer.passage.joins import UNKNOWN, join_labels, places_of
from coherlint_trainer.passage.rearrangements import REARRANGEMENTS, Excerpt, Paragraph
from coherlint_trainer.passage.sampling import PageDonors, SourceSampler

WRONG_ENDING = "wrong-ending"
FAMILY_NAMES = (*FAMILIES, *REARRANGEMENTS, WRONG_ENDING)
_TRIES, _EXCERPT_TRIES = 1000, 30
_SAMPLE_CHARS = 700
"""About the size of a passage in use, with its sentence of context on either side."""
_EXCERPT_PARAGRAPHS = 3, 6


class Sample(NamedTuple):
    lines: list[str]
    labels: list[int]
    intact: list[int]
    """For each garbled sentence, how many words of its line come before the damage."""
    source: str
    families: list[str]
    clean_original: Sequence[str] = ()
    """The lines before any fault was planted, when the two are to be compared in training."""
    joins: Sequence[int] = ()


def synthesise(
    pages: Sequence[Page],
    sources: Mapping[str, float],
    families: Mapping[str, Mapping[str, float]],
    seed: int,
    twins: Collection[str] = (),
) -> Iterator[Sample]:
    """Yield samples without end. A source without weights in `families` has those of `general`.

    In one of the sources in `twins`, a fault of sentences comes alone, with its clean original.
    Shuffled paragraphs always come with theirs.
    """
    rng = Random(seed)
    shelves = {name: SourceSampler([p for p in pages if p.source == name], rng) for name in sources}
    for name, sampler in shelves.items():
        if not sampler.pages:
            raise TrainerError(f"the corpus has no text from `{name}`")
    while True:
        source = rng.choices(list(sources), list(sources.values()))[0]
        sampler, weights = shelves[source], families[source if source in families else "general"]
        family, sample = rng.choices(list(weights), list(weights.values()))[0], None
        if family in REARRANGEMENTS:
            sample = _rearranged(sampler, source, family)
        elif family == WRONG_ENDING:
            sample = _wrongly_ended(sampler, source)
        yield sample or _with_faulty_sentences(sampler, source, weights, source in twins)


def _with_faulty_sentences(
    sampler: SourceSampler, source: str, weights: Mapping[str, float], has_twin: bool
) -> Sample:
    rng = sampler.rng
    heading, section, opens_section, draft = _draw(sampler)
    wanted = 0 if rng.random() < 0.15 else 1 + sum(len(draft.units) > n for n in (3, 6))
    wanted -= wanted > 1 and rng.random() < 0.4
    original = Passage(heading, tuple(draft.units), opens_section).lines if has_twin else []
    wanted = 1 if has_twin else wanted
    names = [name for name, weight in weights.items() if weight and name in FAMILIES]
    planted: list[str] = []
    for name in (
        rng.choices(names, [weights[name] for name in names], k=4 * wanted) if names else ()
    ):
        if len(planted) < wanted and FAMILIES[name](draft):
            planted.append(name)
    lines = Passage(heading, tuple(draft.units), opens_section).lines
    intact = [n + bool(u.opens) for n, u in zip(draft.intact, draft.units, strict=True)]
    joins = join_labels(draft.units, draft.labels, places_of(section), opens_section)
    return Sample(lines, draft.labels, intact, source, planted, original if planted else [], joins)


def _draw(sampler: SourceSampler) -> tuple[str, list[MarkedSentence], bool, Draft]:
    """Choose a run of a section's sentences."""
    rng = sampler.rng
    for _ in range(_TRIES):
        page = sampler.page()
        heading, units = rng.choices(page.sections, [len(u) for _, u in page.sections])[0]
        start = stop = rng.randrange(len(units))
        room = _SAMPLE_CHARS * rng.uniform(0.5, 1.15)
        while stop < len(units) and (room > 0 or stop - start < 3):
            room, stop = room - unit_size(units[stop]), stop + 1
        while start and (room > 0 or stop - start < 3):
            room, start = room - unit_size(units[start - 1]), start - 1
        if _is_worth_keeping(run := units[start:stop], rng):
            near = units[max(0, start - 6) : stop + 6]
            return heading, units, start == 0, Draft(run, rng, PageDonors(sampler, page, near))
    raise TrainerError("the corpus has too little prose")


def _is_worth_keeping(run: Sequence[MarkedSentence], rng: Random) -> bool:
    """Runs of mere fragments teach little, so few are kept."""
    return rng.random() < 0.1 + (sum(is_whole(unit.text) for unit in run) / len(run)) ** 2


def _rearranged(sampler: SourceSampler, source: str, family: str) -> Sample | None:
    rng = sampler.rng
    for _ in range(_EXCERPT_TRIES):
        page, heading, section, own = sampler.excerpt(rng.randint(*_EXCERPT_PARAGRAPHS))
        donor = sampler.foreign_paragraph(page)
        changed = REARRANGEMENTS[family](Excerpt(own, rng, donor))
        units = [*chain(*changed)]
        if len(units) < 3 or not _is_worth_keeping(units, rng):
            continue
        opens = own[0][0] is section[0]
        labels = [_label(paragraph, family, donor) for paragraph in changed for _ in paragraph]
        joins = join_labels(units, labels, places_of(donor, 1) | places_of(section), opens)
        starts = [at for at, unit in enumerate(units) if unit.opens and (at or opens)] or [0]
        at = rng.choice([at for at in starts if joins[at] > FOLLOWS] or starts)
        # Plain text has no heading to tell what should come first.
        title = heading if rng.random() < 0.5 else ""
        reach = rng.choice((1, 1, 2)), _SAMPLE_CHARS * rng.uniform(0.4, 0.9)
        shown = _around(units, at, *reach)
        lines = Passage(title, tuple(units[shown]), opens and not shown.start).lines
        joins[shown.start] = UNKNOWN if shown.start else joins[0]
        original: list[str] = []
        if family == "paragraphs-shuffled":
            kept = _around(section, section.index(units[at]) if at else 0, *reach)
            original = Passage(title, tuple(section[kept]), not kept.start).lines
        intact = [0] * len(lines[1:])
        return Sample(lines, labels[shown], intact, source, [family], original, joins[shown])
    return None


def _label(paragraph: Paragraph, family: str, donor: Paragraph) -> int:
    if paragraph == donor:
        return OFF_TOPIC
    # Alone in a paragraph, a moved sentence is what `stray` calls off topic.
    is_plain = family == "paragraphs-kept" or (len(paragraph) > 1 and family != "extracted")
    return SOUND if is_plain else UNKNOWN


def _around(units: Sequence[MarkedSentence], at: int, before: int, chars: float) -> slice:
    """A passage of about `chars`, with at least `before` sentences before the one at `at`."""
    start, stop = max(0, at - before), at + 1
    room = chars - sum(map(unit_size, units[start:stop]))
    while stop < len(units) and (room > 0 or stop - start < 3):
        room, stop = room - unit_size(units[stop]), stop + 1
    while start and room > 0:
        room, start = room - unit_size(units[start - 1]), start - 1
    return slice(start, stop)


def _wrongly_ended(sampler: SourceSampler, source: str) -> Sample | None:
    if (story := sampler.story_with_endings()) is None:
        return None
    opening, endings = story[0], story[1:]
    sound, faulty = (Passage("", (*opening, MarkedSentence(end)), True).lines for end in endings)
    labels, joins = [SOUND] * len(opening), [FOLLOWS] * len(opening)
    intact = [0] * (len(opening) + 1)
    return Sample(
        faulty, [*labels, OFF_TOPIC], intact, source, [WRONG_ENDING], sound, [*joins, SKIPS]
    )
