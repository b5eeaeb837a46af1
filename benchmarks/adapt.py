"""Adapt the model to every other page of a project, and measure the gain on the rest.

    python benchmarks/adapt.py DATA/docs/train.jsonl.xz PROJECT [--weights bundled]

Choose a project that training held out. Other options go to `coherlint-train adapt`.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from contextlib import closing
from itertools import accumulate
from pathlib import Path

from coherlint import Linter
from coherlint.document import Document
from coherlint.readers import read
from coherlint_trainer.evaluation.figures import percent
from coherlint_trainer.evaluation.planted import FOREIGN_PARAGRAPH, Planter
from coherlint_trainer.export.calibration import prose_words
from coherlint_trainer.runs.files import Row, read_rows

FAMILIES = ("pasted", "stray", FOREIGN_PARAGRAPH, "shuffled")
RULES = ("off-topic", "out-of-order", "weak-flow")
MOST_CHARS = 400_000


def measured(model: Path | None, rows: Sequence[Row], count: int) -> Row:
    with closing(Linter(model)) as linter:

        def found(page: Document) -> list[tuple[int, int]]:
            report = linter.check(page.source.original)
            return [report.source.span(f.range) for f in report.findings if f.rule in RULES]

        alarms = sum(len(found(read(row["markdown"]))) for row in rows)
        caught: dict[str, list[bool]] = {family: [] for family in FAMILIES}
        for page, faults in Planter(rows).crowded(FAMILIES, count):
            spans = found(page)
            for family, changed in faults:
                caught[family].append(any(a < d and c < b for a, b in spans for c, d in changed))
    return {"false alarms": alarms} | {family: percent(some) for family, some in caught.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", type=Path)
    parser.add_argument("project")
    parser.add_argument("--count", type=int, default=200, help="Faults of each family.")
    arguments, options = parser.parse_known_args()
    every = read_rows(arguments.pages, id=str, project=str, markdown=str)
    rows = [row for row in every if row["project"] == arguments.project]
    sizes = accumulate(len(row["markdown"]) for row in rows[1::2])
    tested = [row for row, size in zip(rows[1::2], sizes, strict=True) if size < MOST_CHARS]
    words = (sum(prose_words(read(r["markdown"])) for r in some) for some in (rows[::2], tested))
    print(json.dumps(dict(zip(("words given", "words tested"), words, strict=True))))
    with tempfile.TemporaryDirectory() as folder:
        (docs := Path(folder, "docs")).mkdir()
        for number, row in enumerate(rows[::2]):
            (docs / f"{number}.md").write_bytes(row["markdown"].encode())
        command = [sys.executable, "-m", "coherlint_trainer", "adapt", docs, "--out", folder]
        subprocess.run([*command, *options], check=True, stdout=sys.stderr)
        for name, model in ("bundled", None), ("adapted", Path(folder, "model")):
            print(json.dumps({name: measured(model, tested, arguments.count)}), flush=True)


if __name__ == "__main__":
    main()
