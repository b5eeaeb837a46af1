import textwrap
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from checks import exact_report
from coherlint import InputError
from coherlint.readers import read
from pages import CUT_OFF, REPEAT, SLIPPED, notebook

pytestmark = pytest.mark.slow

seeded = settings(derandomize=True, deadline=None, max_examples=150, database=None)
words = st.sampled_from(
    "cache *fast* **warm** `a.b` [page](x.md) R&amp;D café 🚀 \\_x <kbd>K</kbd> {{v}} 東京 v1.2".split()
)
sentences = st.lists(words, min_size=1, max_size=8).map(lambda ws: f"The {' '.join(ws)} works.")
margins = st.sampled_from(
    [("", ""), ("> ", "> "), ("- ", "  "), ("1. ", "   "), ("!!! note\n    ", "    "), ("<p>", "")]
)
blocks = st.lists(st.tuples(margins, st.lists(sentences, min_size=1, max_size=3)), max_size=4)
debris = st.lists(
    st.sampled_from(
        [
            *"\n\r\t\x0c\x00 .>*_`$\\[](){}<|:#-=&é🚀�\ue000\ue002",
            "\n\n",
            "    ",
            "Word",
            "It is. ",
            *"<!-- --> {{ }} {% %} <div> </div> <code> </code> ``` ::: !!! $$ &amp; [^a]: <li>".split(),
        ]
    ),
    max_size=40,
).map("".join)


def written(blocks, width):
    return "\n\n".join(
        first + f"\n{rest}".join(textwrap.wrap(" ".join(texts), width, break_long_words=False))
        for (first, rest), texts in blocks
    )


@seeded
@given(blocks, st.integers(10, 200), st.sampled_from(["\n", "\r\n", "\r"]))
def test_every_range_maps_back_to_its_sentence(blocks, width, line_end):
    document = read("\ufeff" + written(blocks, width).replace("\n", line_end))
    sources = [document.source.text[s.start : s.end] for s in document.sentences]
    unwrapped = [" ".join(source.replace("\n>", " ").split()) for source in sources]
    assert unwrapped == [text for _, texts in blocks for text in texts]


@settings(seeded, max_examples=600)
@given(debris, st.sampled_from(["a.md", "a.mdx", "a.txt"]))
def test_any_text_gives_ordered_ranges_inside_the_source(text, filename):
    try:
        document = read(text, filename)
    except InputError:
        return
    bounds = [bound for s in document.sentences for bound in (s.start, s.end)]
    assert bounds == sorted(bounds)
    assert all(0 <= s.start < s.end <= len(document.source.text) for s in document.sentences)


MARKS = {
    "a.rst": "``|`_|`__|:ref:`|**|[#a]_|[1]_|a_|\\ |::|.. |.. note::|.. class:: |.. [1] |:a: |#. |- "
    "|>>> |====|== ==|+--+|-a  | <b>",
    "a.adoc": '<<a|>>|link:a[|footnote:[|{a}|{nbsp}|"`|`"|+|++|__|##|((|))|[[a]]|[.a]|::|;;|. |* |= '
    "|----|====|--|////|// |:a: |NOTE: |ifdef::a[]|endif::[]|[source]|<1> | +",
    "a.tex": r"{|}|{|}|$|$$|\[|\]|\(|\)|%|~|''|--|&|\emph{|\foo|\foo{|\item|\section{|\section"
    r"|\footnote{|\footnote{ it is in the |\cite{a}|\ref{a}|\label{|\verb+|+|\href{|\enquote{|\\"
    r"|\begin{itemize}|\end{itemize}|\begin{quote}|\end{quote}|\begin{a}|\end{a}|\caption{|\def"
    r"|\begin{equation}|\end{equation}|\begin{verbatim}|\end{verbatim}|\begin{document}|\input"
    r"|\end{document}|\begin{figure}|\end{figure}|\iffalse|\else|\fi|\newcommand|{\tt |.|:",
}


@pytest.mark.parametrize("name", [*MARKS, "a.ipynb"])
def test_any_markup_gives_ordered_ranges_that_hold_their_words(name):
    rng = Random(0)
    pieces = [*MARKS.get(name, "```|<!--|-->|[a](|$$|# |- |> ").split("|"), *"*_`|[]\\\t\x0cé🚀"]
    pieces += ["\n", "\n\n", "\n  ", " ", "Word", "It is. "] * 5
    for _ in range(3000):
        text = "".join(rng.choices(pieces, k=rng.randrange(40)))
        document = read(notebook(text.split("|")) if name == "a.ipynb" else text, name)
        source = document.source
        for parts in document.sentences, document.code, document.headings, document.comments:
            bounds = [0, *(at for part in parts for at in (part.start, part.end)), len(source.text)]
            assert bounds == sorted(bounds), text
        for word in (word for sentence in document.sentences for word in sentence.words):
            assert source.span(source.range(word.start, word.end)) == word[1:3], text
            first = source.text[word.start]
            is_macro = name == "a.tex" and first == "\\"
            assert word.kind != "word" or first == word.text[0] or is_macro, text
        exact_report(document.source.original, name)


@settings(seeded, max_examples=25)
@given(st.integers(15, 200), st.sampled_from(["\n", "\r\n", "\r"]))
def test_rewrapping_and_line_ends_change_no_finding(linter, width, line_end):
    def found(text):
        return [(f.rule, f.text, f.score) for f in keen.check(text).findings]

    keen = linter.with_rules(sensitivity="high")
    page = "\n".join([SLIPPED, REPEAT, CUT_OFF])
    rewrapped = "\n\n".join(textwrap.fill(block, width) for block in page.split("\n\n"))
    assert len(found(page)) == 3
    assert found(rewrapped.replace("\n", line_end)) == found(page)
