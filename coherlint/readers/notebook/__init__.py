"""Jupyter notebooks. Markdown cells are prose, other cells are code, and outputs are not read."""

from coherlint.document import Document, Source
from coherlint.readers.markdown import MARKDOWN
from coherlint.readers.reader import Reader


def _unpack(saved: Source) -> Source:
    from coherlint.readers.notebook.cells import NotebookSource

    return NotebookSource(saved)


def _read(document: Document, text: str) -> None:
    from coherlint.readers.markdown.pieces import read_cells

    read_cells(document, text)


READERS = (
    Reader(
        name="Jupyter notebooks",
        suffixes=(".ipynb",),
        language_ids=("jupyter-notebook",),
        read=_read,
        unpack=_unpack,
        most_bytes=200_000_000,
        comment_above=MARKDOWN.comment_above,
    ),
)
