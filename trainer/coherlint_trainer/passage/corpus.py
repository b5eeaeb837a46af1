"""Read docs and general text with the linter's own reader, and hold some of it out."""

import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from coherlint.reading import read
from coherlint.scoring.passages import Unit, section_units
from coherlint_trainer.files import Row, TrainerError, read_rows, read_stage, write_stage

DOCS = "docs"


@dataclass
class Page:
    name: str
    source: str
    project: str
    sections: list[tuple[str, list[Unit]]]
    held_out: bool = False
    markdown: str = ""
    """Kept for held-out docs, which calibration lints whole."""


def data_file(data: Path, name: str) -> Path:
    """Find `name` as JSON Lines, compressed or not."""
    for suffix in (".jsonl.xz", ".jsonl.gz", ".jsonl"):
        if (path := data / (name + suffix)).exists():
            return path
    raise TrainerError(f"{data / name}.jsonl.xz is missing: see docs/training.md for the layout")


def readable_name(name: str) -> str:
    """A page is Markdown unless its name says otherwise."""
    return name if name.endswith((".md", ".mdx", ".txt")) else f"{name}.md"


def markdown_page(name: str, project: str, markdown: str, held_out: bool) -> Page:
    document = read(markdown, readable_name(name))
    sections = [(s.heading, units) for s in document.sections if (units := section_units(s))]
    return Page(name, DOCS, project, sections, held_out, markdown if held_out else "")


def stable_order(names: Iterable[str]) -> list[str]:
    """A shuffle that is the same on every machine and for every seed."""
    return sorted(set(names), key=lambda name: (zlib.crc32(name.encode()), name))


def docs_pages(path: Path, held_out_share: float) -> Iterator[Page]:
    """Whole projects are held out, so that calibration meets unfamiliar writers."""
    rows = list(read_rows(path, id=str, project=str, markdown=str))
    projects = stable_order(row["project"] for row in rows)
    if len(projects) < 2:
        raise TrainerError(f"{path}: needs pages of at least two projects")
    held_out = set(projects[: max(1, round(held_out_share * len(projects)))])
    for row in rows:
        yield markdown_page(row["id"], row["project"], row["markdown"], row["project"] in held_out)


def general_pages(path: Path, source: str) -> Iterator[Page]:
    for row in read_rows(path, id=str):
        document = read(general_text(row, path), "page.txt")
        units = [unit for section in document.sections for unit in section_units(section)]
        if len(units) >= 3:
            held_out = zlib.crc32(row["id"].encode()) % 50 == 0
            yield Page(row["id"], source, source, [("", units)], held_out)


def general_text(row: Row, path: Path) -> str:
    parts = row.get("paragraphs") or row.get("sentences")
    if not isinstance(parts, list) or not all(isinstance(part, str) for part in parts):
        raise TrainerError(f"{path}: row {row['id']} needs `paragraphs` or `sentences`, as strings")
    return ("\n\n" if row.get("paragraphs") else " ").join(parts)


def collect(data: Path, sources: Iterable[str], held_out_share: float) -> Iterator[Page]:
    for source in sources:
        if source == DOCS:
            yield from docs_pages(data_file(data, "docs/train"), held_out_share)
        else:
            yield from general_pages(data_file(data, f"corpus/{source}"), source)


def save_pages(path: Path, pages: Iterable[Page]) -> None:
    write_stage(path, (vars(page) for page in pages if page.sections))


def load_pages(path: Path) -> list[Page]:
    pages = [Page(**row) for row in read_stage(path, "corpus")]
    for page in pages:
        page.sections = [(title, [Unit(*unit) for unit in units]) for title, units in page.sections]
    return pages
