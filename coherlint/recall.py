"""Reports on disk, so that a page that has not changed is not even parsed."""

import hashlib
import json
from dataclasses import astuple
from functools import cache
from pathlib import Path
from typing import Any

from coherlint.document import Position, Range, Source
from coherlint.results import Finding, Notice, Report
from coherlint.scoring.store import Store

MAX_REPORTS = 20_000
_FILE = "reports.sqlite"  # its keys change with the code, so its format needs no number


class ReportCache:
    def __init__(self, folder: Path) -> None:
        self._store = Store(folder / _FILE, MAX_REPORTS)

    @staticmethod
    def key(text: str, *settings: object) -> bytes:
        """`settings` must name all else that the report depends on."""
        return hashlib.sha256(json.dumps([_code_digest(), text, *settings]).encode()).digest()[:16]

    def get(self, key: bytes, text: str, path: str) -> Report | None:
        if (stored := self._store.get([key]).get(key)) is None:
            return None
        score, findings, notices, foreign = json.loads(stored)
        notices = [Notice(message, *_range(ends)) for message, *ends in notices]
        return Report(path, score, [*map(_finding, findings)], Source(text), notices, foreign)

    def put(self, key: bytes, report: Report) -> None:
        findings, notices = [*map(astuple, report.findings)], [*map(astuple, report.notices)]
        fields = report.score, findings, notices, report.foreign_paragraphs
        self._store.put({key: json.dumps(fields).encode()})

    def close(self) -> None:
        self._store.close()


@cache
def _code_digest() -> str:
    """An install from git can change the rules and keep the version number."""
    files = sorted(Path(__file__).parent.glob("**/*.py"))
    return hashlib.sha256(b"".join(map(Path.read_bytes, files))).hexdigest()


def _finding(fields: list[Any]) -> Finding:
    rule, message, score, start, end, window, text, related, order = fields
    return Finding(
        rule,
        message,
        score,
        *_range([start, end]),
        window=_range(window),
        text=text,
        related=related and _range(related),
        order=tuple(map(_range, order)),
    )


def _range(ends: list[list[int]]) -> Range:
    return Range(Position(*ends[0]), Position(*ends[1]))
