"""See how far a page's scores differ on other x86 processors. This needs QEMU's user mode.

    python benchmarks/processors.py PAGE.md

QEMU shows a program another processor, so onnxruntime picks other kernels under it. Nehalem has no
AVX at all, and Haswell has AVX2 without VNNI. Emulation is slow, so choose a short page.
"""

import argparse
import json
import statistics
import subprocess
import sys
from pathlib import Path


def scores(page: Path, *under: str) -> list[float]:
    command = [*under, sys.executable, "-m", "coherlint", "score", "--no-cache", "--format", "json"]
    (file,) = json.loads(subprocess.check_output([*command, page]))["files"]
    return [sentence["score"] for sentence in file["sentences"] if sentence["score"] is not None]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("page", type=Path)
    parser.add_argument("--processors", nargs="+", default=["Nehalem", "Haswell"])
    arguments = parser.parse_args()
    here = scores(arguments.page)
    for processor in arguments.processors:
        there = scores(arguments.page, "qemu-x86_64", "-cpu", processor)
        gaps = [abs(one - other) for one, other in zip(here, there, strict=True)]
        found = {"median": round(statistics.median(gaps), 4), "largest": round(max(gaps), 4)}
        print(json.dumps({"processor": processor, "sentences": len(gaps), "difference": found}))


if __name__ == "__main__":
    main()
