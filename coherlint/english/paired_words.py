"""Words that tell two names of a pair apart, as in `min_size` and `max_size`."""

PAIRS = tuple(
    (pair.partition("/")[0], pair.partition("/")[2])
    for pair in (
        "min/max enable/disable first/last before/after start/end start/stop "
        "read/write left/right top/bottom width/height input/output upper/lower open/close "
        "show/hide add/remove encode/decode encrypt/decrypt import/export increment/decrement "
        "include/exclude ascending/descending horizontal/vertical next/previous prefix/suffix "
        "send/receive upload/download request/response row/column leading/trailing"
    ).split()
)
SHORT_FORMS = {"minimum": "min", "maximum": "max", "prev": "previous", "col": "column"}
