"""Units of measure, each with its dimension and its size in the smallest unit of that."""

_DAY = 86_400_000
_SIZES = {
    "time": {
        "ms msec millisecond": 1,
        "s sec second": 1000,
        "min minute": 60_000,
        "h hr hour": 3_600_000,
        "day": _DAY,
        "week": 7 * _DAY,
        "month": 30 * _DAY,
        "year": 365 * _DAY,
    },
    "size": {
        "byte": 1,
        "k kb kib kilobyte": 2**10,
        "mb mib megabyte": 2**20,
        "gb gib gigabyte": 2**30,
        "tb tib terabyte": 2**40,
    },
    "share": {"% percent": 1},
}

UNITS = {
    name + ending: (dimension, size)
    for dimension, sizes in _SIZES.items()
    for names, size in sizes.items()
    for name in names.split()
    for ending in (("", "s") if len(name) > 2 or name == "hr" else ("",))
}
"""In lower case. Months, years and sizes are near enough: their definitions differ."""
