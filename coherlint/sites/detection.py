"""Work out which site a page belongs to, from the files in the folders above it."""

from coherlint.index.project import Index
from coherlint.sites.asciidoc import Antora, Asciidoctor
from coherlint.sites.mkdocs import MkDocs
from coherlint.sites.others import GENERATORS, OtherSite
from coherlint.sites.paths import folders_above, is_asciidoc, is_there, joined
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
    def files(*names: str) -> list[str]:
        return [own for name in names if is_there(index, own := joined(folder, name))]

    sites: list[Site] = [Antora(index, name) for name in files("antora.yml")]
    sites += [MkDocs(index, name) for name in files(*_MKDOCS)]
    sites += [Sphinx(index, x) for x in files("conf.py") if IS_SETTINGS.search(index.text(x) or "")]
    sites += [Sphinx(index, name) for name in files("conf.py.in", "_toc.yml", "myst.yml")]
    for generator in GENERATORS:
        sites += [OtherSite(index, folder, generator, name) for name in files(*generator.files)]
    return sites
