import pytest

from checks import sentences_marked
from coherlint import InputError
from coherlint.readers import read

# Each case marks the source of its sentences with « and ».
MARKDOWN = {
    "wrapped lines": "«One line\ngoes on.» «A second\nfollows.»",
    "markup at the edges": "«**Bold** start.» «It ends in [a link.](x.md)» «*All of it.*»",
    "code is not prose": "«Run it:»\n\n```sh\nIt ran. It stopped.\n```\n\n    Old style. Code too.",
    "a fence hides openers": "```\n<!-- {% comment %}\n```\n\n«Still read.» <!-- note -->",
    "stops in code": "«Type `a. B` now.» «`x.y` is next.» «So is $a. B$ here.»",
    "abbreviations": "«Use one, e.g. Vim, vs. None.» «See Fig. 2 by Dr. Roe.» «Ask J. Roe etc.» «Go.»",
    "short last words": "«It waits 5 ms.» «It is in C.» «Rust calls it.» «The answer is no.» «Yes.»",
    "lower-case names": "«Install the tools.» «npm does the rest.» «iOS needs v1.2.» «Try .NET.»",
    "quotes and brackets": '«He said "stop."» «(It did.)» «Press "Why?" to see... or not.»',
    "yaml front matter": "---\ntitle: One. Two.\n---\n«Body.»\n\n---\n\n«After a rule.»\n\n---\n",
    "a rule is not front matter": "---\n\n«Plain words here.»\n\n---\n\n«More.»",
    "toml front matter": '+++\ntitle = "One. Two."\n+++\n«Body.»',
    "tables": "«Before.»\n\n| A | B |\n|---|---|\n| One. | Two. |\n\n«After.»",
    "lists": "- «First item.»\n- [ ] «A task.»\n  1. «Nested\n     item.»",
    "alerts": "> [!NOTE]\n> «Read this.»\n\n> [!custom]\n> «And this.»",
    "footnotes": "«A claim.[^a]» «More.»\n\n[^a]: «Its source.»",
    "display math": "«Then:»\n\n$$\na\n=\nb. C\n$$\n\n\\begin{align}\nx. Y\n\\end{align}\n\n«Done.»",
    "entities": "«R&amp;D costs&nbsp;little.» «\\*Stars\\* stay.»",
    "astral characters": "«Press 🚀 now.» «Then 𝒙 and 東京 show.»",
    "images": "![Alt text. More.](a.png)\n\n[![Badge.](b.svg)](c)\n\n«See ![it](d.png) here.»",
    "html paragraphs": '<div align="center">\n    <p>«One.» «Two.»</p>\n    <p>«Three.»</p>\n</div>',
    "html lists": "<ul>\n  <li>«First»</li>\n  <li>«Second»</li>\n</ul>",
    "unread html": "<h2>Title.</h2>\n<table><tr><td>Cell.</td></tr></table>\n<script>\n\nA. B\n</script>",
    "details": "<details><summary>Title.</summary>\n«Inside.»\n</details>",
    "inline html": "«Press <kbd>A. B</kbd> or <name>.» <!-- No. --> «<b>Then</b> wait.»",
    "a comment opens a line": "<!-- No. --> «Yes.»",
    "admonitions": '!!! tip "Title."\n    «Body.»\n\n    ??? note\n        «Deep.»\n\n«Out.»\n\n    Code.',
    "an admonition in a list": "1. «Step.»\n\n    !!! note\n\n        «Inside.»\n\n2. «Next.»",
    "tabs": '=== "A"\n\n\t«One.»\n\n\t```\n\tCode. Here.\n\t```\n\n=== "B"\n    «Two.»',
    "colon fences": ":::note[Title.]\n«Body.»\n:::\n\n::: warning Careful\n«More.»\n:::",
    "myst": "(label)=\n\n```{note}\n:class: x\n«See {ref}`a. B` now.»\n```\n\n```{toctree}\nA. B\n```",
    "myst with colons": "::::{tip}\n«Body.»\n:::{code-block} py\nA. B\n:::\n::::\n\n% A comment.",
    "hugo": '{{% note %}}\n«See [it]({{< ref "a. B" >}}).»\n{{% /note %}}\n{{< code >}}\nA.\n{{< /code >}}',
    "liquid": "{% if a %}\n«{{ site.name }} runs.»\n{% endif %}\n{% comment %}\nNo.\n{% endcomment %}",
    "kramdown": "«A note.»\n{: .note }\n\n[TOC]\n\n*[CPU]: A chip.",
    "definitions": "Term\n: «Its meaning.»",
    "a colon that opens no definition": "«Before.»\n\n«:smile: After\n:hover too.»\n\nA | B\n:-- | --:\nOne. | Two.",
    "callout titles": "> [!tip]- A title\n> «Body.»\n\n> [!NOTE] «It is prose.»",
    "percent comments": "«Sow.»\n\n%%\nNo.\n\nNor.\n%%\n\n«Use 5%.» %%No.%% «Go.»",
    "wikilinks": "«Read [[Why? So]] now.»\n\n![[a.png]]\n\n«Paths run.» ^id-1",
    "labelled and broken math": "$$\nA. B\n$$ {#eq-a}\n\n$$\nA\n\nB c\n$$\n\n«Done.»",
    "nested environments": "\\begin{a}\n\\begin{b}\nX. Y\n\\end{b}\nZ z\n\\end{a}\n\n«Done.»",
    "grid tables": "+-----+\n| A. B |\n+=====+\n\n«Done.»",
    "runs of markup lines": "*[A]: One\n*[B]: Two\n\n% One.\n% Two.\n\n<<< @/a.js\n\n«Done.»",
    "myst bodies": ":::{NOTE}\n«One.»\n:::\n\n```{tip} «Two.»\n```\n\n«Go on.» «{term}`B` is.»",
    "other comments": "{::comment}\nNo.\n{:/comment}\n\n«Yes.» {>> No. <<}",
    "unlisted abbreviations": "«Set the temp. to 20 (2nd ed. 1998).» «Wait…» «It ends.»",
    "a tag that is spoken of": "«Put it in\n<head> of the page.»\n\n«Read me.»\n\n«End with `</head>`.»",
    "openers in indented code": "«Write:»\n\n    <script>\n\n«Read me.»\n\n    </script>",
    "unclosed openers": "«A {{ brace and a ` tick.»\n\n«A <!-- stays.»",
}
MDX = {
    "modules": "import A from './a'\nexport const b = {\n\n  c: 'One. Two.',\n}\n\n«Body.»",
    "components": '<Tabs>\n  <Tab a={() => b > 1} t="A. B">\n\n    «Deep.»\n\n  </Tab>\n</Tabs>',
    "expressions": "{/* No. */}\n\n«It has {props.count} parts and <Icon /> too.»\n\n{list.map(f)}",
    "one line": "<Note>«Short.»</Note>",
}
PLAIN = {
    "markup is text": "    «Indented `text.» «A <b> stays.»\n\f\n«Next\npage.»",
    "a paragraph a line": "«" + "Word " * 25 + "ends.»\n«It breaks off at the»\n«Next.»",
    "indented first lines": "  «One goes\non here.»\n  «Two breaks at the»\n  «Three.»",
    "other bullets": "«Bring:»\n◦ «a towel»\n◦ «a box»\n\na) «throwing»\nb) «trimming»",
    "the letter o as a bullet": "«Bring:»\no «a towel»\no «a box»",
    "code": "«It checks.»\n\n    const bad = a in b\n\nif (a) {\n  throw a;\n}\n\n$ make all\n\n«It ends.»",
    "a formula in prose": "«x = 3 is the answer\nthat it gives.»",
    "a table": "«See below.»\n\nName   Linux  Mac\n----   -----  ---\ncache  on     on",
    "a bare title": "Glazes\n«Glazes are mixed each month.»",
    "a row of stars": "«It ended.» «All left.»\n***\n«It cooled.»",
    "titles and bullets": "Title\n=====\n«Needs:»\n- «one thing»\n- «another\n  thing»",
}
CASES = [
    pytest.param(filename, marked, id=f"{filename}: {name}")
    for filename, cases in {"a.md": MARKDOWN, "a.mdx": MDX, "a.txt": PLAIN}.items()
    for name, marked in cases.items()
]


@pytest.mark.parametrize(("filename", "marked"), CASES)
def test_sentences_have_exact_ranges(filename, marked):
    assert sentences_marked(marked, filename) == marked


def test_sentence_text_is_what_a_reader_sees():
    (sentence,) = read(
        "> A **bold** [link](x)&nbsp;and\n> <code>co de</code> &lt; {{ x }}."
    ).sentences
    assert sentence.text == "A bold link and `co de` < `name`."


@pytest.mark.parametrize("marker", ["> ", "- ", "1. "])
def test_deep_nesting_is_refused(marker):
    with pytest.raises(InputError, match="nested more than 100"):
        read(marker * 10_000 + "Deep.")


@pytest.mark.parametrize(
    "piece", ["{{ ", "{% a ", "<a ", "<!-- ", "` ``", "*", "[", "<div>\n", "\\(", "a.", "{", "$$\n"]
)
def test_a_flood_of_openers_is_read_to_the_end(piece):
    assert read("A " + piece * 10_000 + "\n\nThe end.", "a.mdx").sentences[-1].text == "The end."
