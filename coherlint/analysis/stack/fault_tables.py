"""Tables of evidence about topic and order, with a row for each run of a page's sentences.

Vectors and shared words give the columns that are cheap. The passage network gives the others.
"""

from collections.abc import Sequence

import numpy as np

from coherlint.analysis.stack.evidence import Evidence, Indices, bounds, dots, means
from coherlint.analysis.stack.regressions import Table
from coherlint.models.classes import RunFault
from coherlint.models.vectors import Matrix, unit

_NEAR_REACH, _AROUND_REACH = 2, 12
"""In sentences."""


def fault_table(page: Evidence, fault: RunFault, runs: Sequence[range]) -> Table:
    return {
        RunFault.STRAY_SENTENCE: sentence_table,
        RunFault.FOREIGN_PARAGRAPH: paragraph_table,
        RunFault.SHUFFLED_PARAGRAPH: order_table,
    }[fault](page, runs)


def sentence_table(page: Evidence, runs: Sequence[range]) -> Table:
    """Whether each belongs where it stands."""
    start, stop = bounds(runs)
    first, end = page.starts[start], page.ends[start]
    raw = page.raw_totals[stop] - page.raw_totals[start]
    own, inside = unit(raw), page.totals[stop] - page.totals[start]

    def likeness(low: Indices | int, high: Indices | int) -> Matrix:
        return dots(own, unit(page.totals[high] - page.totals[low] - inside))

    before, after = page.neighbours(start, stop)
    return {
        "strange_words": means(page.bias, start, stop),
        "near": likeness(
            np.maximum(first, start - _NEAR_REACH), np.minimum(end, stop + _NEAR_REACH)
        ),
        "around": likeness(
            np.maximum(0, start - _AROUND_REACH),
            np.minimum(len(page.own), stop + _AROUND_REACH),
        ),
        "page": likeness(0, len(page.own)),
        "closest": np.maximum(dots(own, before), dots(own, after)),
        "parted": dots(before, after) * (stop < end),
        "cohesion": np.full(len(start), page.cohesion),
        "weight": np.log1p(np.linalg.norm(raw, axis=1)) - 6,
        "length": np.log(means(page.lengths, start, stop) * (stop - start)) - 4.5,
        "plain": np.full(len(start), page.plainness),
        "word_match": np.array([page.match(run, *page.around(run)) for run in runs]),
        "off_topic": means(page.read["off_topic"], start, stop),
        "break_before": page.break_before[start],
        "break_after": page.break_after[stop - 1] * (stop < end),
        "opens_paragraph": 1.0 * page.opens[start],
        "closes_paragraph": 1.0 * page.opens[stop % len(page.opens)],
        "is_first": 1.0 * (start == first),
        "is_last": 1.0 * (stop == end),
    }


def paragraph_table(page: Evidence, runs: Sequence[range]) -> Table:
    start, stop = bounds(runs)
    own, at = page.run_vectors(start, stop), page.paragraph_of(start)
    return sentence_table(page, runs) | {
        "shared_words": np.array([page.shared(run, *page.around(run)) for run in runs]),
        "closest_paragraph": np.nan_to_num(np.fmax.reduce(page.to_paragraphs(own, at))),
    }


def order_table(page: Evidence, runs: Sequence[range]) -> Table:
    """Whether the sentences of each are in their order. A run has at least two."""
    start, stop = bounds(runs)
    count, own = stop - start, page.own
    inside = page.totals[stop] - page.totals[start]
    mean, (before, after) = inside / count[:, None], page.neighbours(start, stop)
    any_two = (dots(inside, inside) - count) / (count * (count - 1))
    opening = [np.array([*map(page.opening, run)]) for run in runs]
    return {
        "opens_well": np.array([x[0] - np.logaddexp.reduce(x) for x in opening]) + np.log(count),
        "chained": (means(page.to_previous, start + 1, stop) - any_two) * (count - 1),
        "first_to_heading": dots(own[start] - mean, page.headings[start]),
        "first_to_before": dots(own[start] - mean, before),
        "last_to_after": dots(own[stop - 1] - mean, after) * (stop < page.ends[start]),
        "count": np.log(count),
        "plain": np.full(len(start), page.plainness),
        "disorder": means(page.read["disorder"], start, stop),
        "skips": means(page.read["skips"], start + 1, stop),
        "goes_back": means(page.read["goes_back"], start + 1, stop),
        "break_before": page.break_before[start],
    }
