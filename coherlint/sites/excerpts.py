"""Tell a project that holds only a part of its site, whose other pages come from elsewhere."""

from coherlint.index.project import Index
from coherlint.sites.detection import site_of
from coherlint.sites.pages import REFERENCES
from coherlint.sites.site import State

_FEWEST_MISSING, _SAMPLE = 8, 300


def is_excerpt(index: Index) -> bool:
    """Whether over a third of the files that it links to are missing. No site is so broken."""
    found = index.facts(REFERENCES, index.checked_pages())
    links = [(page, own) for page, some in found.items() for own in some if own.path]
    files: dict[State, set[str]] = {State.DEAD: set(), State.FOUND: set()}
    for page, reference in links[:: 1 + len(links) // _SAMPLE]:
        state, names = site_of(index, page).locate(page, reference)
        files.get(state, set()).update(names[:1])
    missing = len(files[State.DEAD])
    return missing >= _FEWEST_MISSING and 2 * missing > len(files[State.FOUND])
