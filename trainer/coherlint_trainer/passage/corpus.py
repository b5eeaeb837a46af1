"""Read docs and general text with the linter's own reader, and hold some of it out."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from coherlint.document import Document
from coherlint.models.passages import MarkedSentence, section_units
from coherlint.readers import read
from coherlint_trainer.data import (
    general_file,
    general_split,
    general_text,
    readable_name,
    split_docs,
)
from coherlint_trainer.files import Row, read_rows, read_stage, write_stage

DOCS = "docs"


@dataclass
class Page:
    name: str
    source: str
    project: str
    sections: list[tuple[str, list[MarkedSentence]]]
    held_out: bool = False


def read_row(row: Row) -> Document:
    return read(row["markdown"], readable_name(row["id"]))


def docs_page(row: Row, document: Document, held_out: bool) -> Page:
    sections = [(s.title, units) for s in document.sections if (units := section_units(s))]
    return Page(row["id"], DOCS, row["project"], sections, held_out)


def docs_pages(data: Path, held_out_share: float) -> Iterator[Page]:
    for row, held_out in split_docs(data, held_out_share):
        yield docs_page(row, read_row(row), held_out)


def general_pages(path: Path, source: str) -> Iterator[Page]:
    for row in read_rows(path, id=str):
        document = read(general_text(row, path), "page.txt")
        units = [unit for section in document.sections for unit in section_units(section)]
        if len(units) >= 3:
            yield Page(row["id"], source, source, [("", units)], bool(general_split(row["id"])))


def collect(data: Path, sources: Iterable[str], held_out_share: float) -> Iterator[Page]:
    for source in sources:
        if source == DOCS:
            yield from docs_pages(data, held_out_share)
        else:
            yield from general_pages(general_file(data, source), source)


def save_pages(path: Path, pages: Iterable[Page]) -> None:
    write_stage(path, (vars(page) for page in pages if page.sections))


def load_pages(path: Path) -> list[Page]:
    pages = [Page(**row) for row in read_stage(path, "corpus")]
    for page in pages:
        page.sections = [
            (title, [MarkedSentence(*unit) for unit in units]) for title, units in page.sections
        ]
    return pages
