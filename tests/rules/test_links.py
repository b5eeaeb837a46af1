"""Links in a text that has no project. Those between files are tested in tests/sites."""

import json
import random
import time

import pytest

from checks import exact_report, marked
from coherlint.document.memo import Memo
from coherlint.document.sections import cached_sections
from coherlint.document.targets import Targets, outline_of
from coherlint.readers import read

MARKDOWN = [
    "# A\n\nSee «[it](#b)».",
    "See «[a](#a)», «[b](#b)» and «[c](#c)».",
    "| A |\n|---|\n| «[it](#b)» |",
    "See «[it][x]», and [it][x] again.\n\n[x]: #b",
    "# Café & tea\n\nSee [it](#caf%C3%A9--tea), [it](#cafe-and-tea) and [it](#top).",
    "# What's new\n\nSee [it](#whats-new) and [it](#what-s-new).",
    "# Boathouse\n\n# Tool shed\n\nSee «[it](#boat-house)» and «[it](#toolshed)».",
    "# A\n\n## B\n\n## B\n\nSee [it](#b-1) and [it](#b_1), but not «[it](#a-1)» or «[it](#b-3)».",
    "# Part 2\n\n# Part 2\n\nSee [it](#part-2-1).",
    "# Oars {#rowing}\n\nSee [it](#oars-rowing), but not «[it](#oars)».",
    "# 2. Oars\n\nSee [it](#2-oars) and [it](#oars), but not «[it](#3-oars)».",
    '# A {#go}\n\n<a name="x"></a>See [it](#go) and [it](#x).',
    '<a id="Wet paint"></a>\n\nSee [it](#Wet%20paint).',
    'Row.\n{: lang="en" #row }\n\nSee [it](#row).',
    'See «[it](#oar)».\n\n```html\n<p id="oar">\n```\n\n<!-- <a id="oar"></a> -->',
    'See [it](#oar).\n\n```{=html}\n<p id="oar">\n```',
    "See [it](#L3C1-L4C9), [it](#fn:a-b), [it](#user-content-fn-2) and [it](#markdown-toc).",
    "# 安装\n\n##Oars\n\nSee [it](#_1), [it](#oars) and [it](#__tabbed_2_1).",
    "## Rig {{% param boat %}}\n\nSee [it](#rig-the-dinghy), but not «[it](#row-the-dinghy)».",
    "{% include a.md %}\n\nSee [it](#b).",
    "::include{file=a.md}\n\nSee [it](#b).",
    "::: boats\n\nSee [it](#boats.Dinghy).",
    '<h2 id="{{ boat }}">Boat</h2>\n\nSee [it](#dinghy).',
    '```jsx title="a.js"\n<Boat id={name} />\n```\n\nIt has name={name}. See «[it](#b)».',
    "::: tip\nRow.\n:::\n\nSee «[it](#b)».",
    "```\n{% include a.md %}\n```\n\nSee «[it](#b)».",
    "- Row.\n\n  (last step)=\n  Rest.\n\nSee [it](<#last step>).",
    "```{note}\n---\nname: tides\n---\nMind them.\n```\n\nSee [it](#tides).",
    "$$\na=b\n$$ (drift)\n\nSee [it](#drift).",
    "```{py:function} boats.row()\nRows.\n```\n\nSee [it](#boats.row).",
    "See [it](gone.md), [it](gone.md#b) and {ref}`gone`.",
    "It keeps a year«[^age]».",
    "It keeps[^a].\n\n[^a]: Mostly.",
    "See «[the guide][guide]» first.",
    "See the «[tide table][]» first.",
    "See the «[tide table][2]» and the [chart][1].\n\n[1]: chart.html",
    "See «[here][tides]» and the [chart][1].\n\n[1]: chart.html",
    "It reads a[i][j], [year][month], [int][], [12][13], \\[x\\]\\[ab\\] and [^a-z].",
]
RST = [
    "See «tides_» and «`the chart`_».",
    "See «`the chart<chart.html>`_».",
    "It is in `rate_` and :attr:`depth_`.\n\n.. _tides:\n\nSee tides_.",
    "See `Tides <https://example.com>`_ and :attr:`rate_`, then Tides_ again.",
    ".. contents::\n\n.. contents:: On board\n\nSee Contents_ and `On board`_.",
    "See `it <https://example.com/a_>`__ and `it <a.txt\\_>`__, but not «`it <a_>`__».",
    "See `the long way home`_.\n\n.. _the long\n   way home: https://example.com",
    "See `a: b`_ and `c: d`_.\n\n.. _a\\: b: a.html\n.. _`c: d`: c.html",
    "See `x < y <https://example.com>`_ and `x < y`_.",
    ".. function:: row()\n\nSee `it <#row>`_, but not «rest_».",
    ".. automodule:: boats\n\nSee tides_.",
    "It floats [#]_ [2]_.\n\n.. [#] Mostly.\n.. [#] Often.",
    "See :ref:`tides` and :doc:`chart`.",
]
ASCIIDOC = [
    "= A\n\nSee «<<_oars>>».",
    "= A\n\nSee <<rowing>> and <<Oars>>, but not «<<oars>>».\n\n[[rowing]]\n== Oars",
    "Without a title, it is a part that sees <<_oars>>.",
    "= A\n:boat: Dinghy\n\nSee <<_rig_dinghy>> and <<Rig Dinghy>>.\n\n== Rig {boat}",
    "= A\n\nSee <<_c_api>> and <<_dinghy_setup>>.\n\n== {cpp} API\n\n== Dinghy(TM) setup",
    "= A\n:idprefix: part-\n\nSee <<part-oars>>, but not «<<part-sails>>».\n\n== Oars",
    "= A\n\nSee xref:attachment$a.pdf[it], xref:a.html[it] and xref:b.adoc#c[it].",
    "= A\n\n|===\na|See «<<_oars>>»\na|\n----\n<<EOF>>\n----\n|===",
    "= A\n\nSee <<oars>>.\n\ninclude::oars.adoc[]",
    "= A\n\nSee «<<oars>>».\n\n----\ninclude::Oars.java[]\n----",
]
CASES = [
    *((text, "page.md") for text in MARKDOWN),
    *((text, "page.rst") for text in RST),
    *((text, "page.adoc") for text in ASCIIDOC),
    ("# Tide table\n\nSee [the times][Tide table] and [it](#sec-oars).", "page.qmd"),
]


