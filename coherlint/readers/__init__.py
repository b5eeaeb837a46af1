"""Text in, a document out. A module of this package adds formats by defining `READERS`."""

import pkgutil
import re
from collections.abc import Callable
from importlib import import_module
from pathlib import Path, PurePath

from coherlint.document import Document, Source
from coherlint.document.decoding import MAX_BYTES, check_size, read_file
from coherlint.document.memo import Memo
from coherlint.errors import InputError
from coherlint.readers.plain import PLAIN_TEXT
from coherlint.readers.reader import Reader
from coherlint.regex import regex

READERS: list[Reader] = [
    reader
    for found in pkgutil.iter_modules(__path__, f"{__name__}.")
    for reader in getattr(import_module(found.name), "READERS", ())
]
_SAMPLE_BYTES = 30_000
_SUFFIX = regex(r"\.[a-z][a-z\d+]{0,9}")
_BUILD_FILE = regex(r"[A-Z][a-z]+file|(?:GNU)?makefile|justfile")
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


def check_format(path: PurePath) -> None:
    """Refuse a name that tells of a format with no reader. A name that tells nothing is text."""
    suffix = path.suffix.lower()
    has_format = _SUFFIX.fullmatch(suffix) and suffix != ".text" and not is_page(path)
    if has_format or _BUILD_FILE.fullmatch(path.name):
        names = [reader.name for reader in READERS]
        raise InputError(
            f"{suffix or 'such'} files are not supported, only {', '.join(names[:-1])} and "
            f"{names[-1]}; if it is plain text, pipe it to `coherlint --stdin-filename page.txt`"
        )


def size_limit(filename: str) -> int:
    return reader_for(filename).most_bytes


def read_page(path: Path) -> str:
    return read_file(path, size_limit(path.name))


def source_of(text: str, filename: str) -> Source:
    """What the format's reader is given. Its positions are those of `text`."""
    reader = reader_for(filename)
    check_size(len(text), reader.most_bytes)
    source = reader.unpack(Source(text))
    check_size(len(source.text), MAX_BYTES)
    return source


def read(text: str, filename: str = "text.md", memo: Memo | None = None) -> Document:
    """Read a page in the format that its name's suffix says."""
    source, reader = source_of(text, filename), reader_for(filename)
    document = Document(source, format=reader.name, memo=Memo() if memo is None else memo)
    reader.read(document, re.sub("[\x00\ud800-\udfff]", "\ufffd", source.text))
    return document
