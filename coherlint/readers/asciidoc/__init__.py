"""AsciiDoc, as Asciidoctor and Antora read it."""

from coherlint.document import Document, Edit
from coherlint.readers.reader import Reader, comment_on_own_line


def _read(document: Document, text: str) -> None:
    from coherlint.readers.asciidoc.blocks import read_asciidoc

    read_asciidoc(document, text)


def _comment_above(document: Document, start: int, comment: str) -> Edit:
    """A comment after an empty line would end a list, so it goes before that line."""
    edit = comment_on_own_line(document, start, comment)
    if not any(items.start < edit.start < items.end for items in document.lists):
        return edit
    end = len(document.source.text[: edit.start].rstrip())
    return Edit(end, end, f"\n{comment}")


READERS = (
    Reader(
        name="AsciiDoc",
        suffixes=(".adoc", ".asciidoc"),
        language_ids=("asciidoc",),
        read=_read,
        comment="// {}",
        comment_above=_comment_above,
    ),
)
