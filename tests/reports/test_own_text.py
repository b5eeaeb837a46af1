"""The HTML report shows the writer's own text, whatever the readers make of it."""

import re
from random import Random

import pytest

from coherlint.readers import READERS, read
from pages import notebook
from reporting import WORD, Shown, finding_at, html_of, scored

LINES = r"""
# Keys {{ site.version }}
== Keys
Title
=====
\section{Keys} It follows.
\begin{itemize}
\item It is one. \item It is two.
\end{itemize}
It holds 10<sup>3</sup> of List<String>.[^1] It is *very* fast &amp; small.
See [the manual](https://example.org/a "Its title") and `the docs <b.html>`_.
![A diagram](keys.png)
- `alpha`
- [x] Open it.
1. 100
12) Close it.
#. Shut it.
. Lock it.
* * It is deep.
Term:: Its sense.
:   Its sense.
[^1]: A note.
[label]: https://example.org/c
```python
----
.. note:: Mind the step.
It goes on::
>>> print(1)
| a | `b` |
| - | - |
|===
<div class="x">Raw <b>text</b></div>
<!-- a comment -->
{% if x %} Some words. {% endif %}
Die Tür ist nicht offen.
東京は大きい。
---
""".split("\n")


@pytest.mark.parametrize("seed", range(15))
@pytest.mark.parametrize("suffix", [reader.suffixes[0] for reader in READERS])
def test_every_word_of_the_source_is_shown_in_order(suffix, seed):
    rng, name = Random(f"{suffix}{seed}"), f"a{suffix}"
    text = "".join(
        rng.choice(["", "", "", "  ", "    ", "\t", "> "]) + line + rng.choice(["\n", "\n\n"])
        for line in rng.choices(LINES, k=40)
    )
    text = notebook([*text.split("---"), ("code", "x = 1")]) if suffix == ".ipynb" else text
    source = read(text, name).source
    words = list(WORD.finditer(source.text))
    spans = sorted(rng.sample(range(len(words) - 9), 6))
    findings = [
        finding_at(source, words[at].start(), words[at + rng.choice([0, 0, 9])].end())
        for at in spans
    ]
    html = html_of(scored(text, name, findings))
    assert WORD.findall(Shown(html).text) == [word[0] for word in words]
    assert html.count('<a class="number"') == html.count('role="note"') == len(findings)
    ids = re.findall(r' id="(.*?)"', html)
    assert len(ids) == len(set(ids)) and set(re.findall('href="#(.*?)"', html)) <= set(ids)


@pytest.mark.parametrize(
    "written",
    [
        "It is {{ site.version }} with 10<sup>3</sup> of List<String>.",
        "It has a note.[^1] ![A diagram](keys.png)\n\n[^1]: The note.",
        "- [ ] Open it.\n- [x] Close it.",
        "<div>\n  " + "<img src=a.png>\n  " * 60 + "</div>",
    ],
)
def test_markup_is_shown_as_it_was_written(written):
    shown = Shown(html_of(scored(written, findings=[]))).text
    assert "".join(shown.split()) == "".join(written.split())
    assert shown.count("\n  <img") == written.count("\n  <img")


@pytest.mark.parametrize("items", [["`a`", "`b`", "`c`"], ["10", "20", "30"]])
def test_items_that_are_no_prose_keep_their_places(items):
    html = html_of(scored("".join(f"- {item}\n" for item in items)))
    shown = re.findall(r"(?s)<li>(.*?)</li>", html.partition('class="text"')[2])
    assert [re.sub("<.*?>", "", item).split() for item in shown] == [["-", x] for x in items]


def test_the_outline_has_the_headings_as_written():
    html = html_of(scored("# List<String> in {{ site.version }}\n\nIt works.\n"))
    assert '"#p1-1">List&lt;String&gt; in {{ site.version }}</a>' in html
