"""Sphinx, with MyST. Its `conf.py` is parsed, and never run."""

import posixpath
import re
import warnings
from functools import cached_property

from coherlint.document.slugs import key, label_name
from coherlint.index.project import Index
from coherlint.regex import regex
from coherlint.sites.pages import REFERENCES, outlines, pages_with, whole
from coherlint.sites.paths import (
    PAGE_SUFFIXES,
    folder_of,
    found_in_files,
    is_page_name,
    is_within,
    joined,
    named,
    scripts,
    stem_of,
)
from coherlint.sites.references import Reference
from coherlint.sites.site import Located, Site, State, sources_of

IS_SETTINGS = regex(
    r"(?m)^[ \t]*+(?:extensions|project|(?:master|root)_doc|html_\w++|source_suffix|rst_\w++)"
    r" *+[=:+]|sphinx|import \*"
)
_ADD_NOTHING = regex(
    r"sphinx\.ext\.(?!autosummary|apidoc)\w+|myst_parser|sphinx_(?:copybutton|design|tabs\.tabs"
    r"|inline_tabs|issues|removed_in|autodoc_typehints|sitemap|togglebutton|\w+_theme|favicon)"
    r"|sphinxext\.(?:opengraph|rediraffe)|notfound\.extension|pallets_sphinx_themes|alabaster"
    r"|sphinxcontrib\.(?:log_cabinet|spelling|mermaid|jquery)|sphinx_reredirects|numpydoc"
)
_BUILT_IN = frozenset({"genindex", "modindex", "py-modindex", "search", "self"})
_EXPLICIT_TARGET = regex(rb"\.\. _`?([^`:\n]{1,200})`?:")
_SOURCES = (".py", ".pyi", ".pyx", ".txt", ".inc", ".in", ".rst_t", ".c", ".h", ".cpp", ".yml")