@pytest.mark.parametrize(("text", "name"), CASES)
def test_just_the_marked_links_are_reported(text, name):
    assert marked("dead-reference", text, name) == text


def test_a_definition_may_stand_in_another_cell():
    sources = ["It floats.[^1] See [the chart][chart].", "[^1]: Mostly.\n\n[chart]: a.html"]
    cells = [{"cell_type": "markdown", "metadata": {}, "source": [text]} for text in sources]

    def count(cells):
        text = json.dumps({"cells": cells, "metadata": {}, "nbformat": 4})
        return len(exact_report(text, "a.ipynb", ["dead-reference"]).findings)

    assert (count(cells), count(cells[:1])) == (0, 2)


@pytest.mark.parametrize(
    ("headings", "hint"),
    [
        ("# Tide tables", ' Did you mean "#tide-tables"?'),
        ("# Tide table A\n\n# Tide table B", ""),
        ("# Oars", ""),
    ],
)
def test_one_clear_near_match_is_named(headings, hint):
    text = f"See [it](#tide-table).\n\n{headings}"
    (finding,) = exact_report(text, rules=["dead-reference"]).findings
    assert finding.message.endswith(f"but this page has no such heading.{hint}")


def test_an_edit_that_removes_a_heading_shows_it_dead_beside_generated_text():
    old = "::: boats\n\n# Oars\n\nSee [it](#oars)."
    renamed = "::: boats\n\n# Paddles\n\nSee «[it](#oars)»."
    generated = "::: boats\n\n::: oars\n\nSee [it](#oars)."
    assert marked("dead-reference", renamed, previous=old) == renamed
    assert marked("dead-reference", generated, previous=old) == generated


@pytest.mark.parametrize(
    ("texts", "name"), [(MARKDOWN, "a.md"), (RST, "a.rst"), (ASCIIDOC, "a.adoc")]
)
def test_targets_do_not_depend_on_what_was_remembered(texts, name):
    rng, memo, parts = random.Random(0), Memo(), texts[:6]
    for _ in range(40):
        parts[rng.randrange(len(parts))] = rng.choice(texts)
        text = "\n\n".join(parts)
        assert outline_of(read(text, name, memo)) == outline_of(read(text, name))


def test_a_section_alone_has_its_own_heading_and_leaves_the_page_its_ids():
    page = read("# Oars\n\nText.\n\n## Tide table\n\nText.")
    assert Targets(cached_sections(page)[-1].alone(page)).keys == ["tidetable"]
    assert Targets(page).headings("tide-table") == page.headings[1:]


@pytest.mark.parametrize("name", ["a.md", "a.rst", "a.adoc"])
@pytest.mark.parametrize(
    "piece",
    ["{", "{{ ", "<h2>", "\n<Aa ", ".. _", "`a <", ">`_", "\n[", "[[a", "{ref}`", "\n::: a"],
)
def test_repeated_openers_are_read_quickly(name, piece):
    began = time.process_time()
    exact_report(f"[a](#a) a_ <<a>>\n\n{piece * 5000}", name, ["dead-reference"])
    assert time.process_time() - began < 3
