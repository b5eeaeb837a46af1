"""Generators of which less is known. What one may do to a link is a reason for silence."""

import re
from enum import Flag, auto
from typing import NamedTuple

from coherlint.document.targets import key
from coherlint.index.project import Index
from coherlint.regex import regex
from coherlint.sites.pages import OUTLINE, pages_with
from coherlint.sites.paths import (
    folder_of,
    folders_above,
    found_in_files,
    is_page_name,
    is_within,
    joined,
    named,
    stem_of,
)
from coherlint.sites.references import Reference
from coherlint.sites.site import Located, Site, State, sources_of

_TEMPLATES = (".html", ".njk", ".liquid", ".hbs", ".vue", ".astro", ".jsx", ".tsx", ".erb", ".tmpl")
_ID = regex(rb"""id=["']([^"'\n]{1,100})""")


class Does(Flag):
    NOTHING = 0
    FOLLOWS_PATHS = auto()
    """The address of a page is its path."""
    SEARCHES = auto()
    """It finds a page by its name, in whichever folder."""
    JOINS = auto()
    """A page can link to the ids of the others as to its own."""
    LINKS_CODE = auto()
    """A reference may name an object in the code."""
    FILLS_LAYOUTS = auto()
    """Templates make sections from the front matter and from data."""


class Generator(NamedTuple):
    name: str
    files: tuple[str, ...]
    """Any one of them marks the folder of a site."""
    does: Does = Does.NOTHING
    slugs: str = ""
    extended_by: str = ""
    """A pattern for the settings that let it add pages and ids."""


def _scripts(stem: str) -> tuple[str, ...]:
    return tuple(f"{stem}.{suffix}" for suffix in ("js", "ts", "mjs", "mts"))


_WITH_LAYOUTS = Does.SEARCHES | Does.FILLS_LAYOUTS
GENERATORS = (
    Generator(
        "Quarto", ("_quarto.yml", "_quarto.yaml"), Does.FOLLOWS_PATHS, "", r"filters:|-render:"
    ),
    Generator("mdBook", ("book.toml",), Does.FOLLOWS_PATHS, "github", r"\[preprocessor\."),
    Generator(
        "Docusaurus",
        (*_scripts("docusaurus.config"), *_scripts("website/docusaurus.config")),
        extended_by="typedoc|openapi|remote-content",
    ),
    Generator(
        "VitePress",
        (
            *_scripts(".vitepress/config"),
            ".vitepress/config/index.ts",
            *_scripts(".vuepress/config"),
        ),
        Does.FOLLOWS_PATHS,
        extended_by="rewrites|slugify",
    ),
    Generator("Hugo", ("hugo.toml", "hugo.yaml", "config.toml", "config/_default"), _WITH_LAYOUTS),
    Generator("Jekyll", ("_config.yml",), Does.FILLS_LAYOUTS, extended_by="permalink|collections"),
    Generator("Eleventy", (".eleventy.js", *_scripts("eleventy.config")), _WITH_LAYOUTS),
    Generator("Astro", _scripts("astro.config"), _WITH_LAYOUTS),
    Generator("Next.js", (*_scripts("next.config"), *_scripts("gatsby-config")), _WITH_LAYOUTS),
    Generator("docsify", ("_sidebar.md", ".nojekyll", "_Sidebar.md"), Does.SEARCHES),
    Generator("GitBook", (".gitbook.yaml", "book.json", "mint.json", "docs.json")),
    Generator("Zensical", ("zensical.toml",), Does.LINKS_CODE),
    Generator("bookdown", ("_bookdown.yml",), Does.JOINS),
    Generator("ExDoc", ("mix.exs",), Does.SEARCHES | Does.LINKS_CODE),
    Generator("Documenter", ("make.jl",), Does.LINKS_CODE),
    Generator("DocFX", ("docfx.json",), Does.LINKS_CODE, extended_by='"metadata"'),
    Generator("Doxygen", ("Doxyfile", "Doxyfile.in"), Does.SEARCHES | Does.JOINS | Does.LINKS_CODE),
)


