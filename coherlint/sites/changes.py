"""Find the pages whose links a change to other pages may have broken."""

from collections import Counter
from collections.abc import Iterator
from urllib.parse import unquote

from coherlint.document.targets import Outline, key
from coherlint.index.project import Index
from coherlint.sites.pages import OUTLINE, REFERENCES, hosts, keys_of, whole
from coherlint.sites.paths import folders_above, stem_of


def linking_to(now: Index, before: Index, changed: frozenset[str]) -> Iterator[str]:
    """It may name too many. If no target was removed, no other page is read."""
    targets: set[str] = set()
    files: set[str] = set()
    for name in sorted(changed):
        new = now.fact(OUTLINE, name)
        if before.files.is_file(name) and not now.files.is_file(name):
            emptied = (x for x in folders_above(name) if not now.files.is_folder(x))
            files.update(key(stem_of(own)) for own in (name, *emptied))
        if not (old := before.fact(OUTLINE, name)) or (new and not _offers(old) - _offers(new)):
            continue
        files.update(key(stem_of(alias.rpartition(":")[2])) for alias in old.anchors.aliases)
        lost, kept = (_keys(index, name) for index in (before, now))
        # A heading may keep its letters and still get another id.
        texts = {title.text for title in new.titles} if new else set()
        respelled = (key(title.text) for title in old.titles if title.text not in texts)
        targets.update(map(_without_number, (*(lost - kept), *respelled)))
        if set(old.anchors.definitions) - set(new.anchors.definitions if new else ()):
            yield from hosts(now, name)
    files.discard("")
    for page, references in now.facts(REFERENCES, now.pages() if targets or files else ()).items():
        for _, path, fragment in references:
            names = (fragment, fragment.rpartition(":")[2]) if fragment else ()
            if key(stem_of(path.rstrip("/").rpartition(":")[2])) in files or any(
                _without_number(key(unquote(name))) in targets for name in names
            ):
                yield page
                break


def _offers(outline: Outline) -> Counter[str]:
    anchors = outline.anchors
    others = (*anchors.labels, *anchors.definitions, *anchors.includes, *anchors.aliases)
    return Counter([*keys_of(outline), *others, *(title.text for title in outline.titles)])


def _keys(index: Index, name: str) -> Counter[str]:
    """A label counts twice, so that its loss shows beside a heading of the same name."""
    outlines = whole(index, name).outlines.values()
    return Counter(x for own in outlines for x in (*keys_of(own), *map(key, own.anchors.labels)))


def _without_number(letters: str) -> str:
    return letters.rstrip("0123456789") or letters
