"""List findings in the summary of a GitHub Actions job."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate
from pathlib import Path

from coherlint.reports.text import counted, inert

_MOST_BYTES = 1_000_000
"""GitHub drops the whole of a step's summary that is larger than 1 MiB."""


def append_findings(summary: Path, findings: Sequence[str]) -> None:
    """They form a block of code, in which no markup, link or mention is active."""
    rows = [f"    {inert(finding)}\n".encode() for finding in findings]
    heading = f"\n### coherlint: {counted(len(rows), 'finding')} without an annotation\n\n"
    with summary.open("ab") as file:
        fitting = bisect_right(list(accumulate(map(len, rows))), _MOST_BYTES - file.tell())
        file.writelines([heading.encode(), *rows[:fitting]])
        if fitting < len(rows):
            file.write(f"\nThe step's log has {len(rows) - fitting} more.\n".encode())
