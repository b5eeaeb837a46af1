"""Units of time in seconds, and units of size in bytes."""

_NAMES = {
    "ms msec millis millisecond milliseconds": 0.001,
    "s sec secs second seconds": 1,
    "m min mins minute minutes": 60,
    "h hr hrs hour hours": 3600,
    "d day days": 86_400,
    "week weeks": 604_800,
    "byte bytes": 1,
    "kb kib kilobyte kilobytes": 2**10,
    "mb mib mi megabyte megabytes": 2**20,
    "gb gib gi gigabyte gigabytes": 2**30,
}
UNIT_SIZES: dict[str, float] = {
    name: size for names, size in _NAMES.items() for name in names.split()
}
