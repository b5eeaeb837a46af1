"""Read the pages that a page links to, for the rules that cross files."""

from collections.abc import Callable
from functools import lru_cache
from pathlib import Path

from coherlint.document import Document
from coherlint.errors import CoherlintError
from coherlint.project.discovery import is_own_page, project_root
from coherlint.readers import read, read_page


def page_reader(
    text_of: Callable[[Path], str | None] = read_page, within: Path | None = None
) -> Callable[[Path, Path], Document | None]:
    """Gives the page at a path, if it is one of the same project as the page that links to it."""
    root_of = lru_cache(256)(lambda folder: project_root(within or folder))

    def linked(page: Path, target: Path) -> Document | None:
        try:
            text = text_of(target) if is_own_page(target, root_of(page.parent)) else None
            return None if text is None else read(text, target.name)
        except (CoherlintError, ValueError):  # a name may hold a NUL
            return None

    return linked
