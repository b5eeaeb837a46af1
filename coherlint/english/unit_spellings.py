"""Units, as prose names them and as code shortens them."""

_SECONDS = {
    "microsecond us micros": 1e-6,
    "millisecond ms milli millis msec": 1e-3,
    "second s sec secs": 1,
    "minute m mins": 60,
    "hour h hr hrs": 3600,
    "day d": 86_400,
    "week": 7 * 86_400,
    "month": 30 * 86_400,
    "year": 365 * 86_400,
}
_BYTES = {"byte": 0, "kilobyte kb kib": 1, "megabyte mb mib mi": 2, "gigabyte gb gib gi": 3}

UNITS = {
    spelling: names[0]
    for names in map(str.split, (*_SECONDS, *_BYTES, "pixel px"))
    for spelling in (*names, f"{names[0]}s")
}
"""The full name for each spelling."""
FACTORS = {
    names.split()[0]: [size / other for other in _SECONDS.values()]
    for names, size in _SECONDS.items()
} | {
    names.split()[0]: [base ** (power - other) for other in _BYTES.values() for base in (1e3, 1024)]
    for names, power in _BYTES.items()
}
"""What a figure in each unit is multiplied by, to give it in the other units of its kind."""
