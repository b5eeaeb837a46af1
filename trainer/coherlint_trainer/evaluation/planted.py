"""Plant one of the trainer's faults at a time in pages presumed sound."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random

from coherlint.document import Block, Document, Edit, Span
from coherlint.document.listings import listing_kind
from coherlint.models.passages import section_units
from coherlint.readers import read
from coherlint.rules.repeated import REACH_SENTENCES
from coherlint_trainer.files import Row
from coherlint_trainer.passage.corpus import docs_page, read_row
from coherlint_trainer.passage.faults import FAMILIES, Draft, is_whole
from coherlint_trainer.passage.synthesis import PageDonors, SourceSampler

MEASURED = ("off-topic", "pasted", "stray", "shuffled", "spliced", "remnant", "cut-off")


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
