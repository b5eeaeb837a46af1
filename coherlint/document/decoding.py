"""Bytes to text."""

from pathlib import Path
from typing import BinaryIO

from coherlint.errors import InputError

MAX_BYTES = 10_000_000
TOO_LARGE = f"larger than the limit of {MAX_BYTES // 1_000_000} MB; split it or exclude it"


def decode(data: bytes) -> str:
    import charset_normalizer

    if len(data) > MAX_BYTES:
        raise InputError(TOO_LARGE)
    match = charset_normalizer.from_bytes(
        data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=100, preemptive_behaviour=False
    ).best()
    if match is None or "\0" in (text := str(match)):
        raise InputError("not text: it is binary, or not in UTF-8, UTF-16 or Windows-1252")
    return text


def read_stream(stream: BinaryIO) -> str:
    return decode(stream.read(MAX_BYTES + 1))


def read_file(path: Path) -> str:
    try:
        with path.open("rb") as stream:
            return read_stream(stream)
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}") from error
