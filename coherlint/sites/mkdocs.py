"""MkDocs, and the plugins that are known to add no pages and no ids of their own."""

import posixpath
import re
from functools import cached_property
from typing import Any

from coherlint.index.project import Index
from coherlint.regex import regex
from coherlint.sites.pages import pages_with
from coherlint.sites.paths import folder_of, is_page_name, joined, stem_of
from coherlint.sites.references import Reference
from coherlint.sites.site import Located, Site, State, read_yaml, sources_of

_ADD_NOTHING = regex(
    r"(?:material/)?(?:search|minify\w*|git-.*|redirects|glightbox|social|privacy|offline|optimize"
    r"|meta|typeset|info|mike|rss|awesome-(?:pages|nav)|section-index|literate-nav|exclude.*"
    r"|mermaid2|htmlproofer|spellcheck|llmstxt|autorefs|mkdocstrings|include-markdown|i18n"
    r"|macros|markdownextradata|table-reader|open-in-new-tab)"
)
"""But for what markup in a page asks for, which its reader sees."""
_MOST_INHERITED = 10


class MkDocs(Site):
    name = "MkDocs"

    def __init__(self, index: Index, file: str) -> None:
        """Most runs need no more of its settings than a search shows, and YAML is slow to load."""
        super().__init__(index)
        self._file, self._text = file, index.text(file) or ""
        if "INHERIT" in self._text:
            self._text = "\n".join(index.text(name) or "" for name in self._settings_by_file)
        folder = self._settings.get("docs_dir") if "docs_dir" in self._text else None
        self.root = joined(folder_of(file), folder if isinstance(folder, str) else "docs")
        if not re.search("slugify|separator|INHERIT|hooks", self._text):
            self.slugs = "python-markdown"

    @property
    def additions(self) -> list[str]:
        hooks = ["hooks"] if self._settings.get("hooks") else []
        unread = [] if all(self._settings_by_file.values()) else ["settings that cannot be read"]
        return [*hooks, *unread, *(x for x in self._plugins if not _ADD_NOTHING.fullmatch(x))]

    def locate(self, page: str, reference: Reference) -> Located:
        path = reference.path
        if reference.kind != "address":
            return Located(State.UNKNOWN)
        name = joined(self.root if path.startswith("/") else folder_of(page), path)
        if not is_page_name(path):
            # It is left as it is, so a browser resolves it from the address of the page.
            is_index = stem_of(page) in ("index", "README") or path.startswith("/")
            served = name if is_index else joined(posixpath.splitext(page)[0], path)
            found = self.existing([*sources_of(served), *sources_of(name)])
            return found or Located(State.UNKNOWN)
        found = self.existing([name])
        if "i18n" in self._text or (not found and self.additions):
            found = self.translations(name) or found
        if found or path.startswith("/") or self.is_overlaid(page, name):
            return found or Located(State.UNKNOWN)
        return self.missing([name], self.additions)

    def shared(self, page: str, reference: Reference) -> State:
        return State.DEAD if reference.kind == "address" else State.UNKNOWN

    def added(self, page: str, reference: Reference) -> State:
        return State.UNLIKELY if self.additions or "auto_append" in self._text else State.DEAD

    def defined(self, page: str, label: str) -> State:
        """With autorefs, a label may be the id of any heading, or of an object in the code."""
        has_objects = "mkdocstrings" in self._plugins
        if (has_objects or "autorefs" in self._plugins) and pages_with(self.index, label, ""):
            return State.FOUND
        is_object = " " not in label and ("-" not in label or ".inv" in self._text)
        if self.additions or "auto_append" in self._text or (has_objects and is_object):
            return State.UNSEEN
        return super().defined(page, label)

    @cached_property
    def _plugins(self) -> list[str]:
        plugins = self._settings.get("plugins")
        entries = plugins if isinstance(plugins, list | dict) else []
        names = (next(iter(own), "") if isinstance(own, dict) else own for own in entries)
        return [name if isinstance(name, str) else "?" for name in names]

    @cached_property
    def _settings(self) -> dict[str, Any]:
        inherited_first = reversed(self._settings_by_file.values())
        settings: dict[str, Any] = {}
        for own in inherited_first:
            for name, value in (own or {}).items():
                old = settings.get(name)
                is_merged = isinstance(old, dict) and isinstance(value, dict)
                settings[name] = {**(old or {}), **value} if is_merged else value
        return settings

    @cached_property
    def _settings_by_file(self) -> dict[str, dict[str, Any] | None]:
        found, name = {}, self._file
        for _ in range(_MOST_INHERITED):
            own = found[name] = read_yaml(self.index, name)
            if not own or not isinstance(parent := own.get("INHERIT"), str):
                break
            name = joined(folder_of(name), parent)
        return found
