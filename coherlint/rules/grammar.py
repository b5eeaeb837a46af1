"""The `grammar` rule."""

import re
from collections.abc import Iterator

from coherlint.rules.page import Candidate, Page, Repair
from coherlint.rules.rule import Check, Rule
from coherlint.rules.tagged import is_grammar, slip_check
from coherlint.rules.word_edits import quoted, replaced

_ARTICLE = re.compile(
    r"(?m)(?:^(?P<opening>An?)"
    r"|(?<=[ (])(?P<article>an?)) (?P<word>[A-Za-z][a-z]{2,})(?![\w/]|\.\w|-\d)"
)
_ITS = re.compile(r"[Ii]ts(?<![^\s(].{3})(?= (?:an?|the|not|y?our|been) \w)")
_VOWEL_SOUND = re.compile(
    r"[aei](?!u|we)|au|o(?!ne$|neo|new|nce$|nes|ne[ht]|ui)|u(?:n(?!i|an|ar|ame|o$)|nin|nim|p|m[bp]|l[tc]|gl|rg|rb|tt)"
    r"|hour|hono|honest|heir"
)
_CONSONANT_SOUND = re.compile(
    r"(?:[bcdgjkpqtvwz]|y[aeiou]|[lmn][aeiouy]|r[aeiouh]|f[lr]?[aeiou]|s(?:[cpt]r?|[hklmnw]|qu|ch|pl)?[aeiouy]"
    r"|h(?:a[nrsl]|e[al]|i[dg]|o[ols]|u[gm]))|u(?:se|sa|su|ni[qvotfcx]|til)|eu|one$"
)
_NO_NOUN_PHRASE = frozenset(
    "and are also about after against all along already always among another any anything around "
    "either equal equals into its onto instead itself only out over under unless until upon else "
    "end ends even ever every each above across appears exists occurs the that this "
    "these those then "
    "for with from not can will was were you your they when where which but".split()
)
"""After one of these, "a" is a letter or a stray word, and "an" is a slip for "and"."""
_LABELLED = re.compile(
    r"(?i)\b(?:option|type|plan|point|letter|variable|case|item|column|appendix|figure"
    r"|key|the|press|a) $|\b[b-z],? (?:and |or )?$"
)
_SAID_BY_LETTER = frozenset("sha fifo sata mac lan los rest sql faq".split())


def _wrong_articles(page: Page) -> Iterator[Candidate]:
    """By the next word's sound. Acronyms, numbers and code are said in more ways than one."""
    for hit in page.search(_ARTICLE):
        group = "opening" if hit.match["opening"] else "article"
        article, word = hit.match[group], hit.match["word"].lower()
        right, sound = ("an", _VOWEL_SOUND) if len(article) == 1 else ("a", _CONSONANT_SOUND)
        if (
            not sound.match(word)
            or word in _NO_NOUN_PHRASE
            or word in _SAID_BY_LETTER
            or _LABELLED.search(hit.before[-12:])
        ):
            continue
        if article == "A" and word.endswith("s") and not word.endswith(("ss", "us")):
            continue  # "A accepts" speaks of something named A
        if hit.words(group)[0].style == "emphasis" != hit.words("word")[0].style:
            continue  # a variable in italics
        if re.search(r"!\[|<img", page.source(hit.span())):
            continue
        candidate = page.at_wrong_words(
            hit.span(), f"{quoted(hit.match[0])} needs {quoted(right)}."
        )
        may_be_and = (right == "a" and re.search(r"(?:ed|[^s]s|ly)$", word)) or re.match(
            r" (?:the|an?|it|your|them)\b", hit.after
        )
        edit = replaced(hit.words(group)[0], right)
        candidate.repair = Repair(f"Write {quoted(edit.text)}", (edit,), not may_be_and)
        yield candidate


def _its_for_it_is(page: Page) -> Iterator[Candidate]:
    for hit in page.search(_ITS):
        word = hit.words()[0]
        candidate = page.at_wrong_words(
            hit.span(), f"""{quoted(word.text)} stands for "it's" here."""
        )
        candidate.repair = Repair('Write "it\'s"', (replaced(word, "it's"),))
        yield candidate


RULE = Rule(
    name="grammar",
    message="This sentence has a wrong word.",
    advice="Read the sentence aloud, and mend the word.",
    what='A missing article, or one real word for another: "a" for "an", "it\'s" for "its".',
    exactly='"a" for "an" and the reverse, "its" before an article',
    by_model="A missing article, and one real word for another",
    why="Every word is spelled right, so a spelling checker passes it.",
    example="A sensor that stays silent raises a alert.",
    fixed="A sensor that stays silent raises an alert.",
    checks=(Check(_wrong_articles), Check(_its_for_it_is), slip_check(is_grammar)),
    priority=0,
)
