"""Text in, sentences with exact source ranges out."""

import re
from pathlib import PurePath

from coherlint.errors import InputError
from coherlint.reading.document import Block, Document, Position, Range, Section, Sentence, Source

__all__ = ["Block", "Document", "Position", "Range", "Section", "Sentence", "Source", "read"]

MARKDOWN_SUFFIXES = frozenset({".md", ".markdown", ".mdown", ".mkd", ".mdx", ".qmd", ".rmd"})
MAX_BYTES = 10_000_000
TOO_LARGE = f"larger than the limit of {MAX_BYTES // 1_000_000} MB; split it or exclude it"


def read(text: str, filename: str = "text.md") -> Document:
    """Read Markdown or plain text, as the file name's suffix says."""
    # The parsers are slow to import, and a run whose reports are all cached needs none of them.
    from coherlint.reading.markdown import read_markdown
    from coherlint.reading.masking import SENTINELS
    from coherlint.reading.plain import read_plain

    if len(text) > MAX_BYTES:
        raise InputError(TOO_LARGE)
    source = Source(text)
    safe = re.sub(f"[\x00\ud800-\udfff{SENTINELS}]", "\ufffd", source.text)
    suffix = PurePath(filename).suffix.lower()
    if suffix in MARKDOWN_SUFFIXES:
        document = read_markdown(source, safe, mdx=suffix == ".mdx")
    else:
        document = read_plain(source, safe)
    document.sections = [section for section in document.sections if section.blocks]
    return document
