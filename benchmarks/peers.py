"""Time coherlint beside textdescriptives, Vale and proselint, on the same files in the same run.

    make benchmark PAGES=DATA/docs/dev.jsonl.xz

PAGES is JSON Lines with `id` and `markdown`. Each time is the median of the runs, in wall time, and
the tools take turns so that a busy moment slows them all. Peak memory is as Linux reports it.
It runs the `coherlint` on PATH, which should be a plain install, as each peer is.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import chdir
from itertools import count
from pathlib import Path

from coherlint.readers import read
from coherlint.rules.registry import DEFAULT_RULES, needs_model
from coherlint_trainer.data.folder import stable_order
from coherlint_trainer.runs.files import read_rows

README_WORDS, PAGES = 2000, 50
TEXTDESCRIPTIVES = """
import sys, spacy, textdescriptives
nlp = spacy.load("en_core_web_md")
nlp.add_pipe("textdescriptives/coherence")
for doc in nlp.pipe(open(path, encoding="utf-8").read() for path in sys.argv[1:]):
    print(doc._.coherence)
"""
Usage = tuple[float, int]
"""Seconds, and peak memory in MB."""


def run(*command: str | Path) -> Usage:
    with tempfile.TemporaryFile() as errors:
        began = time.perf_counter()
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        seconds, process.returncode = time.perf_counter() - began, os.waitstatus_to_exitcode(status)
        errors.seek(0)
        message = errors.read().decode(errors="replace")
    if process.returncode not in (0, 1) or "Traceback" in message:  # 1 stands for findings
        sys.exit(f"{command[0]} failed: {message[-500:]}")
    return seconds, usage.ru_maxrss // 1024


def cached(*paths: str) -> Usage:
    return run("coherlint", *paths)


def cold(*paths: str, command: str | Path = "coherlint") -> Usage:
    shutil.rmtree("cache", ignore_errors=True)
    return run(command, *paths)


def compare(work: str, runs: int, **tools: Callable[[], Usage]) -> None:
    rounds = [{name: tool() for name, tool in tools.items()} for _ in range(runs)]
    seconds = {name: round(statistics.median(r[name][0] for r in rounds), 2) for name in tools}
    peaks = {name: max(r[name][1] for r in rounds) for name in tools}
    print(json.dumps({"work": work, "seconds": seconds, "peak_mb": peaks}), flush=True)


def prose_words(markdown: str) -> int:
    return sum(len(sentence.text.split()) for sentence in read(markdown).sentences)


def measure(texts: Sequence[str], readme: str, peers: Path, runs: int, other: Path | None) -> None:
    def others(*paths: str) -> dict[str, Callable[[], Usage]]:
        return {"other": lambda: cold(*paths, command=other)} if other else {}

    def textdescriptives(*paths: str) -> Usage:
        return run(peers / "bin/python", "-c", TEXTDESCRIPTIVES, *paths)

    def vale(*paths: str) -> Usage:
        return run(peers / "conda/bin/vale", *paths)

    one, many, edits = "README.md", [f"{n}.md" for n in range(len(texts))], count()
    for name, text in zip([one, *many], [readme, *texts], strict=True):
        Path(name).write_text(text, encoding="utf-8")
    Path(".vale.ini").write_text("[*.md]\nBasedOnStyles = Vale\n")

    def edited() -> Usage:
        at = texts[0].find(" the ")
        Path(many[0]).write_text(f"{texts[0][:at]} v{next(edits)}{texts[0][at:]}", encoding="utf-8")
        return cached(*many)

    compare(
        f"A README with {prose_words(readme):,} words of prose, empty cache",
        runs,
        **others(one),
        coherlint=lambda: cold(one),
        textdescriptives=lambda: textdescriptives(one),
    )
    compare(
        "The same, cached",
        runs,
        coherlint=lambda: cached(one),
        proselint=lambda: run(peers / "bin/proselint", "check", one),
        vale=lambda: vale(one),
    )
    exact = ",".join(name for name in DEFAULT_RULES if not needs_model([name]))
    compare(
        "The same, with the rules that need no model, without the cache",
        runs,
        coherlint=lambda: cached("--no-cache", "--select", exact, one),
        proselint=lambda: run(peers / "bin/proselint", "check", one),
    )
    compare(
        f"{len(many)} pages with {sum(map(prose_words, texts)):,} words of prose, empty cache",
        (runs + 4) // 5,
        **others(*many),
        coherlint=lambda: cold(*many),
        textdescriptives=lambda: textdescriptives(*many),
    )
    compare("The same, one paragraph edited", runs, coherlint=edited, vale=lambda: vale(*many))
    compare(
        "`score` on the same pages, empty cache",
        (runs + 4) // 5,
        **others("score", *many),
        coherlint=lambda: cold("score", *many),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", type=Path)
    parser.add_argument("--peers", type=Path, default=Path(".peers"), help="made by the Makefile")
    parser.add_argument("--runs", type=int, default=5, help="a fifth of them for the slowest work")
    parser.add_argument(
        "--other", type=lambda path: Path(path).resolve(), help="another coherlint to time"
    )
    arguments = parser.parse_args()
    pages = {row["id"]: row["markdown"] for row in read_rows(arguments.pages, id=str, markdown=str)}
    readmes = [text for name, text in pages.items() if "readme" in name.lower()]
    readme = min(readmes or pages.values(), key=lambda t: abs(prose_words(t) - README_WORDS))
    texts, peers = [pages[name] for name in stable_order(pages)[:PAGES]], arguments.peers.resolve()
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        os.environ["COHERLINT_CACHE_DIR"] = str(Path(folder, "cache"))
        measure(texts, readme, peers, arguments.runs, arguments.other)


if __name__ == "__main__":
    main()
