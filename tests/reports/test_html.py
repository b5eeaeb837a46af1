"""The HTML report's markup. tests/lsp/test_editors.py opens it in a browser."""

import re
from html import unescape
from html.parser import HTMLParser

import pytest

from coherlint.document import Source
from coherlint.readers import read
from pages import CLEAN, HOSTILE, HOSTILE_NAME, HOSTILE_PAGE, MISPLACED, REPEAT, TWICE, converted
from reporting import finding_at, html_of, scored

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
    assert "<em>secret</em>" in text and "<code>`the &lt;log&gt;`</code>" in text
    assert "key raises <mark>a alert</mark> in" in text
    assert "needs &quot;an&quot;" in text and "<del>" not in text  # a quotation gets no fix


def test_it_shows_a_fix_among_its_words(project):
    project.write("a.md", "A secret key raises a alert.\n")
    assert "raises <del>a</del><ins>an</ins> alert" in report(project)


@pytest.mark.parametrize("name", ["a.md", "a.rst", "a.adoc", "a.ipynb"])
def test_every_sentence_is_shown_and_every_link_has_its_target(project, name):
    text = converted(MISPLACED + "\n" + REPEAT, name)
    project.write(name, text)
    page = Parsed(report(project))
    shown = " ".join(page.text.replace("`", "").split())
    assert all(s.text.replace("`", "") in shown for s in read(text, name).sentences)
    ids = page.values("id")
    assert len(ids) == len(set(ids)) and set(page.values("href")) <= {f"#{x}" for x in ids}
    assert "The other copy" in page.text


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
    assert "<script>alert(1)\\</script>" in page.text and "<b>%.md" in page.text
    assert html.isascii() and not re.search("[\x1b\u202e]", unescape(html))


def test_pages_with_as_many_findings_are_in_the_order_of_their_paths():
    pages = [scored(CLEAN, f"docs/{name}.md", score=x) for name, x in (("b", 0.1), ("a", 0.9))]
    rows = re.findall(r"<tr><td><a[^>]*>(.*?)</a>", html_of(*pages))
    assert rows == ["docs/<wbr>a.md", "docs/<wbr>b.md"]


def test_what_is_not_in_english_says_that_it_was_not_checked():
    german = "Die Tür ist nicht offen.\n"
    html = html_of(scored(german, "de.md"), scored(f"{CLEAN}\n{german}", "mixed.md"))
    index, *pages = html.split("<article")
    assert index.count("1 paragraph not checked: not in English") == 2
    for page in pages:
        assert "0 findings" not in page and "1 paragraph not checked" in page
        assert re.search(r'class="skipped">.*offen.*\[not checked: not in English]', page)


def test_the_last_finding_leads_to_the_next_page_and_the_index():
    html = html_of(scored(REPEAT), scored(REPEAT, "b.md"), scored(CLEAN, "c.md"))
    first, second = (
        re.findall(r'"#(.*?)">(.*?)<', links) for links in re.findall('class="links".*', html)
    )
    assert first == [("p2-f1", "Next page: b.md"), ("top", "All pages")]
    assert second[:2] == [("p1-f1", "Previous page: a.md"), ("p3", "Next page: c.md")]


def test_a_note_follows_its_sentence_and_names_the_line_of_the_fault():
    rest = " ".join(f"Job {number} runs at night." for number in range(20))
    html = html_of(scored(f"A secret key\nraises a alert. {rest}\n"))
    assert html.index("<mark>a alert") < html.index("a.md, line 2;") < html.index("Job 0 runs")


@pytest.mark.parametrize(
    ("name", "text", "marked"),
    [
        ("a.md", "# A\n\n| a |\n| - |\n| [b](#c) |\n", "<mark>[b](#c)</mark>"),
        ("a.md", "# A\n\nIt works.\n\n## Empty\n", "Empty"),
        ("a.rst", "A\n===\n\nIt works.\n\nEmpty\n-----\n", "Empty"),
    ],
)
def test_a_finding_outside_the_prose_is_marked_in_its_place(name, text, marked):
    html = html_of(scored(text, name))
    assert f'<span class="poor">{marked}</span><a class="number" href="#p1-f1"' in html


def test_a_second_place_is_quoted_or_its_file_is_named():
    assert f'<p class="other">{TWICE}</p>' in html_of(scored(REPEAT))
    other = "# B\n\nThe other page has this.\n"
    related = {"related": Source(other).range(5, 29), "related_path": "b.md"}
    page = scored(CLEAN, findings=[finding_at(Source(CLEAN), 11, 20, **related)])
    assert "<p>The other copy is in b.md:3.</p>" in html_of(page)
    both = html_of(page, scored(other, "b.md"))
    assert '"#p2-2">The other copy is in b.md:3.</a></p><p class="other">The other page' in both


def test_a_warning_is_told_from_an_error_and_its_page_comes_later():
    def page(name, severity):
        return scored(CLEAN, name, [finding_at(Source(CLEAN), 11, 20, severity=severity)])

    index, error, warning = html_of(page("a.md", "warning"), page("b.md", "error")).split(
        "<article"
    )
    assert "1 repeated (warning)" in index and "warning" not in error
    assert "1 finding (1 warning)" in warning and "<b>repeated warning:</b>" in warning
    assert '<span class="poor warning"' in warning
