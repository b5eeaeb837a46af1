"""Text in, a document out. A module of this package adds formats by defining `READERS`."""

import pkgutil
import re
from collections.abc import Callable
from importlib import import_module
from pathlib import PurePath

from coherlint.document import Document, Source
from coherlint.document.decoding import MAX_BYTES, TOO_LARGE
from coherlint.errors import InputError
from coherlint.readers.plain import PLAIN_TEXT
from coherlint.readers.reader import Reader

READERS: list[Reader] = [
    reader
    for found in pkgutil.iter_modules(__path__, f"{__name__}.")
    for reader in getattr(import_module(found.name), "READERS", ())
]
_SAMPLE_BYTES = 30_000
_BY_SUFFIX = {suffix: reader for reader in READERS for suffix in reader.suffixes}
_BY_LANGUAGE = {language: reader for reader in READERS for language in reader.language_ids}


def reader_for(filename: str, language_id: str = "") -> Reader:
    """The suffix decides, unless an editor knows the language better."""
    named = _BY_SUFFIX.get(PurePath(filename).suffix.lower(), PLAIN_TEXT)
    known = _BY_LANGUAGE.get(language_id, named)
    return known if named is PLAIN_TEXT or known.dialect_of == named.name else named


def is_page(path: PurePath) -> bool:
    """Whether a reader knows its suffix."""
    return path.suffix.lower() in _BY_SUFFIX


def holds_prose(filename: str, start: Callable[[int], bytes]) -> bool:
    """False for a list or data with a page's suffix. `start` gives the file's first bytes."""
    judge = reader_for(filename).holds_prose
    # Only ASCII decides, which every encoding that is read keeps but for NULs.
    return judge is None or judge(
        start(_SAMPLE_BYTES).replace(b"\0", b"").decode("ascii", "ignore")
    )


def read(text: str, filename: str = "text.md") -> Document:
    """Read a page in the format that its name's suffix says."""
    if len(text) > MAX_BYTES:
        raise InputError(TOO_LARGE)
    source = Source(text)
    return reader_for(filename).read(source, re.sub("[\x00\ud800-\udfff]", "\ufffd", source.text))
