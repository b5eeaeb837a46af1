"""The HTML report's markup. tests/lsp/test_editors.py opens it in a browser."""

import re
from html import unescape
from html.parser import HTMLParser
from random import Random

import pytest

from coherlint.readers import read
from pages import CLEAN, HOSTILE, HOSTILE_NAME, HOSTILE_PAGE, MISPLACED, REPEAT, converted

STRUCTURED = """\
# Keys

![A diagram](keys.png)

> A *secret* key raises a alert in `the <log>` of the [server](#keys).

3. Open it.
   - It is small.

   ```
   cat <key>
   ```
4. Close it.

| a | b |
| - | - |

## Nothing here
"""


def report(project, *paths):
    return project.run("score", "--format", "html", *paths).out


class Parsed(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.text, self.attributes = set(), "", []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.text += data

    def values(self, name):
        return [value for key, value in self.attributes if key == name]


def test_it_keeps_the_structure_and_marks_each_finding_at_its_words(project):
    project.write("a.md", STRUCTURED)
    text = report(project).partition('<div class="text">')[2]
    outer = re.sub(r'<div class="note".*', "NOTE", text)
    assert "".join(re.findall(r"</?(?:h\d|[ou]l|li|blockquote|pre)|NOTE", outer)) == (
        "<h3</h3<blockquoteNOTE</blockquote<ol<li<ul<li</li</ul<pre</pre</li<li</li</ol<pre</pre<h4</h4NOTE"
    )
    assert '<ol start="3">' in text and 'class="unread">![A diagram](keys.png)<' in text
    assert (
        "A <em>secret</em> key raises <mark>a alert</mark> in <code>the &lt;log&gt;</code>" in text
    )
    assert "needs &quot;an&quot;" in text and "<del>" not in text  # a quotation gets no fix


def test_it_shows_a_fix_among_its_words(project):
    project.write("a.md", "A secret key raises a alert.\n")
    assert "raises <del>a</del><ins>an</ins> alert" in report(project)


@pytest.mark.parametrize("name", ["a.md", "a.rst", "a.adoc", "a.ipynb"])
def test_every_sentence_is_shown_and_every_link_has_its_target(project, name):
    text = converted(MISPLACED + "\n" + REPEAT, name)
    project.write(name, text)
    page = Parsed(report(project))
    assert all(s.text.replace("`", "") in page.text for s in read(text, name).sentences)
    ids = page.values("id")
    assert len(ids) == len(set(ids)) and set(page.values("href")) <= {f"#{x}" for x in ids}
    assert "The section where it fits" in page.text and "The other copy" in page.text


def test_the_outline_scores_each_section_and_counts_its_findings(project):
    project.write("a.md", MISPLACED)
    rows = re.findall(
        r'<li class="depth-1"><a[^>]*>(\w+)</a> (.*?)<span[^>]*>(.*?)<', report(project)
    )
    assert [row[:2] for row in rows] == [
        ("Caching", "<b>1 finding</b> "),
        ("Bread", ""),
        ("Backups", ""),
    ]
    assert float(rows[0][2]) < float(rows[1][2])


def test_the_index_puts_the_pages_that_need_work_first(project):
    project.write("a.md", CLEAN)
    project.write("b.md", REPEAT)
    project.write("c.md", REPEAT + "\nThe [log](a.md#logs) is large.\n")
    html = report(project, ".", "gone.md")
    rows = re.findall(r"<tr><td><a[^>]*>(.*?)</a><td>(\d)", html)
    assert rows == [("c.md", "2"), ("b.md", "1"), ("a.md", "0")]
    assert "Not checked: gone.md" in html and "<table>" not in report(project, "a.md")


@pytest.mark.posix
def test_it_is_self_contained_and_keeps_text_as_text(project):
    heading = '# "><img src=x> \\<img src=x>\n\n'
    project.write(
        HOSTILE_NAME, f"{heading}{HOSTILE_PAGE}\n    </pre>{HOSTILE}\n\n<iframe src=x>\n\n{heading}"
    )
    project.write("other.md", CLEAN)
    page = Parsed(html := report(project))
    assert not page.tags & {"script", "img", "iframe", "link"} and not page.values("src")
    assert all(target.startswith("#") for target in page.values("href"))
    assert "<script>alert(1)</script>" in page.text and "<b>%.md" in page.text
    assert html.isascii() and not re.search("[\x1b\u202e]", unescape(html))


@pytest.mark.parametrize("seed", range(5))
def test_any_mix_of_blocks_shows_each_sentence_once_and_closes_its_tags(project, seed):
    rng, pieces = (
        Random(seed),
        [*STRUCTURED.split("\n"), "> - It is *deep*.", "Term", ":   Its sense."],
    )
    text = "\n".join(rng.choice(["", "", "  ", "> "]) + rng.choice(pieces) for _ in range(40))
    project.write("a.md", text)
    html = report(project, "--select", "unbalanced,dead-reference").partition('class="text">')[2]
    assert html.count("data-score") == len(read(text).sentences) > 0
    opened = []
    for closes, tag in re.findall(r"<(/?)(\w+)", html.rpartition("</div></article>")[0]):
        if closes:
            assert opened.pop() == tag
        else:
            opened.append(tag)
    assert not opened
