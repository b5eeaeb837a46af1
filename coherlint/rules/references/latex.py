"""References to labels in LaTeX, across the files that make up a document."""

import posixpath
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from coherlint.document import Document, Span
from coherlint.index.facts import Fact
from coherlint.index.project import Index, Project, query
from coherlint.readers import reader_for
from coherlint.readers.latex import LATEX
from coherlint.regex import regex
from coherlint.rules.candidate import Candidate
from coherlint.rules.page import Page
from coherlint.rules.rule import Check, Scope
from coherlint.rules.word_edits import quoted
from coherlint.sites.paths import folders_above

_FROM_PACKAGES = regex(r"(?i)(?:very)?lastpages?|totpages|pagesLTS\..*|.*@.*")
_SEPARATOR = regex(r"[:._/-]")


class _File(NamedTuple):
    """As in `CrossReferences`, without any places."""

    referred: list[tuple[str, str]]
    """Each macro and label that the file does not define itself."""
    labels: list[str]
    prefixes: list[str]
    arguments: list[str]
    inputs: list[str]
    packages: list[str]
    redefined: list[str]
    is_main: bool


class _Definitions(NamedTuple):
    """What some files of a document may define."""

    labels: frozenset[str]
    prefixes: tuple[str, ...]
    arguments: frozenset[str]
    redefined: frozenset[str]

    @staticmethod
    def of(files: list[_File]) -> "_Definitions":
        return _Definitions(
            frozenset(label for file in files for label in file.labels),
            tuple({prefix for file in files for prefix in file.prefixes}),
            frozenset(argument for file in files for argument in file.arguments),
            frozenset(macro for file in files for macro in file.redefined),
        )

    def may_have(self, macro: str, label: str) -> bool:
        """A macro may put a prefix or a suffix to its argument, as in `fig:#1`."""
        if label in self.labels or label.startswith(self.prefixes) or macro in self.redefined:
            return True
        cuts = [found.start() for found in _SEPARATOR.finditer(label)]
        parts = (label, *(label[at + 1 :] for at in cuts), *(label[:at] for at in cuts[1:]))
        return not self.arguments.isdisjoint(parts) or (
            "label" in self.redefined and not self.labels.isdisjoint(parts)
        )


def _file(document: Document) -> _File:
    from coherlint.readers.latex.labels import cross_references

    found = cross_references(document)
    own = set(found.labels)
    referred = {(r.macro, r.label) for r in found.references if r.label not in own}
    return _File(sorted(x for x in referred if not _FROM_PACKAGES.fullmatch(x[1])), *found[1:])


_FILE = Fact(_file, is_common=False)


def _is_latex(name: str) -> bool:
    return reader_for(name) is LATEX


def _read_in(index: Index, name: str) -> _File | None:
    """A package or a drawing is no page, but it is LaTeX."""
    from coherlint.readers.latex.labels import read_cross_references

    if _is_latex(name):
        return index.fact(_FILE, name)
    text = index.text(name)
    return None if text is None else _File([], *read_cross_references(text)[1:])


def _paths(index: Index, folder: str, written: str) -> list[str]:
    """TeX looks from where it runs, which may be any folder above the file."""
    folders = folder, *folders_above(folder)
    names = (posixpath.join(f, written + suffix) for f in folders for suffix in (".tex", ""))
    return [name for name in map(posixpath.normpath, names) if index.files.is_file(name)]


def _included(index: Index, name: str, written: Iterable[str]) -> list[str]:
    folder = posixpath.dirname(name)
    return [path for one in written for path in index.derived(_paths, folder, one)]


def _includers(index: Index) -> dict[str, list[str]]:
    includers = defaultdict(list)
    pages = [name for name in index.pages() if name.lower().endswith(LATEX.suffixes)]
    for name, file in index.facts(_FILE, pages).items():
        for path in _included(index, name, file.inputs + file.packages):
            includers[path].append(name)
    return dict(includers)


def _reached(starts: Iterable[str], step: Callable[[str], Iterable[str]]) -> set[str]:
    reached = set(waiting := [*starts])
    while waiting:
        new = set(step(waiting.pop())) - reached
        reached |= new
        waiting += new
    return reached


def _rest_of_document(
    index: Index, page: str, inputs: tuple[str, ...], packages: tuple[str, ...], is_main: bool
) -> _Definitions | None:
    """Of every document that has the page. None if there is none, or if a part cannot be seen."""
    files = {page: _File([], [], [], [], [*inputs], [*packages], [], is_main)}

    def parts(name: str) -> list[str]:
        if (file := files.get(name) or index.derived(_read_in, name)) is None:
            return []
        files[name] = file
        return _included(index, name, file.inputs + file.packages)

    includers = index.derived(_includers)
    names = _reached(_reached([page], lambda name: includers.get(name, ())), parts)
    has_all = len(files) == len(names) and all(
        _included(index, name, [written])
        for name, file in files.items()
        for written in file.inputs
        if not name.endswith((".sty", ".cls"))
    )
    is_known = index.is_complete and has_all and any(file.is_main for file in files.values())
    return _Definitions.of([*files.values()]) if is_known else None


@query
def _undefined(
    index: Index, page: str, inputs: str, packages: str, is_main: str, *referred: str
) -> list[str]:
    """Files are one on a line. Each of `referred` is a macro, a space and a label."""
    own = tuple(inputs.splitlines()), tuple(packages.splitlines()), bool(is_main)
    rest = index.derived(_rest_of_document, page, *own)
    return [one for one in referred if rest and not rest.may_have(*one.split(" ", 1))]


def _question(file: _File) -> list[str]:
    """The arguments for `_undefined`. Empty if the file answers its references itself."""
    own = _Definitions.of([file])
    referred = [" ".join(pair) for pair in file.referred if not own.may_have(*pair)]
    inputs, packages = ("".join(f"{n}\n" for n in names) for names in (file.inputs, file.packages))
    return [inputs, packages, "main" * file.is_main, *referred] if referred else []


def _dead_references(page: Page, project: Project) -> Iterator[Candidate]:
    if page.document.format != LATEX.name or not (question := _question(_file(page.document))):
        return
    from coherlint.readers.latex.labels import cross_references

    dead = set(project.ask(_undefined, *question))
    references = cross_references(page.document).references if dead else []
    found = (r for r in references if f"{r.macro} {r.label}" in dead)
    for span, some in groupby(found, lambda r: Span(r.start, r.end)):
        labels = " and ".join(quoted(r.label) for r in some)
        yield page.at_words(span, f"This refers to {labels}, but the document has no such label.")


def referring_to(now: Index, before: Index, changed: frozenset[str]) -> Iterator[str]:
    """The files with a reference that has died. No change to a reference can cause that."""

    def offers(index: Index, name: str) -> object:
        return (file := index.fact(_FILE, name)) and file[1:]

    if any(offers(now, name) != offers(before, name) for name in filter(_is_latex, changed)):
        for name, file in now.facts(_FILE, filter(_is_latex, now.pages())).items():
            dead = set(_undefined(now, name, *asked)) if (asked := _question(file)) else None
            if dead and dead - set(_undefined(before, name, *asked)):
                yield name


CHECKS = (Check(_dead_references, Scope.PROJECT),)
