"""Plant one fault at a time in pages presumed sound, and see which of them the linter catches.

The faults are the trainer's own families, but they meet the whole linter: the exported model, the
page's vocabulary, the quiet places, and the merging of findings.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from random import Random

from coherlint.cache.scores import ScoreCache, default_folder
from coherlint.document import Block, Document, Edit, Span
from coherlint.document.listings import listing_kind
from coherlint.models.folder import SCREENED, ModelFolder
from coherlint.models.passages import section_units
from coherlint.pipeline import analyse
from coherlint.readers import read
from coherlint.rules.repeated import REACH_SENTENCES
from coherlint.scoring.scorer import Scorer
from coherlint.selection import select_findings
from coherlint_trainer.calibration import alarms, gather, thresholds_for
from coherlint_trainer.data import readable_name
from coherlint_trainer.figures import percent
from coherlint_trainer.files import Row, TrainerError
from coherlint_trainer.passage.corpus import docs_page, read_row
from coherlint_trainer.passage.faults import FAMILIES, Draft, is_whole
from coherlint_trainer.passage.synthesis import PageDonors, SourceSampler
from coherlint_trainer.pipeline import tracked

MEASURED = ("off-topic", "pasted", "stray", "shuffled", "spliced", "remnant", "cut-off")
CURVE = (0.05, 0.1, 0.2, 0.3, 0.5, 1.0, 2.0)
"""False alarms per 1,000 words."""


@dataclass(frozen=True)
class Plant:
    page: Document
    paragraph: Span
    changed: list[Span]
    """The sentences that the fault added, moved or damaged."""

    def is_hit(self, span: Span) -> bool:
        return any(span.start < end and start < span.end for start, end in self.changed)


class Planter:
    """Makes copies of pages, each with one fault in a paragraph of two or more whole sentences."""

    def __init__(self, rows: Sequence[Row]) -> None:
        pages = [read_row(row) for row in rows]
        homes = [docs_page(row, page, True) for row, page in zip(rows, pages, strict=True)]
        self._homes = [home for home in homes if home.sections]
        self._places = [
            (home, page, section, at)
            for page, home in zip(pages, homes, strict=True)
            for section in page.sections
            if not listing_kind(section)
            for at, block in enumerate(section.blocks)
            if block.english and block.kind == "paragraph" and len(block.sentences) > 1
            if all(is_whole(sentence.text) for sentence in block.sentences)
        ]

    def plants(self, family: str) -> Iterator[Plant]:
        """A shuffle takes three sentences, since two often read well either way round."""
        rng = Random(f"0 {family}")
        sampler = SourceSampler(self._homes, rng)
        places = [
            p for p in self._places if family != "shuffled" or p[2].blocks[p[3]].sentences[2:]
        ]
        for home, page, section, at in rng.sample(places, len(places)):
            earlier, block = section.blocks[:at], section.blocks[at]
            start = len(section_units(replace(section, blocks=earlier)))
            units, stop = section_units(section), start + len(block.sentences)
            # A donor close to its copy would be caught as a repeat, and not as a stray.
            near = units[max(0, start - REACH_SENTENCES) : stop + REACH_SENTENCES]
            donors = PageDonors(sampler, home, near)
            draft = Draft(units[start:stop], rng, donors)
            if FAMILIES[family](draft):
                yield _planted(page, block, draft)


def _planted(page: Document, block: Block, draft: Draft) -> Plant:
    """Write the faulty sentences in the paragraph's place. A fault may open a second paragraph."""
    text, changed = "", []
    for unit, label in zip(draft.units, draft.labels, strict=True):
        text += ("\n\n" if unit.opens else " ") * bool(text)
        start = block.start + len(text)
        text += unit.text
        changed += [Span(start, block.start + len(text))] * bool(label)
    source = page.source.edited([Edit(block.start, block.end, text)])
    return Plant(read(source.original), Span(block.start, block.start + len(text)), changed)


def _trial(plant: Plant, scorer: Scorer) -> Callable[[Mapping[str, float], bool], bool]:
    """Tells whether, at some thresholds and with or without screens, a finding covers the fault."""
    found = {
        s: analyse(plant.page, "page.md", scorer, {}, screened=s).candidates for s in (False, True)
    }
    return lambda limits, screened: any(
        plant.is_hit(c.span) for c in select_findings(found[screened], limits)
    )


def catches(model: Path, rows: Sequence[Row], count: int) -> Row:
    """False alarms and faults caught: at the model's own thresholds, and along `CURVE`."""
    folder = ModelFolder.open(model)
    pages = [(readable_name(row["id"]), row["markdown"]) for row in rows]
    sections, words = gather(model, tracked(pages, "linting"), default_folder())
    suspected, _ = gather(model, pages, default_folder(), screened=True)
    planter, scorer = Planter(rows), Scorer(folder, ScoreCache(default_folder()), None)
    try:
        trials = {
            family: [_trial(plant, scorer) for plant in islice(planter.plants(family), count)]
            for family in tracked(MEASURED if words else (), "planting faults")
        }
    finally:
        scorer.close()
    if not any(trials.values()):
        raise TrainerError("the pages have no paragraph of two whole sentences to plant a fault in")

    def at(limits: Mapping[str, float], screened: bool = False) -> Row:
        caught = {
            f: percent([t(limits, screened) for t in some]) for f, some in trials.items() if some
        }
        rate = 1000 * alarms(suspected if screened else sections, limits).total() / words
        return {"false_alarms": round(rate, 3), "caught": caught}

    return {
        "words": words,
        "planted": {family: len(some) for family, some in trials.items()},
        "sensitivities": {
            level: at(limits, level in SCREENED) for level, limits in folder.thresholds.items()
        },
        "curve": [at(thresholds_for(sections, r * words / 1000, folder.kind)) for r in CURVE],
    }
