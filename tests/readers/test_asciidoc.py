import pytest

from checks import marked, sentences_marked
from coherlint.readers import read

# Each case marks the source of its sentences with « and ».
CASES = {
    "header": "// A. B.\n= Title\nA Team\nv1, 2031\n:a: One. \\\n  Two.\n\n«Body.»",
    "front matter": "---\ntitle: One. Two.\n---\n= Title\n\n«Body.»",
    "titles": "[[a]]\n== One? ==\n«Body.»\n\nTwo.\n~~~~\n«More.»\n\n## Three.\n\n.A title.\n«End.»",
    "admonitions": "TIP: «One\ntwo.»\n\n[NOTE]\n====\n«Three.»\n\n=====\n«Four.»\n=====\n====",
    "listings": "«Run this:»\n----\nA. B\n\n....\n----\n<1> «A callout.»\n\n```sh\nC. D\n```",
    "styles": '[source,sh]\nA. B\n\n["verse"]\n____\nC. D\n____\n\n[normal]\n  «Prose.»\n\n  Code. Too.',
    "open blocks": "--\n«Inside.»\n--\n\n[source]\n--\nA. B\n--",
    "an unclosed block": "****\n«Inside.»\n----\nA. B\n****\n«Outside.»",
    "tables": "|===\n|A. B\n\n|C. D\n|===\n\n,===\nE. F\n,===\n«End.»",
    "lists": "* «One\ngoes on.»\n** [x] «Two.»\n+\n----\nA. B\n----\n+\n«Three.»\n\n1. «Four.»",
    "terms": "One. Two:: «First.»\n`-a`::\n`-b`::\n\n\t«Second\n\tone.»\n+\n  inner;;\n    «Third.»",
    "comments": "«One\n// A. B\ntwo.»\n\n////\nC. D\n////",
    "conditions": "ifdef::a[]\n«One.»\nendif::[]\nifeval::[{b} > 1]\n«Two.»\nendif::[]\n\nifdef::c[«Three.»]\nifdef::d[:a: B. C]",
    "named attributes": "[role=a]\n One. Two.\n\n[source]\n[subs=+quotes]\nC. D\n\n[source]\n[id=x]\n--\nE. F\n--",
    "a literal under a term": "term::\n+\n One. Two.\n\n[NOTE]\n «Prose.»",
    "macros": "include::a.adoc[]\n\nimage::b.png[A. B]\n\n'''\n\n«End.»",
    "quotes": "> «One\n> two.»\n> -- A gardener\n\n[quote, A. B]\n«Three.»",
    "markup at the edges": "«*Bold* starts.» «It ends _here._» «<<a,Why? So>> is next.footnote:[A. B]»",
    "stops in code": "«Type `a. B` now.» «+c. D+ too.» «kbd:[e. F] as well.»",
}


@pytest.mark.parametrize("case", CASES.values(), ids=CASES)
def test_sentences(case):
    assert sentences_marked(case, "a.adoc") == case


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("It is *very _much_ so* and **b**old.", "It is very much so and bold."),
        ("Use `+{a}+` or [.big]#this# with {app}.", "Use `{a}` or this with `app`."),
        ("See https://example.org[the shop^] or <<pots>>.", "See the shop or `pots`."),
        ('See {url}/a["one, two",window=_blank] now.', "See one, two now."),
        ("It rots.footnote:[See link:a[b] too.]", "It rots."),
        ('Say "`yes`" to Jo`\'s{nbsp}dog &amp; cat.', "Say “yes” to Jo’s dog & cat."),
        (
            "A ((bed))(((soil))) in C++ is 2 * 3 +\nor snake_case_name.",
            "A bed in C++ is 2 * 3 or snake_case_name.",
        ),
        ("Keep \\*these* marks[[here]].", "Keep *these* marks."),
        ("Use an\nifdef::a[Apple]\nifdef::b[Intel]\nchip.", "Use an Apple chip."),
        ("Run\nifdef::a[]\nit\nendif::[]\nifndef::a[]\nthem\nendif::[]\nnow.", "Run it now."),
    ],
)
def test_the_text_is_what_a_reader_sees(source, text):
    assert [sentence.text for sentence in read(source, "a.adoc").sentences] == [text]


def test_items_nest_by_their_markers():
    text = ". One.\n* Inner.\n* Again.\n\n. Two.\n+\nStill two.\n\n//\n\n. New.\n\nOut."
    document = read(text, "a.adoc")
    items = [[text[slice(*item)] for item in some.items] for some in document.lists]
    assert items == [
        [". One.\n* Inner.\n* Again.", ". Two.\n+\nStill two."],
        ["* Inner.", "* Again."],
        [". New."],
    ]
    assert [block.kind for block in document.blocks] == ["item"] * 6 + ["paragraph"]


@pytest.mark.parametrize(
    ("rule", "case"),
    [
        (
            "dead-reference",
            "= T\n\n[#a]\n== Old Beds\n\nSee <<a>>, <<Old Beds>> and «<<pots,it>>».",
        ),
        ("dead-reference", "== A chapter\n\nSee <<pots>>, which another chapter may have."),
        ("dead-reference", "= T\n\ninclude::pots.adoc[]\n\nSee xref:pots[]."),
        ("dead-reference", "= T\n\n== Beds\n\nSee <<Beds>> «below»."),
        ("empty-section", "= T\n\n== A\n\n«=== Beds»\n\n[#b]\n== B\n\nYes.\n\n[index]\n== Index"),
        ("miscount", "There are «three sizes»:\n\n[loweralpha]\n. small\n.. tiny\n. large\n"),
        ("stale-name", "Set «`+max_retries+`» like this:\n\n----\nmax_retry = 3\n----"),
        ("leftover", "«<<<<<<< HEAD»\nOne.\n=======\nTwo.\n>>>>>>> new\n"),
    ],
)
def test_rules(rule, case):
    assert marked(rule, case, "a.adoc") == case
