"""What a format is made of."""

from collections.abc import Callable
from dataclasses import dataclass

from coherlint.document import Document, Edit, Source
from coherlint.document.decoding import MAX_BYTES


def comment_on_own_line(document: Document, start: int, comment: str) -> Edit:
    line = document.source.text.rfind("\n", 0, start) + 1
    return Edit(line, line, f"{comment}\n")


@dataclass(frozen=True, kw_only=True)
class Reader:
    name: str
    suffixes: tuple[str, ...]
    language_ids: tuple[str, ...]
    """The names that editors have for the format."""
    read: Callable[[Document, str], None]
    """Fills an empty document from its text, in which what no parser accepts is replaced."""
    unpack: Callable[[Source], Source] = lambda saved: saved
    """For a file that holds its text inside something else."""
    most_bytes: int = MAX_BYTES
    """Of the file. Its text has the same limit in every format."""
    comment: str = "<!-- {} -->"
    """A comment, with `{}` for its text."""
    comment_above: Callable[[Document, int, str], Edit] = comment_on_own_line
    """The edit that puts a comment above the paragraph or heading that starts at an offset."""
    holds_prose: Callable[[str], bool] | None = None
    """For a suffix that lists and data use too. It is given the start of a file."""
    dialect_of: str = ""
    """A format whose suffixes this one's files may have."""
    in_hooks: bool = True
    """Whether the pre-commit hooks take these files unasked."""
