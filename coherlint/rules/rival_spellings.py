"""Decide which of a term's spellings are rivals, and which of them gives way."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from coherlint.english.compounds import PARTICLES
from coherlint.rules.spellings import ALONE, AS_NAME, Use

_CLEAREST = 10
"""A spelling that is so many times as common as another always prevails."""
_FEWEST_AS_NAME = 3

Uses = Mapping[Use, int]


class Verdict(NamedTuple):
    use: Use
    preferred: str
    times: int
    """How often the preferred spelling is used. It is 0 if the project accepts it."""
    is_clear: bool
    kind: str = ""


@lru_cache(4096)
def has_inner_capital(spelling: str) -> bool:
    return any(part[1:] != part[1:].lower() for part in spelling.replace(" ", "-").split("-"))


def plain(spelling: str) -> str:
    """Without the capitals that a sentence or a title may have given it."""
    return spelling if has_inner_capital(spelling) else spelling.lower()


def verdicts(own: Uses, everywhere: Uses, accepted: Sequence[str]) -> Iterator[Verdict]:
    """On the uses of one term in a page. `accepted` has the project's spellings of that term."""
    if accepted:
        settled = (use for use in own if all(_departs(use, spelling) for spelling in accepted))
        yield from (Verdict(use, accepted[0], 0, True) for use in settled)
        return
    totals, on_page = _totals(everywhere), _totals(own)
    if len(totals) < 2:
        return
    for use in own:
        if use.spelling[-1] == AS_NAME or (use.noun is not None and "-" not in use.spelling and 0):
            continue
        found = [
            Verdict(use, other, theirs, _prevails(theirs, ours, other in on_page), kind)
            for other, theirs, ours, kind in _rivals(use, totals, everywhere)
            if (theirs, *_order(other)) > (ours, *_order(plain(use.spelling)))
        ]
        if found:
            yield max(found, key=lambda verdict: (verdict.times, *_order(verdict.preferred)))


def _totals(uses: Uses) -> Counter[str]:
    """A word with a plain capital counts in lower case, and once more as itself if it is a name."""
    totals = Counter[str]()
    for (spelling, noun), times in uses.items():
        if spelling[-1] == AS_NAME:
            if not has_inner_capital(spelling):
                totals[spelling[:-1]] += times
        elif noun is None:
            totals[plain(spelling)] += times
        elif " " in spelling:
            totals[spelling] += times
    return totals


def _order(spelling: str) -> tuple[int, int, int, str]:
    """Breaks a tie: one word before two, and then capitals."""
    return -spelling.count(" "), -spelling.count("-"), sum(map(str.isupper, spelling)), spelling


def _prevails(theirs: int, ours: int, is_on_page: bool) -> bool:
    """Where a project is divided, only a page that has both spellings is at fault."""
    return is_on_page or theirs >= ours * max(2, min(ours, _CLEAREST))


def _rivals(use: Use, totals: Counter[str], uses: Uses) -> Iterator[tuple[str, int, int, str]]:
    """Each rival, with its count and the count of this spelling, in places where both fit."""
    written = use.spelling
    own = written if " " in written else plain(written)
    for other, times in totals.items():
        if other == own:
            continue
        if other.lower() == own.lower():
            if use.noun is not None:
                continue
            if has_inner_capital(other):
                if written[1:] != other[1:]:
                    yield other, times, totals[own], "inner"
            elif has_inner_capital(own):
                yield other, times, totals[own], "rarecaps"
            elif written.islower() and times >= max(_FEWEST_AS_NAME, 3 * uses[use]):
                yield other, times, uses[use], "name"
        elif " " in own + other and "-" in own + other:
            if use.noun is not None and own.replace("-", " ") == other.replace("-", " "):
                yield other, uses.get(Use(other, use.noun), 0), uses[use], "alone" if use.noun == ALONE else "modifier"
        elif (use.noun is None or " " in own) and own.islower() and other.islower():
            if " " not in own + other:
                yield other, times, totals[own], "hyphen"
            elif not PARTICLES.intersection(f"{own} {other}".split()):
                yield other, times, totals[own], "space" if " " in own else "closed"
        elif (use.noun is None or " " in own) and written[0].isupper() and has_inner_capital(other):
            yield other, times, totals[own], "title" if " " in own else "capshyphen"


def _departs(use: Use, accepted: str) -> bool:
    written = use.spelling.removesuffix(AS_NAME)
    if written.lower() == accepted.lower():
        if use.noun is not None or written == accepted:
            return False
        is_capital = written[0].isupper() and not has_inner_capital(written)
        if written[1:] == accepted[1:] and written[0].isupper():
            return use.spelling[-1] == AS_NAME
        return not (is_capital and not has_inner_capital(accepted))
    if " " in written + accepted and "-" in written + accepted:
        return use.noun is not None and (use.noun == ALONE) == (" " in accepted)
    return PARTICLES.isdisjoint(written.split()[1:])
