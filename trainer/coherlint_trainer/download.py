"""Fetch the open originals of the corpora into a data folder."""

import csv
import io
import json
import re
import tarfile
import time
import tomllib
import zipfile
from collections.abc import Callable, Iterator
from http.client import HTTPException
from itertools import count, islice
from pathlib import Path
from typing import Any
from urllib.parse import urlencode
from urllib.request import Request, urlopen
from xml.etree import ElementTree

from coherlint import __version__
from coherlint.document.decoding import decode
from coherlint.errors import InputError
from coherlint.readers import read, reader_for
from coherlint.readers.plain import PLAIN_TEXT
from coherlint_trainer.data import find_data, stable_order
from coherlint_trainer.files import Row, TrainerError, read_rows, write_rows
from coherlint_trainer.pipeline import say, tracked

_LISTING_FILE = re.compile(
    r"(?i)(?:change[-_]?log|changes|history|news|release[-_]?notes|licen[cs]e|authors)\b"
)
SOURCES = Path(__file__).parent / "sources.toml"
_FEWEST_SENTENCES, _PAGE_BYTES, _PROJECT_BYTES = 8, 200_000, 2_500_000
_ATOM = "{http://www.w3.org/2005/Atom}"


def _get(source: Row, url: str, **query: object) -> bytes:
    time.sleep(source.get("pause_seconds", 0))
    address = f"{url}?{urlencode(query)}" if query else url
    try:
        request = Request(address, headers={"User-Agent": f"coherlint-train/{__version__}"})
        with urlopen(request, timeout=120) as response:
            return bytes(response.read())
    except (OSError, HTTPException) as error:
        raise TrainerError(f"cannot download {address}: {error}") from error


def _articles(source: Row, **generator: object) -> Iterator[tuple[int, str, str]]:
    """Each article's number, title and plain text, from a MediaWiki API."""
    query = {"action": "query", "format": "json", "prop": "extracts", "explaintext": 1, **generator}
    onward: Row | None = {}
    while onward is not None:
        answer = json.loads(_get(source, source["url"], **query | onward))
        for page in answer["query"]["pages"].values():
            if page.get("extract"):
                yield page["pageid"], page["title"], page["extract"]
        onward = answer.get("continue")


def _paragraphs(text: str) -> list[str]:
    return [line for line in text.splitlines() if line.endswith((".", '."')) and line[0] != "="]


def good_articles(source: Row, _: Path) -> Iterator[Row]:
    members = {"generator": "categorymembers", "gcmtitle": source["category"], "gcmnamespace": 0}
    for number, title, text in _articles(source, **members):
        if paragraphs := _paragraphs(text)[:15]:
            yield {"id": f"wki-{number}", "title": title, "paragraphs": paragraphs}


def plots(source: Row, _: Path) -> Iterator[Row]:
    users = {"generator": "embeddedin", "geititle": source["template"], "geinamespace": 0}
    for number, title, text in _articles(source, **users):
        plot = re.search(r"^== (?:Plot|Synopsis)[^=\n]*==\n(.*?)(?=^== |\Z)", text, re.M | re.S)
        if plot and (paragraphs := _paragraphs(plot[1])):
            yield {"id": f"bkp-{number}", "title": title, "paragraphs": paragraphs}


def abstracts(source: Row, _: Path) -> Iterator[Row]:
    for start in count(0, 1000):
        feed = _get(
            source, source["url"], search_query=source["query"], start=start, max_results=1000
        )
        if not (entries := ElementTree.fromstring(feed).findall(f"{_ATOM}entry")):
            return
        for entry in entries:
            text = " ".join(entry.findtext(f"{_ATOM}summary", "").split())
            if text and not re.search(r"[$\\]", text):
                number = entry.findtext(f"{_ATOM}id", "").partition("/abs/")[2]
                yield {"id": f"arx-{number}", "paragraphs": [text]}


def cola(source: Row, _: Path) -> Iterator[Row]:
    archive = zipfile.ZipFile(io.BytesIO(_get(source, source["url"])))
    for split in ("in_domain_train", "in_domain_dev", "out_of_domain_dev"):
        lines = archive.read(f"cola_public/raw/{split}.tsv").decode().splitlines()
        for row in csv.reader(lines, delimiter="\t", quoting=csv.QUOTE_NONE):
            yield {"sentence": row[3], "label": int(row[1]), "split": split}


def docs(source: Row, data: Path) -> Iterator[Row]:
    """Each project is kept on disk as it arrives, so a broken download loses only one."""
    for project, commit in source["projects"].items():
        if not (kept := data / "docs" / "projects" / f"{commit}.jsonl.gz").exists():
            archive = _get(source, f"{source['url']}/{project}/tar.gz/{commit}")
            write_rows(kept, _project_pages(project, archive))
        yield from read_rows(kept)


def _project_pages(project: str, archive: bytes) -> Iterator[Row]:
    with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
        files = {
            member.name.partition("/")[2]: stream.read()
            for member in tar
            if reader_for(member.name) is not PLAIN_TEXT
            and not _LISTING_FILE.match(Path(member.name).name)
            if member.isfile()
            and member.size <= _PAGE_BYTES
            and (stream := tar.extractfile(member))
        }
    room = _PROJECT_BYTES
    for name in stable_order(files):
        try:
            blocks = read(text := decode(files[name]), name).blocks
        except InputError:
            continue
        english = sum(len(block.sentences) for block in blocks if block.english)
        mostly = 10 * sum(block.english for block in blocks) >= 9 * len(blocks)
        if english >= _FEWEST_SENTENCES and mostly and (room := room - len(files[name])) >= 0:
            yield {"id": f"{project}:{name}", "project": project, "markdown": text}


_FETCHERS: dict[str, tuple[str, Callable[[Row, Path], Iterator[Row]]]] = {
    "wki": ("corpus/wki", good_articles),
    "bkp": ("corpus/bkp", plots),
    "arx": ("corpus/arx", abstracts),
    "cola": ("support/cola", cola),
    "docs": ("docs/train", docs),
}


def download(data: Path, sources: Path) -> None:
    """Fetch what `sources` lists and `data` lacks, then say how to get the rest."""
    name: Any = sources
    try:
        table = tomllib.loads(sources.read_text(encoding="utf-8"))
        for name, (target, fetch) in _FETCHERS.items():
            if name in table and not find_data(data, target):
                rows = islice(fetch(table[name], data), table[name].get("limit"))
                write_rows(data / f"{target}.jsonl.gz", tracked(rows, name))
    except (
        ValueError,
        LookupError,
        ElementTree.ParseError,
        tarfile.TarError,
        zipfile.BadZipFile,
    ) as error:
        raise TrainerError(f"{name}: not what was expected ({error!r})") from error
    for target, advice in table.get("by-hand", {}).items():
        if not find_data(data, target):
            say(f"{target}: {advice}")
