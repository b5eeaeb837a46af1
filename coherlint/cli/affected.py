"""Find the pages that a change did not touch, and in which it may have caused a fault."""

import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from coherlint.cli.batch import Batch, Page
from coherlint.index.project import Index
from coherlint.rules.registry import RULES

if TYPE_CHECKING:
    from coherlint.project.changes import Comparison


def affected_pages(
    batch: Batch,
    comparisons: Mapping[Path, "Comparison"],
    changed: Sequence[Page],
    unchanged: Sequence[Page],
) -> dict[Path, "Comparison"]:
    """Those in the whole project for the run's own changes, and those of the run for any change."""
    found = {}
    for comparison, path in {own: path for path, own in comparisons.items()}.items():
        now, before = batch.indexes.compared(path, batch.workspace, comparison)
        of_run, in_run = (
            {comparison.name(p.path): p.path for p in some if comparisons.get(p.path) is comparison}
            for some in (changed, unchanged)
        )
        own = comparison.pages & {*of_run, *comparison.deleted}
        names = {*_affected(now, before, own)}
        names |= in_run.keys() & _affected(
            now, before, comparison.pages - own if in_run else frozenset()
        )
        for name in sorted(names - comparison.pages):
            if name in in_run or now.is_checked(name):
                found[in_run.get(name) or _from_here(comparison.git.root / name)] = comparison
    return found


def _affected(now: Index, before: Index, causes: frozenset[str]) -> Iterator[str]:
    for rule in RULES.values() if causes else ():
        yield from rule.affected(now, before, causes) if rule.affected else ()


def _from_here(path: Path) -> Path:
    return Path(os.path.relpath(path)) if path.anchor == Path.cwd().anchor else path
