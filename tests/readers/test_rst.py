import runpy
from pathlib import Path

import pytest

from checks import marked, sentences_marked
from coherlint.readers import read

# Each case marks the source of its sentences with « and ».
CASES = {
    "titles": "=====\n Top.\n=====\n\n«One.»\n\nNext one?\n---------\n\n«Two.»\n\n----\n\n«Three.»",
    "a short underline is text": "«A long line\n--»",
    "metadata": ":orphan:\n:author: Someone. Else.\n\n«Body.»",
    "fields": "«It waters.»\n\n:param bed: «The bed\n   to water.»\n:type bed: int\n:returns:\n  «Litres.»",
    "lists": "* «One\n  item.»\n\n  #. «Nested.»\n  #. «Again.»\n\n* «Two.»\n\n(a) «Lettered.»",
    "a wrapped number is no item": "«It is\n1. of all\nthe beds.»\n\n«A. Writer wrote\nthis.»",
    "a tab after the bullet": "-\t«One\n\titem.»",
    "definitions": "term : kind\n   «First.»\n\n   «Second.»\nother\n\t«Third.»",
    "options": "-a, --all  «Every bed.»\n--dry=BED\n    «One bed.»",
    "literal blocks": "«Run::»\n\n  A. B.\n\n«Or this.» ::\n\n  C. D.\n\n::\n\n> E. F.\n> G.\n\n«End.»",
    "a literal block with no gap": "«Run::»\n    A. B.",
    "doctests and lines": ">>> a. B\nC. D\n\n| A line.\n| Another.\n\n«End.»",
    "quotes": "«It says:»\n\n   «Water early.»\n\n   -- A gardener",
    "admonitions": ".. note:: «One\n   two.»\n   :class: x\n\n   «Three.»\n\n.. WARNING::\n   «Four.»",
    "titled bodies": ".. topic:: A title. More.\n   :name: x\n\n   «Body.»",
    "versions": ".. versionchanged:: 2.0 «It is new.»\n\n.. deprecated:: 3\n   «Use pots.»",
    "objects": ".. c:struct:: bed\n\n   «A bed.»\n\n   .. method:: a(b)\n      c(d)\n\n      «Waters it.»",
    "other directives": ".. math::\n\n   A. B\n\n.. raw:: html\n\n   C. D\n\n.. unheard-of::\n\n   E. F",
    "comments": ".. A draft.\n\n   More.\n\n..\n\n   «A quote.»\n\n.. _a: b\n__ c\n.. |d| image:: e",
    "tables": "==  ==\nA.  B.\n==  ==\nC.  D.\n\nE.  F.\n==  ==\n\n+----+\n| G. |\n+----+\n\n«End.»",
    "footnotes": "«A claim. [#a]_» «Another [1]_.»\n\n.. [#a] «Its\n   source.»",
    "markup at the edges": "«**Bold** starts.» «It ends *here.*» «:ref:`Why? So <a>` is next.»",
    "stops in code": "«Type ``a. B`` now.» «`c. D` too.» «|e. F| as well.»",
}


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_sentences(case):
    assert sentences_marked(case, "a.rst") == case


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("Call :py:meth:`~garden.Bed.water` now.", "Call `water` now."),
        ("Call :func:`water <garden.water>` now.", "Call `water` now."),
        ("Each :term:`bed` has :doc:`a plan </plan>`.", "Each bed has a plan."),
        ("See `the shop <https://example.org>`__ or shop_.", "See the shop or shop."),
        ("It is level [#a]_, as shown in [2]_.", "It is level, as shown in `[2]`."),
        ("Two ``Bed``\\ s cost 2 * 3 and \\*a\\*.", "Two `Bed`s cost 2 * 3 and *a*."),
        ('Use "*" or (*) in snake_case names.', 'Use "*" or (*) in snake_case names.'),
        ("Pass ``a b``… or ¿``c``? now.", "Pass `a b`… or ¿`c`? now."),
        ("It prints::", "It prints:"),
    ],
)
def test_the_text_is_what_a_reader_sees(source, text):
    assert [sentence.text for sentence in read(source, "a.rst").sentences] == [text]


@pytest.mark.parametrize(
    ("rule", "case"),
    [
        (
            "dead-reference",
            "Beds\n====\n\nSee Beds_, `the shop`_ and «`Pots`_».\n\n.. _the shop: x",
        ),
        ("dead-reference", "See `it <a.html>`_, `it`_ and «[#gone]_» or [#a]_.\n\n.. [#a] Here."),
        ("dead-reference", ".. include:: links.txt\n\nSee `Pots`_ and list[a][b] [c d][e]."),
        ("dead-reference", "Beds\n====\n\nSee Beds_ «below»."),
        ("dead-reference", "Beds\n====\n\nRun «the following command»:\n\n.. _b:\n\nPots\n====\n"),
        ("empty-section", "A\n=\n\nYes.\n\n«Beds\n----»\n\n.. _b:\n\nB\n=\n\n.. automodule:: x"),
        ("miscount", "There are «three sizes»:\n\n#. small\n#. large\n"),
        ("stale-name", "Set «``max_retries``» like this::\n\n   max_retry = 3"),
        ("leftover", "«<<<<<<< HEAD»\nOne.\n=======\nTwo.\n>>>>>>> new\n\n.. todo:: TODO: it"),
        ("unbalanced", "It is in [one] (https://example.org/a) as well."),
    ],
)
def test_rules(rule, case):
    assert marked(rule, case, "a.rst") == case


@pytest.mark.parametrize(
    "name",
    ["titles", "lists", "definitions", "options", "literal blocks", "tables", "comments", "quotes"],
)
def test_docutils_reads_the_same_words(name):
    tool = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks/formats.py"))
    text = CASES[name].replace("«", "").replace("»", "")
    ours = tool["words"](tool["prose"](read(text, "a.rst")))
    assert ours and ours == tool["words"](tool["docutils_text"](text))
