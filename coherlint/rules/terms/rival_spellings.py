"""Decide which of a term's spellings are rivals, and which of them gives way."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from coherlint.english.compounds import PARTICLES
from coherlint.rules.terms.spellings import ALONE, AS_NAME, UNKNOWN, Use

Uses = Mapping[Use, int]


class Verdict(NamedTuple):
    use: Use
    preferred: str
    times: int
    """How often the preferred spelling is used. It is 0 if the project accepts it."""
    is_clear: bool = True


class _Margin(NamedTuple):
    """How many times as common a spelling must be to prevail."""

    in_page: int
    """Where a page has both."""
    in_project: int


# The likelier it is that two spellings mean two things, the wider the margin.
_SURE = _Margin(1, 3)
_LIKELY = _Margin(2, 4)
_DOUBTFUL = _Margin(3, 8)
_MOST_RIVALS = 8
_WIDEST_MARGIN = 10
"""The margin grows with the count of the rarer spelling, since a habit is no slip."""


class _Rival(NamedTuple):
    spelling: str
    margin: _Margin
    times: int
    against: int
    """Both count only the places where either spelling would fit."""


@lru_cache(4096)
def has_inner_capital(spelling: str) -> bool:
    return any(part[1:] != part[1:].lower() for part in spelling.replace(" ", "-").split("-"))


def plain(spelling: str) -> str:
    """Without the capitals that a sentence or a title may have given it."""
    return spelling if has_inner_capital(spelling) else spelling.lower()


def totals_of(uses: Uses) -> Counter[str]:
    """A word with a plain capital counts in lower case, and once more as itself if it is a name."""
    totals = Counter[str]()
    for (spelling, noun), times in uses.items():
        if spelling[-1] == AS_NAME:
            totals[spelling[:-1]] += times
        elif noun is None:
            totals[plain(spelling)] += times
        elif " " in spelling:
            totals[spelling] += times
    return totals


def has_rivals(own: Uses, everywhere: Uses) -> bool:
    """However rare they are."""
    totals = totals_of(everywhere)
    return any(
        _rival(use, other, totals, everywhere) for other in _commonest(totals) for use in own
    )


def _commonest(totals: Counter[str]) -> list[str]:
    return sorted(totals, key=lambda word: (totals[word], word))[-_MOST_RIVALS:]


def verdicts(own: Uses, everywhere: Uses, totals: Counter[str]) -> Iterator[Verdict]:
    """On a page's uses of one term."""
    in_page = totals_of(own)
    commonest = _commonest(totals)
    for use in own:
        found = [
            Verdict(use, rival.spelling, rival.times, _prevails(rival, rival.spelling in in_page))
            for other in commonest
            if (rival := _rival(use, other, totals, everywhere))
            and rival.times >= rival.against * rival.margin.in_page
            and (rival.times, _order(other)) > (rival.against, _order(plain(use.spelling)))
        ]
        if found:
            yield max(found, key=lambda v: (v.is_clear, v.times, _order(v.preferred)))


def _order(spelling: str) -> tuple[int, int, int, str]:
    """Breaks a tie: one word before two, and then capitals."""
    return -spelling.count(" "), -spelling.count("-"), sum(map(str.isupper, spelling)), spelling


def _prevails(rival: _Rival, is_in_page: bool) -> bool:
    """Where a project is divided, only a page that has both spellings is at fault."""
    margin = max(rival.margin.in_project, min(rival.against, _WIDEST_MARGIN))
    return is_in_page or rival.times >= rival.against * margin


def _rival(use: Use, other: str, totals: Counter[str], uses: Uses) -> _Rival | None:
    written = use.spelling
    own = written if " " in written else plain(written)
    if other == own or written[-1] == AS_NAME:
        return None
    if other.lower() == own.lower():
        return _in_other_case(use, other, totals, uses) if use.noun is None else None
    if " " in own + other and "-" in own + other:
        if not _has_wrong_hyphenation(use) or not other.islower():
            return None
        margin = _DOUBTFUL if use.noun == ALONE else _LIKELY
        return _Rival(other, margin, uses.get(Use(other, use.noun), 0), uses[use])
    if use.noun is not None and " " not in own:
        return None
    if own.islower() and other.islower():
        return _Rival(other, _LIKELY if " " in own + other else _SURE, totals[other], totals[own])
    if has_inner_capital(other) and (written[0].isupper() or not other.replace("-", "").isalpha()):
        times = totals[other] if " " not in own or totals[other] >= _DOUBTFUL.in_project else 0
        return _Rival(other, _DOUBTFUL if " " in own else _LIKELY, times, totals[own])
    return None


def _has_wrong_hyphenation(use: Use) -> bool:
    """By the custom that has a hyphen in "an open-source tool", and none in "is open source"."""
    return use.noun not in (None, UNKNOWN) and (use.noun == ALONE) == ("-" in use.spelling)


def _in_other_case(use: Use, other: str, totals: Counter[str], uses: Uses) -> _Rival | None:
    """Capitals throughout may be emphasis, and one at the start may be a label's or a class's."""
    written, times = use.spelling, totals[other]
    if written.isupper() and written.isalpha():
        return None
    if has_inner_capital(other):
        is_doubtful = written.islower() and other.isupper()
        margin = _DOUBTFUL if is_doubtful else _LIKELY if other.isupper() else _SURE
        rival = _Rival(other, margin, times, totals[plain(written)])
        parts = zip(written.split("-"), other.split("-"), strict=True)
        return rival if any(ours[1:] != theirs[1:] for ours, theirs in parts) else None
    if other[0].isupper() and (written.islower() or has_inner_capital(written)):
        return _Rival(other, _DOUBTFUL, times, uses[use])
    return None


def departures(own: Uses, accepted: Sequence[str]) -> Iterator[Verdict]:
    """The uses of a term that differ from all the spellings of it that a project accepts."""
    for use in own:
        if all(_departs(use, spelling) for spelling in accepted):
            yield Verdict(use, accepted[0], 0)


def _departs(use: Use, accepted: str) -> bool:
    written = use.spelling.removesuffix(AS_NAME)
    if written.lower() == accepted.lower():
        if written == accepted or use.noun is not None:
            return False
        is_initial = written == accepted[0].upper() + accepted[1:] or plain(written) == accepted
        return not is_initial or (use.spelling[-1] == AS_NAME and "-" not in written)
    if not PARTICLES.isdisjoint(accepted.split()[1:]):
        return False
    if " " in written + accepted and "-" in written + accepted:
        return _has_wrong_hyphenation(use)
    return use.noun is None or " " in written