class OtherSite(Site):
    def __init__(self, index: Index, root: str, generator: Generator, file: str) -> None:
        super().__init__(index, root)
        self.name, self._does, self._text = generator.name, generator.does, index.text(file) or ""
        self._extended_by = generator.extended_by
        self.slugs = "" if self.additions else generator.slugs
        if self.name == "Quarto" and re.search(r"(?m)^book:|type: ['\"]?book", self._text):
            self._does |= Does.JOINS

    @property
    def additions(self) -> list[str]:
        return re.findall(self._extended_by, self._text) if self._extended_by else []

    def locate(self, page: str, reference: Reference) -> Located:
        path = reference.path
        if reference.kind != "address":
            return Located(State.UNKNOWN)
        # Several generators also try a path from the folder that has all pages.
        from_above = [joined(folder, path) for folder in folders_above(page)]
        name, is_absolute = from_above[0], path.startswith("/")
        if not is_page_name(path):
            if Does.FOLLOWS_PATHS not in self._does:
                return Located(State.UNKNOWN)
            sources = (
                x for own in (from_above if is_absolute else [name]) for x in sources_of(own)
            )
            return self.existing(sources) or Located(State.UNKNOWN)
        if found := self.existing(from_above if is_absolute else [name]):
            return found
        if self._is_served(name):
            return Located(State.UNKNOWN)
        stem = name.rpartition(".")[0]
        found = self.existing(sources_of(stem)) or self.translations(name)
        if self.name != "mdBook" and not path.startswith("."):
            found = found or self.existing(from_above)
        is_named = named(self.index, stem_of(name))
        if (
            found
            or is_absolute
            or (is_named and (Does.SEARCHES in self._does or self._is_copy(page)))
        ):
            return found or Located(State.UNKNOWN)
        is_new_folder = not self.index.files.is_folder(folder_of(name))
        return self.missing([name], is_new_folder and self.additions)

    def shared(self, page: str, reference: Reference) -> State:
        is_crossref = reference.kind == "crossref"
        if reference.kind == "label" or (is_crossref and self.name != "Quarto"):
            return State.UNKNOWN
        if Does.JOINS not in self._does:
            return State.DEAD
        if any(is_within(x, self.root) for x in pages_with(self.index, reference.fragment, page)):
            return State.FOUND
        # Code in another chapter may make a figure or a section.
        is_made = is_crossref and not reference.fragment.lower().startswith("sec-")
        return State.UNSEEN if is_made or Does.LINKS_CODE in self._does else State.DEAD

    def added(self, page: str, reference: Reference) -> State:
        name = key(reference.fragment)
        if name in self.index.derived(_ids_in_templates):
            return State.UNKNOWN
        outline = self.index.fact(OUTLINE, page)
        if outline and Does.FILLS_LAYOUTS in self._does and not outline.has_prose:
            return State.UNSEEN
        return State.UNSEEN if self.additions and self.name != "Jekyll" else State.DEAD

    def defined(self, page: str, label: str) -> State:
        if Does.LINKS_CODE in self._does and " " not in label:
            return State.UNSEEN
        if Does.JOINS in self._does and pages_with(self.index, label, ""):
            return State.FOUND
        return (
            State.UNSEEN
            if self.name == "mdBook" and self.additions
            else super().defined(page, label)
        )

    def _is_served(self, name: str) -> bool:
        """A link to a source becomes an address, which a redirect or another site may answer."""
        source = re.search(r'(?m)^src *= *"(.*)"', self._text)
        root = joined(self.root, source[1] if source else "src" * (self.name == "mdBook"))
        return not is_within(name, root) or f"/{stem_of(name)}.html" in self._text

    def _is_copy(self, page: str) -> bool:
        """Docusaurus resolves the links of a translation among the pages that it translates."""
        return "i18n" in page.split("/")


def _ids_in_templates(index: Index) -> set[str]:
    return set(map(key, found_in_files(index, _ID, _TEMPLATES)))