class Sphinx(Site):
    name = "Sphinx"

    def __init__(self, index: Index, file: str) -> None:
        super().__init__(index, folder_of(file))
        self._text = index.text(file) or ""
        self._is_python = file.endswith(".py")

    @property
    def additions(self) -> list[str]:
        unknown = [name for name in self._extensions if not _ADD_NOTHING.fullmatch(name)]
        return unknown + re.findall(r"(?m)^def setup\b|import \*|\bexec\(|apidoc", self._text)

    def has_page(self, page: str) -> bool:
        return super().has_page(page) and not page.endswith(".qmd")

    def locate(self, page: str, reference: Reference) -> Located:
        path = reference.path
        name = joined(self.root if path.startswith("/") else folder_of(page), path)
        if reference.kind == "page":
            return self._document(path, name)
        if reference.kind != "address":
            return Located(State.UNKNOWN)
        if not is_page_name(path):
            return self.existing(sources_of(name)) or Located(State.UNKNOWN)
        if found := self.existing([name]) or self._with_any_suffix(name.rpartition(".")[0]):
            return found
        return Located(State.UNKNOWN) if path.startswith("/") else self._missing(name, name)

    def shared(self, page: str, reference: Reference) -> State:
        name = reference.fragment
        if reference.kind == "crossref":
            return State.UNKNOWN
        if reference.kind == "name":
            return self._in_prolog(name)
        if reference.kind == "address" and page.endswith((".rst", ".rest")):
            return State.DEAD
        if name in _BUILT_IN or self._has_label(page, reference):
            return State.FOUND
        # `#name` in MyST finds any object, such as a function or a term.
        if reference.kind == "address" and "-" not in name and self._has_objects:
            return State.UNSEEN
        if self.additions or self._imports("label") or self._has_unseen_pages:
            return State.UNSEEN if reference.kind == "label" else State.UNLIKELY
        return State.DEAD

    def added(self, page: str, reference: Reference) -> State:
        is_rendered = reference.kind == "address" and re.match(
            r"cell-|equation-", reference.fragment
        )
        return State.UNSEEN if is_rendered or "source-read" in self._text else State.DEAD

    def builds_alone(self, page: str) -> bool:
        return True

    def _document(self, path: str, name: str) -> Located:
        if re.search(r"[*?\[]", path) or path.lstrip("/") in _BUILT_IN:
            return Located(State.UNKNOWN)
        if found := self._with_any_suffix(name):
            return found
        # The root of the pages may be another folder than that of the settings.
        if path.startswith("/") and not self._with_any_suffix(joined(self.root, "index")):
            return Located(State.UNKNOWN)
        return self._missing(name, *(name + suffix for suffix in (".rst", ".md", ".ipynb")))

    def _with_any_suffix(self, name: str) -> Located | None:
        names = [name, *(name + suffix for suffix in (*PAGE_SUFFIXES, ".txt"))]
        if found := self.existing(filter(self.index.files.is_file, names)):
            return found
        others = named(self.index, stem_of(name))
        return self.existing(x for x in others if x.rpartition(".")[0] == name and self._reads(x))

    def _reads(self, name: str) -> bool:
        """Whether the settings name a file's suffix, as they do for other kinds of source."""
        return bool(re.search(rf"""["']\.{re.escape(name.rpartition(".")[2])}["']""", self._text))

    def _missing(self, name: str, *files: str) -> Located:
        is_elsewhere = not self.index.files.is_folder(folder_of(name))
        is_imported = "sphinx.ext.intersphinx" in self._extensions and (
            is_elsewhere or self._imports("doc")
        )
        # An extension writes its pages among the sources, where git is mostly told to ignore them.
        texts, stem = (self._text, scripts(self.index)), re.escape(stem_of(name))
        is_made = self.additions and (
            is_elsewhere
            or "." in posixpath.basename(name).removesuffix(".md")
            or any(re.search(rf"""apidoc|autoapi|["'/]{stem}(?:\.\w+)?["']""", x) for x in texts)
        )
        return self.missing(files, is_made or is_imported)

    def _has_label(self, page: str, reference: Reference) -> bool:
        name, plain = reference.fragment, label_name if reference.kind == "label" else key
        has_titles = "sphinx.ext.autosectionlabel" in self._extensions
        if has_titles and pages_with(self.index, name.partition(":")[2] or name, ""):
            return True
        for other in pages_with(self.index, name, page):
            labels = outlines(self.index)[other].anchors.labels
            if has_titles or plain(name) in map(plain, labels):
                return True
        return key(name) in self.index.derived(_targets_in_sources)

    def _in_prolog(self, name: str) -> State:
        """`rst_prolog` and `rst_epilog` are added to each page."""
        if not re.search(r"rst_(?:pro|epi)log|import \*", self._text):
            return State.DEAD
        is_written = key(name) in key(self._text) or key(name) in self.index.derived(
            _targets_in_sources
        )
        return State.FOUND if is_written or pages_with(self.index, name, "") else State.UNSEEN

    def _imports(self, kind: str) -> bool:
        """Whether intersphinx looks for such a target in other projects."""
        is_disabled = not {"*", "std:*", f"std:{kind}"}.isdisjoint(self._disabled_reftypes)
        return "sphinx.ext.intersphinx" in self._extensions and not is_disabled

    @cached_property
    def _disabled_reftypes(self) -> list[str]:
        setting = "intersphinx_disabled_reftypes"
        return self._strings(setting) if setting in self._text else ["std:doc"]

    @cached_property
    def _pages(self) -> list[str]:
        return [name for name in outlines(self.index) if is_within(name, self.root)]

    @cached_property
    def _has_objects(self) -> bool:
        anchors = (outlines(self.index)[name].anchors for name in self._pages)
        return any(own.objects or own.generators for own in anchors)

    @cached_property
    def _has_unseen_pages(self) -> bool:
        """Whether a table of contents or an include names what the project does not list."""
        listed = outlines(self.index)
        if not self.index.is_complete or not listed.keys() >= {*self._pages_by_name()}:
            return True
        for page, own in self.index.facts(REFERENCES, self._pages).items():
            for reference in own:
                if reference.kind == "page" and reference.path.lstrip("/") not in _BUILT_IN:
                    state, names = self.locate(page, reference)
                    if state is not State.DEAD and listed.keys().isdisjoint(names):
                        return True
        with_includes = (name for name in self._pages if listed[name].anchors.includes)
        return not all(whole(self.index, name).is_complete for name in with_includes)

    def _pages_by_name(self) -> list[str]:
        return [x for x in self.index.pages() if is_within(x, self.root) and is_page_name(x)]

    @cached_property
    def _extensions(self) -> list[str]:
        return self._strings("extensions")

    def _strings(self, setting: str) -> list[str]:
        """The values that the file puts in a list. One that it computes is a question mark."""
        import ast

        try:
            with warnings.catch_warnings(action="ignore"):
                nodes = [*ast.walk(ast.parse(self._text))] if self._is_python else None
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            nodes = None
        if nodes is None:
            return ["?"]
        values: list[ast.expr] = []
        for node in nodes:
            match node:
                case (
                    ast.Assign(targets=[ast.Name(id=name)], value=value)
                    | ast.AugAssign(target=ast.Name(id=name), value=value)
                    | ast.AnnAssign(target=ast.Name(id=name), value=ast.expr() as value)
                    | ast.Call(func=ast.Attribute(value=ast.Name(id=name)), args=[*_, value])
                ) if name == setting:
                    values += value.elts if isinstance(value, ast.List | ast.Tuple) else [value]
        return [str(own.value) if isinstance(own, ast.Constant) else "?" for own in values]


def _targets_in_sources(index: Index) -> set[str]:
    """Docstrings and included files have targets too."""
    return set(map(key, found_in_files(index, _EXPLICIT_TARGET, _SOURCES)))
