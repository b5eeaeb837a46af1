"""Units of measure, as prose names them and as code shortens them."""

import math
from typing import NamedTuple


class Unit(NamedTuple):
    name: str
    dimension: str
    size: float
    """In seconds or bytes. Months, years and sizes are near enough: their definitions differ."""


_DAY = 86_400
_SIZES: dict[str, dict[str, float]] = {
    "time": {
        "microsecond us micros": 1e-6,
        "millisecond ms milli millis msec": 1e-3,
        "second s sec secs": 1,
        "minute m min mins": 60,
        "hour h hr hrs": 3600,
        "day d": _DAY,
        "week": 7 * _DAY,
        "month": 30 * _DAY,
        "year": 365 * _DAY,
    },
    "size": {
        "byte": 1,
        "kilobyte kb kib": 2**10,
        "megabyte mb mib mi": 2**20,
        "gigabyte gb gib gi": 2**30,
        "terabyte tb tib": 2**40,
    },
    "length": {"pixel px": 1},
    "share": {"percent %": 1},
}

UNITS = {
    spelling: Unit(names[0], dimension, size)
    for dimension, sizes in _SIZES.items()
    for names, size in ((names.split(), size) for names, size in sizes.items())
    for spelling in (*names, f"{names[0]}s")
}
"""By each spelling, in lower case."""
PROSE_UNITS = {name: unit for name, unit in UNITS.items() if name not in ("us", "m", "d", "mi")}
"""Without those that mean something else in a sentence."""


def factors(name: str) -> list[float]:
    """What a figure in this unit is multiplied by, to give it in each unit of its dimension."""
    unit = UNITS[name]
    exact = [unit.size / size for size in _SIZES[unit.dimension].values()]
    return exact + [1000 ** (math.log2(x) / 10) for x in exact if unit.dimension == "size"]
