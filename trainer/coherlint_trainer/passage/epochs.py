"""Fresh samples for every epoch after the first."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import contextmanager
from functools import cache, partial
from itertools import islice
from multiprocessing import get_context
from pathlib import Path
from typing import TYPE_CHECKING

from coherlint_trainer.passage.corpus import Page, load_pages
from coherlint_trainer.passage.synthesis import Sample, synthesise

if TYPE_CHECKING:
    from coherlint_trainer.passage.stages import Synthesis

_SHARD_SAMPLES = 10_000
_MOST_WORKERS = 8


@contextmanager
def fresh_epochs(
    pages: Path, plan: "Synthesis", seed: int, ahead: bool
) -> Iterator[Callable[[int], list[Sample]]]:
    """With `ahead`, other processes make the next epoch while a GPU trains on this one."""
    sizes = [min(_SHARD_SAMPLES, plan.samples - n) for n in range(0, plan.samples, _SHARD_SAMPLES)]
    shard = partial(_shard, pages, plan)

    def jobs(epoch: int) -> list[tuple[int, int]]:
        return [(hash((seed, epoch, at)), size) for at, size in enumerate(sizes)]

    if not ahead:
        yield lambda epoch: [sample for job in jobs(epoch) for sample in shard(*job)]
        return
    workers = min(_MOST_WORKERS, len(sizes), os.cpu_count() or 1)
    pool = ProcessPoolExecutor(workers, get_context("spawn"))
    started: dict[int, list[Future[list[Sample]]]] = {}

    def start(epoch: int) -> None:
        if epoch not in started:
            started[epoch] = [pool.submit(shard, *job) for job in jobs(epoch)]

    def samples(epoch: int) -> list[Sample]:
        start(epoch)
        start(epoch + 1)
        return [sample for future in started.pop(epoch) for sample in future.result()]

    try:
        start(1)
        yield samples
    finally:
        pool.shutdown(cancel_futures=True)


def _shard(pages: Path, plan: "Synthesis", seed: int, count: int) -> list[Sample]:
    known = _training_pages(pages, pages.stat().st_mtime_ns)
    return [*islice(synthesise(known, plan.used_sources, plan.families, seed, plan.twins), count)]


@cache
def _training_pages(path: Path, modified: int) -> list[Page]:
    return [page for page in load_pages(path) if not page.held_out]
