"""Tables for the page's score, with a row for each place where a page can fail."""

import re
from itertools import chain, groupby

import numpy as np
from numpy.typing import NDArray

from coherlint.analysis.stack.evidence import Evidence, Indices, bounds, dots
from coherlint.analysis.stack.fault_tables import paragraph_table, sentence_table
from coherlint.analysis.stack.regressions import Table
from coherlint.analysis.stack.signposts import SignpostFaults, signpost_faults
from coherlint.models.passages import ITEM

_REPEAT_REACH = 6
"""In sentences."""
_PHRASE_WORDS = 3


def place_tables(page: Evidence) -> dict[str, Table]:
    """Every place where the page can fail, by kind. The network must have read all of it."""
    at = np.arange(len(page.own))
    is_first, read = at == page.starts, page.read
    sentences = {
        # A join at the edge of a passage is read twice.
        name: np.where(is_first, read[name], (read[name] + np.roll(read[f"next_{name}"], 1)) / 2)
        for name in ("skips", "goes_back")
    } | {
        "disorder": read["disorder"],
        "to_previous": page.to_previous,
        "opening": np.array([*map(page.opening, range(len(at)))]),
    }
    starts = bounds(page.paragraphs)[0]
    joins = _rows(sentences, starts) | _join_table(page) | _signpost_table(page)
    has_others = np.array([len(p) < page.ends[p[0]] - page.starts[p[0]] for p in page.paragraphs])
    of_sentences = {
        "words": {name: read[name] for name in ("garbled", "truncated")},
        "repeat": _repeat_table(page),
        "sentence topic": sentence_table(page, [range(n, n + 1) for n in range(len(at))]),
        "sentence join": _rows(sentences, ~page.opens),
    }
    of_paragraphs = {
        "opening": _rows(joins, is_first[starts]),
        **dict.fromkeys(
            ("paragraph join", "paragraph order", "signpost"), _rows(joins, ~is_first[starts])
        ),
        "paragraph topic": _rows(paragraph_table(page, page.paragraphs), has_others),
    }
    return _with_shares(of_sentences, len(at)) | _with_shares(of_paragraphs, len(starts))


def _with_shares(tables: dict[str, Table], count: int) -> dict[str, Table]:
    """A fault of paragraphs counts the same however many sentences they have."""
    return {
        place: table | {"share": np.full(len(next(iter(table.values()))), 1 / count)}
        for place, table in tables.items()
    }


def _join_table(page: Evidence) -> Table:
    """How each paragraph is tied to the one before it."""
    start, stop = bounds(page.paragraphs)
    own = page.run_vectors(start, stop)
    return {
        "to_last_paragraph": dots(own, np.roll(own, 1, 0)) * (start > page.starts[start]),
        "is_item": np.array([1.0 * (page.units[n].opens == ITEM) for n in start]),
        "after_block": np.array([1.0 * bool(page.units[n - 1].suffix) for n in start]),
    }


def _signpost_table(page: Evidence) -> Table:
    """What the opening words of each paragraph say against its place in its section."""
    sections = groupby((run.start for run in page.paragraphs), page.starts.__getitem__)
    faults = (signpost_faults([page.texts[at] for at in starts]) for _, starts in sections)
    return dict(zip(SignpostFaults._fields, np.array([*chain(*faults)], np.float64).T, strict=True))


def _repeat_table(page: Evidence) -> Table:
    """How much of each sentence one of the last few has said."""
    at = np.arange(len(page.own))
    cosines = [
        dots(page.own, np.roll(page.own, n, 0)) * (at - n >= page.starts)
        for n in range(1, _REPEAT_REACH + 1)
    ]
    phrases = [*map(_phrases, page.texts)]
    earlier = (phrases[max(start, n - _REPEAT_REACH) : n] for n, start in enumerate(page.starts))
    shares = [
        len(own & frozenset().union(*some)) / (len(own) + 2)
        for own, some in zip(phrases, earlier, strict=True)
    ]
    return {"likeness": 10 * (np.max(cosines, 0) - 0.9), "same_phrases": np.array(shares)}


def _phrases(text: str) -> frozenset[tuple[str, ...]]:
    words = re.findall(r"\w+", text.lower())
    return frozenset(zip(*(words[n:] for n in range(_PHRASE_WORDS)), strict=False))


def _rows(table: Table, chosen: Indices | NDArray[np.bool_]) -> Table:
    return {name: column[chosen] for name, column in table.items()}
