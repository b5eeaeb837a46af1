"""Bytes to text."""

import stat
from pathlib import Path

from coherlint.document.source import BYTE_ORDER_MARK, Source
from coherlint.errors import InputError

MAX_BYTES = 10_000_000
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
"""The first that fits wins. Any bytes fit the last, so how natural the text looks is no guide."""


def check_size(size: int, most: int) -> None:
    if size > most:
        raise InputError(f"larger than the limit of {most // 1_000_000} MB; split it or exclude it")


def decode_source(data: bytes, most: int = MAX_BYTES) -> Source:
    import charset_normalizer

    check_size(len(data), most)
    # With a sample of one byte, how natural the text looks has no say.
    match = charset_normalizer.from_bytes(
        data,
        steps=1,
        chunk_size=1,
        threshold=100,
        cp_isolation=_ENCODINGS,
        preemptive_behaviour=False,
    ).best()
    if match is None or "\0" in (text := str(match)):
        raise InputError("not text: it is binary, or not in UTF-8, UTF-16 or Windows-1252")
    # To write the page back, its codec must name the byte order.
    encoding = {b"\xfe\xff": "utf_16_be", b"\xff\xfe": "utf_16_le"}.get(data[:2], match.encoding)
    return Source(BYTE_ORDER_MARK * match.bom + text, encoding)


def decode(data: bytes, most: int = MAX_BYTES) -> str:
    return decode_source(data, most).original.removeprefix(BYTE_ORDER_MARK)


def read_bytes(path: Path, most: int = MAX_BYTES + 1) -> bytes:
    """A pipe or a device is refused, since reading one may never end."""
    try:
        if not stat.S_ISREG(path.stat().st_mode):
            raise InputError("is not a regular file")
        with path.open("rb") as stream:
            return stream.read(most)
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}") from error


def read_file(path: Path, most: int = MAX_BYTES) -> str:
    return decode(read_bytes(path, most + 1), most)
