"""The `grammar` rule."""

from collections.abc import Iterator
from dataclasses import replace

from coherlint.document import Span
from coherlint.document.neighbours import are_neighbours
from coherlint.english.articles import NEVER_AFTER_AN_ARTICLE
from coherlint.english.languages import GERMAN_ARTICLES
from coherlint.regex import regex
from coherlint.results import Fix
from coherlint.rules.candidate import Candidate
from coherlint.rules.exemptions import MARKED_SIC
from coherlint.rules.page import Hit, Page
from coherlint.rules.rule import Check, Rule
from coherlint.rules.word_edits import quoted, replaced
from coherlint.rules.words.letters import is_an_article
from coherlint.rules.words.safe_edits import is_article_before_its_noun
from coherlint.rules.words.sounds import article_for
from coherlint.rules.words.tagged import is_grammar, slip_check

_ARTICLE = regex(
    r"(?m)(?:^(?P<opening>An?)"
    r"|(?<=[ (])(?P<article>an?)) (?P<word>[A-Za-z][a-z]{2,})(?![\w/]|\.\w|-\d)"
)
_ITS = regex(r"[Ii]ts(?<![^\s(].{3}) (?:an?|the|not|y?our|been)(?= \w)")
_OWNS = regex(
    r"(?i)\b(?:about|at|by|despite|from|in|into|of|on|to|upon|with|without"
    r"|for|given|has|have|uses?|keeps?|shows?) $"
)
"""After one of these, "its" opens a noun, as in "known for its not always helpful messages"."""
_NAME_WITHIN_A_SENTENCE = regex(r"(?<=[a-z,] )An? [A-Z][a-z]++")
_INITIALS_AFTER_AN = regex(r"\b[Aa]n ([FHLMNRSX][A-Z]\w++)")
"""The names of these letters open with a vowel."""


def _wrong_articles(page: Page) -> Iterator[Candidate]:
    """By the next word's sound. Acronyms, numbers and code are said in more ways than one."""
    for hit in page.search(_ARTICLE):
        article, word = hit.match["opening"] or hit.match["article"], hit.match["word"]
        right = article_for(word)
        if not right or right == article.lower() or _is_no_noun_phrase(word, hit):
            continue
        if not are_neighbours(hit.words(), page.document.source.text):
            continue
        first, second = hit.words()[0], hit.words()[-1]
        if right == "an" and not is_an_article(page, hit, first):
            continue
        candidate = page.at_wrong_words(
            hit.span(), f"{quoted(hit.match[0])} needs {quoted(right)}."
        )
        if word in GERMAN_ARTICLES or (word.istitle() and _is_a_name(page, hit)):
            candidate = candidate.exempt("it is part of a name")
        elif right == "a" and _is_said_by_letter(page, second.text):
            candidate = candidate.exempt(
                "the page has the word in capitals, so it may be said by letter"
            )
        edit = replaced(first, right)
        is_safe = is_article_before_its_noun(hit)
        yield replace(candidate, fix=Fix(f"Write {quoted(edit.text)}", (edit,), is_safe))


def _is_no_noun_phrase(word: str, hit: Hit) -> bool:
    return word.lower() in NEVER_AFTER_AN_ARTICLE and not hit.after.startswith("-")


def _is_a_name(page: Page, hit: Hit) -> bool:
    """Two capitals that open a sentence, and that the page also has within one."""
    return hit.match[0] in page.all_matches(_NAME_WITHIN_A_SENTENCE)


def _is_said_by_letter(page: Page, word: str) -> bool:
    return word.lower() in map(str.lower, page.all_matches(_INITIALS_AFTER_AN))


def _its_for_it_is(page: Page) -> Iterator[Candidate]:
    for hit in page.search_neighbours(_ITS):
        word, following = hit.words()[0], hit.words()[-1]
        if following.text == "a" and not is_an_article(page, hit, following):
            continue
        candidate = page.at_wrong_words(
            Span(word.start, word.end), f"""{quoted(word.text)} stands for "it's" here."""
        )
        fix = Fix('Write "it\'s"', (replaced(word, "it's"),))
        owns = following.text == "not" and _OWNS.search(hit.before)
        yield replace(candidate, fix=fix).exempt("it owns what follows", owns)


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
    checks=(
        Check(
            _wrong_articles,
            exemptions=(MARKED_SIC,),
            advice="Choose the article by the sound of the next word.",
        ),
        Check(_its_for_it_is, exemptions=(MARKED_SIC,)),
        slip_check(is_grammar),
    ),
    priority=0,
)
