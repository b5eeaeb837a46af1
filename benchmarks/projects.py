"""List what some rules find in whole projects, without the model.

    python benchmarks/projects.py FOLDER... --select terminology contradiction [--sensitivity high]

Each folder is one project. Findings go to standard output, and the counts to standard error.
"""

import argparse
import json
import sys
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from coherlint.document.decoding import decode
from coherlint.errors import InputError
from coherlint.findings import report_of
from coherlint.index.facts import FactCache
from coherlint.index.files import Files
from coherlint.index.project import Index, Project
from coherlint.models.folder import SENSITIVITIES
from coherlint.pipeline import Options, check
from coherlint.project.discovery import listed_files
from coherlint.readers import read, size_limit
from coherlint.results import Finding, Report

_AROUND = 60


def _reports(folder: Path, options: Options, counts: Counter[str]) -> Iterator[Report]:
    root = folder.resolve()
    index = Index(Files(root, lambda: listed_files(root)), FactCache(None))
    for name in index.checked_pages():
        try:
            document = read(decode((root / name).read_bytes(), size_limit(name)), name)
        except InputError:
            continue
        counts.update(pages=1, words=sum(s.text.count(" ") + 1 for s in document.sentences))
        yield report_of(check(document, str(root / name), options, Project(index, name)))


def _excerpt(finding: Finding, report: Report) -> str:
    if not finding.focus:
        return finding.text
    (start, end), text = report.source.span(finding.focus), report.source.text
    before, after = text[max(0, start - _AROUND) : start], text[end : end + _AROUND]
    return " ".join(f"{before}«{text[start:end]}»{after}".split())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--select", nargs="+", required=True)
    parser.add_argument("--sensitivity", choices=SENSITIVITIES, default="normal")
    arguments = parser.parse_args()
    options, counts = Options(arguments.select, arguments.sensitivity), Counter[str]()
    for folder in arguments.folders:
        for report in _reports(folder, options, counts):
            counts.update(finding.rule for finding in report.findings)
            for finding in report.findings:
                place = f"{report.path}:{finding.start.line}"
                print(place, finding.rule, finding.message, _excerpt(finding, report), sep="\t")
    print(json.dumps({**counts, "seconds": round(time.process_time(), 1)}), file=sys.stderr)


if __name__ == "__main__":
    main()
