"""Text in, a document with exact source ranges out."""

import re
from pathlib import PurePath

from coherlint.document import Document, Source
from coherlint.errors import InputError

MARKDOWN_SUFFIXES = frozenset({".md", ".markdown", ".mdown", ".mkd", ".mdx", ".qmd", ".rmd"})
MAX_BYTES = 10_000_000
TOO_LARGE = f"larger than the limit of {MAX_BYTES // 1_000_000} MB; split it or exclude it"


def read(text: str, filename: str = "text.md") -> Document:
    """Read Markdown or plain text, as the file name's suffix says."""
    from coherlint.readers import markdown
    from coherlint.readers.plain import read_plain

    if len(text) > MAX_BYTES:
        raise InputError(TOO_LARGE)
    source = Source(text)
    safe = re.sub("[\x00\ud800-\udfff]", "\ufffd", source.text)
    suffix = PurePath(filename).suffix.lower()
    if suffix in MARKDOWN_SUFFIXES:
        return markdown.read(source, safe, mdx=suffix == ".mdx")
    return read_plain(source, safe)
