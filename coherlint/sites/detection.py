"""Work out which site a page belongs to, from the files in the folders above it."""

from collections.abc import Iterator

from coherlint.index.project import Index
from coherlint.sites.asciidoc import Antora, Asciidoctor
from coherlint.sites.mkdocs import MkDocs
from coherlint.sites.others import GENERATORS, OtherSite
from coherlint.sites.paths import folders_above, is_asciidoc, joined
from coherlint.sites.site import Site
from coherlint.sites.sphinx import IS_SETTINGS, Sphinx

_MKDOCS = ("mkdocs.yml", "mkdocs.yaml", ".config/mkdocs.yml")


def site_of(index: Index, page: str) -> Site:
    return index.derived(_site_of, page)


def _site_of(index: Index, page: str) -> Site:
    for folder in folders_above(page):
        for site in index.derived(_sites_in, folder):
            if site.has_page(page):
                return site
    return index.derived(Asciidoctor if is_asciidoc(page) else Site)


def _sites_in(index: Index, folder: str) -> list[Site]:
    def present(*names: str) -> Iterator[str]:
        files = (joined(folder, name) for name in names)
        return (x for x in files if x in index.files.versions or index.files.status(x))

    def files(*names: str) -> list[str]:
        return [name for name in present(*names) if index.files.is_file(name)]

    sites: list[Site] = [Antora(index, name) for name in files("antora.yml")]
    sites += [MkDocs(index, name) for name in files(*_MKDOCS)]
    sites += [Sphinx(index, x) for x in files("conf.py") if IS_SETTINGS.search(index.text(x) or "")]
    sites += [Sphinx(index, name) for name in files("conf.py.in", "_toc.yml", "myst.yml")]
    for generator in GENERATORS:
        marks = (name for name in present(*generator.files) if index.files.holds(name))
        sites += [OtherSite(index, folder, generator, name) for name in marks]
    return sites
