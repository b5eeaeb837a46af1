"""Each generator's way of resolving a link."""

import pytest

MYST = 'extensions = ["myst_parser"]'
INTERSPHINX = 'extensions = ["myst_parser"]\nextensions.append("sphinx.ext.intersphinx")'
ANTORA = "name: boats\nnav:\n- nav.adoc"
PAGES = "modules/ROOT/pages"

SITES = {
    "forge": {
        "README.md": "See [a](docs/a.md#oars), [b](/docs/a.md), [c](docs), [d](docs/a), "
        "[e](../../issues), [f](a.html), «[g](docs/b.md)», «[h](src/a.py)», «[i](docs/A.txt)».",
        "docs/a.md": "# Oars\n\nSee [a](a.md#oars), [b](route), «[c](a.md#sails)», "
        "«[d](../README.md#sails)» and [e](/elsewhere/a.md).",
        ".github/ISSUE_TEMPLATE/bug.md": "See [it](../blob/main/README.md).",
    },
    "forge with a page that includes another": {
        "a.md": "# Oars\n\nSee [a](#sails) and «[b](#masts)».\n\n{% include parts/b.md %}",
        "parts/b.md": "# Sails\n\nSee [a](#oars), [b](c.md) and «[c](#masts)».",
        "c.md": "# C\n\nSee [a](a.md#sails) and «[b](a.md#masts)».",
    },
    "forge with shared definitions": {
        "a.md": "# A\n\nSee [the tides][tides] and «[the chart][chart]».",
        "links.md": "[tides]: https://example.com",
    },
    "translations that are laid over the English pages": {
        "docs/en/b.md": "# B",
        "docs/fr/mkdocs.yml": "docs_dir: .",
        "docs/fr/a.md": "# A\n\nSee [a](b.md).",
        "docs/de/a.md": "# A\n\nSee [a](b.md) and «[b](c.md)».",
    },
    "pandoc": {
        "Makefile": "book.pdf:\n\tpandoc *.md -o book.pdf",
        "a.md": "# A\n\nSee [a](#oars) and «[b](#masts)».",
        "b.md": "# Oars",
    },
    "mkdocs": {
        "mkdocs.yml": "site_name: a\ndocs_dir: text\nplugins: [search]\nx: !!python/name:os.system",
        "text/a.md": "# A\n\nSee [a](b.md#oars-sails), [b](../b/#oars-sails), [c](../served/), "
        "«[d](b.md#oars--sails)», «[e](b.md#Oars-sails)», «[f](../b/#masts)», «[g](c.md)».",
        "text/b.md": "# Oars / sails",
    },
    "mkdocs with its own slugs": {
        "mkdocs.yml": "markdown_extensions:\n- toc:\n    slugify: !!python/name:a.b",
        "docs/a.md": "# Oars / sails\n\nSee [a](#Oars--sails) and «[b](#masts)».",
    },
    "mkdocstrings": {
        "mkdocs.yml": "plugins:\n- mkdocstrings: {}",
        "docs/api.md": "# API\n\n::: boats",
        "docs/a.md": "# Tide table\n\nSee [a](api.md#boats.Dinghy), [`Dinghy`][], "
        "[the times][tide-table] and «[the chart][sea-chart]».",
    },
    "mkdocs with generated pages": {
        "base.yml": "plugins:\n  gen-files: {}",
        "mkdocs.yml": "INHERIT: base.yml",
        "docs/a.md": "# Tide tables\n\nSee [a](api.md), [b](#masts) and «[c](#tide-table)».",
    },
    "mkdocs with translations": {
        "mkdocs.yml": "plugins: [i18n]",
        "docs/a.fr.md": "# A\n\nSee [a](b.md#rames), [b](c.md) and «[c](d.md)».",
        "docs/b.md": "# Oars",
        "docs/b.fr.md": "# Rames",
        "docs/c.en.md": "# C",
    },
    "mkdocs with macros": {
        "mkdocs.yml": "plugins: [macros]",
        "docs/a.md": "# A\n\n{{ table_of_boats() }}\n\nSee [a](#dinghy) and [b]({{ b }}.md).",
    },
    "mkdocs with settings that are no YAML": {
        "mkdocs.yml": "docs_dir: [\nplugins: *",
        "docs/a.md": "# A\n\nSee [a](b.md).",
    },
    "sphinx": {
        "docs/conf.py": 'raise SystemExit("never run")\nproject = "a"',
        "docs/index.rst": "A\n=\n\n.. toctree::\n   :caption: All\n\n   self\n   sub/b\n   «gone»",
        "docs/sub/b.rst": "B\n=\n\nSee :ref:`Oars`, :ref:`it <in-code>`, :ref:`genindex`, "
        ":ref:`!masts`, «:ref:`masts`», «:ref:`in_c`», :doc:`c`, :doc:`/index`, «:doc:`index`», "
        "`it <c.html#oars>`__ and «`it <c.html#masts>`__».",
        "docs/sub/c.rst": ".. _oars:\n.. _in-c:\n\nC\n=",
        "boats.py": '"""\n.. _in-code:\n"""',
    },
    "sphinx with included targets": {
        "conf.py": 'rst_epilog = ".. _tides: https://example.com"',
        "a.rst": "A\n=\n\nSee tides_.",
        "other/conf.py": 'project = "a"',
        "other/b.rst": "B\n=\n\nSee chart_ and «masts_».\n\n.. include:: links.inc",
        "other/links.inc": ".. _chart: https://example.com",
    },
    "sphinx with labels from titles": {
        "conf.py": 'extensions = ["sphinx.ext.autosectionlabel"]',
        "a.rst": "Oars\n====\n\nSee :ref:`Oars`, :ref:`a:Oars` and «:ref:`Masts`».",
    },
    "sphinx with other projects": {
        "conf.py": INTERSPHINX,
        "a.rst": "A\n=\n\nSee :ref:`tut-modules`, :doc:`python:index` and «:doc:`b`».",
        "c.md": "# Tide tables\n\nSee [a](#tut-modules) and «[b](#tide-table)».",
    },
    "sphinx with generated pages": {
        "conf.py": 'extensions = ["sphinx_gallery.gen_gallery"]',
        "a.rst": "A\n=\n\nSee :doc:`auto/index`, :ref:`sphx_glr_plot` and «:doc:`b`».",
    },
    "sphinx with an ignored page": {
        ".gitignore": "api.rst",
        "conf.py": 'project = "a"',
        "a.rst": "A\n=\n\nSee :doc:`api` and :ref:`in-api`.",
    },
    "myst": {
        "conf.py": MYST,
        "a.md": "# A\n\nSee [a](#rig-it), {ref}`rig-it`, {doc}`b`, «[b](#row-it)», "
        "«{ref}`it <row-it>`», «{doc}`c`» and ``{ref}`shown` ``.",
        "b.md": "(rig-it)=\n# B",
    },
    "quarto book": {
        "_quarto.yml": "project:\n  type: book",
        "a.qmd": "# A\n\nSee [a](#sec-oars), @sec-oars, @fig-tide-2, «@sec-masts» and «[b](c.qmd)».",
        "b.qmd": "# Oars {#sec-oars}\n\n```{r}\n#| label: fig-tide\n```",
    },
    "quarto website": {
        "_quarto.yml": "project:\n  type: website",
        "a.qmd": "# A\n\nSee [a](b.html#sec-oars), [b](/b.qmd) and «[c](b.qmd#sec-masts)».",
        "b.qmd": "# Oars {#sec-oars}",
    },
    "asciidoctor": {
        "index.adoc": "= A\n\nSee <<oars>> and «<<masts>>».\n\ninclude::parts/b.adoc[]\n\n"
        "include::{parts}/c.adoc[]",
        "parts/b.adoc": "= B\n\nSee <<oars>>, <<d.adoc#_d,it>> and «<<masts>>».",
        "parts/c.adoc": "[[oars]]\n== C\n\nSee «<<masts>>».",
        "d.adoc": "= D\n\nSee xref:index.adoc#oars[], «xref:index.adoc#masts[]», «xref:e.adoc[]».",
        "loose.adoc": "See <<masts>>.",
    },
    "asciidoctor with a prefix from the build": {
        "build.gradle": "attributes idprefix: 'part_'",
        "a.adoc": "= A\n\nSee <<part_oars>> and «<<masts>>».\n\n== Oars",
    },
    "antora": {
        "antora.yml": ANTORA,
        "nav.adoc": "* xref:index.adoc[]",
        f"{PAGES}/index.adoc": "= A\n:page-aliases: old.adoc\n\n[#oars]\n== Oars\n\n"
        "include::partial$note.adoc[]",
        f"{PAGES}/guide/index.adoc": "= B",
        f"{PAGES}/guide/c.adoc": "= C\n\nSee xref:index.adoc#oars[], xref:index.adoc#note[], "
        "xref:./index.adoc[], xref:old.adoc[], xref:api:d.adoc[], xref:ships::e.adoc[], "
        "xref:1.0@gone.adoc[], «xref:c.adoc[]», «xref:boats:api:d.adoc#masts[]», «<<oars>>».",
        "modules/ROOT/partials/note.adoc": "[[note]]\nSee <<oars>>.",
        "modules/api/pages/d.adoc": "= D",
    },
    "mdbook": {
        "book/book.toml": '[output.html.redirect]\n"/old.html" = "a.html"',
        "book/src/a.md": "# Oars\n\nSee [a](a.html#oars), [b](old.md), [c](../../std/a.md), "
        "[d](sub/index.md), «[e](a.html#masts)» and «[f](b.md)».",
        "book/src/sub/README.md": "# Sub",
    },
    "docusaurus": {
        "website/docusaurus.config.js": "",
        "docs/sub/a.md": "# A\n\nSee [a](b.md#oars), [b](/docs/route), [c](route), «[d](./b.md)».",
        "docs/b.md": "# Oars",
    },
    "vitepress": {
        "docs/.vitepress/config.ts": "",
        "docs/sub/a.md": "# A\n\nSee [a](/b#oars), [b](/public), «[c](../b#masts)».",
        "docs/b.md": "# Oars",
    },
    "hugo": {
        "hugo.toml": "",
        "layouts/page.html": '<div id="comments">',
        "content/sub/a.md": "# A\n\nSee [a](b.md), [b](../b/), [c](#comments), «[d](#masts)».",
        "content/b.md": "# B",
    },
    "jekyll": {
        "_config.yml": "",
        "a.md": "---\nsteps:\n- Rig it\n---\n\n# A\n\nSee [a](#rig-it), [b](/b/), «[c](b.md)».",
    },
}


@pytest.mark.parametrize("name", SITES)
def test_just_the_marked_links_are_dead(site, name):
    site.check(SITES[name])


@pytest.mark.parametrize(
    ("link", "meant"),
    [
        ("tides.md", "guide/tides.md"),
        ("charts.md", "charts.rst"),
        ("mooring-line.md", "mooring-lines.md"),
        ("guide/tides.md#spring-tide", "#spring-tides"),
        ("#how-to-read-it", "guide/tides.md#how-to-read-it"),
    ],
)
def test_what_was_meant_is_named(site, link, meant):
    site.write({"guide/tides.md": "# Spring tides\n\n# How to read it", "charts.rst": "A\n="})
    site.write({"mooring-lines.md": "# A", "a.md": f"# A\n\nSee [it]({link})."})
    (message,) = site.messages("a.md")
    assert message.endswith(f'Did you mean "{meant}"?')
