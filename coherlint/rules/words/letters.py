"""Tell the article "a" from the letter, from a variable, and from the "a" of "a priori"."""

from coherlint.document import Word
from coherlint.english.articles import (
    BEFORE_AN_ARTICLE,
    LABELLED_NOUNS,
    LABELS,
    NOUNS_AFTER_AN,
    ONLY_LABELS,
    OPENS_A_CLAUSE,
)
from coherlint.english.function_words import FUNCTION_WORDS
from coherlint.regex import regex
from coherlint.rules.page import Hit, Page
from coherlint.rules.words.safe_edits import names_a_variable

_BORROWED = regex(r"priori|posteriori|fortiori|capp?ella|la|minore|maiore|contrario")
_GIVES = regex(r"(?:call|name|give|assign|make|denote)(?:s|e?d)?|by")
_VERB = regex(r"(?!(?:alias|atlas|upwards)$)\w+[^sui]s|are|was|were|of|\w+of")
_STATE = regex(
    r"empty|even|odd|optional|equal|unchanged|undefined|unset|alone|intact|immutable|invalid|up"
    r"|off|on|inside|outside|again|away|apart|aside|instead|afterwards|early|earlier|explicit"
)
_IN_MARKUP = regex(r"(?<![\w\\])(?:`a`|\$a\$|\*a\*|_a_)(?!\w)")


def is_an_article(page: Page, hit: Hit, letter: Word) -> bool:
    """For an "a" within a hit."""
    words = hit.sentence.sentence.words
    at = words.index(letter)
    before = words[at - 1].text.lower() if at else ""
    after, then = ([word.text.lower() for word in words[at + 1 : at + 3]] + ["", ""])[:2]
    if _BORROWED.fullmatch(after) or (letter.style == "emphasis" != words[at + 1].style):
        return False
    if before in ("the", "its", "your", "our", "their", "each", "an", "a"):
        return before != "a" and after not in LABELLED_NOUNS and not names_a_variable(hit)
    if after.removesuffix("'s") in NOUNS_AFTER_AN:
        return before not in ONLY_LABELS
    if after in ("the", "an"):
        return not (before in LABELS or names_a_variable(hit) or _GIVES.fullmatch(before))
    ends_phrase = then in FUNCTION_WORDS or not (then[:1].isalnum() or then.startswith("`"))
    if _VERB.fullmatch(after) or (ends_phrase and _STATE.fullmatch(after)):
        return False
    if before in BEFORE_AN_ARTICLE and not ends_phrase:
        return True
    if before in LABELS or names_a_variable(hit):
        return False
    if before in ("can", "does", "did", "will", "must", "should", "may", "might") and at == 1:
        return not ends_phrase  # a question about it
    if before in OPENS_A_CLAUSE and after.endswith("ed") and ends_phrase:
        return False
    if before in OPENS_A_CLAUSE and after.endswith("ly") and _VERB.fullmatch(then):
        return False
    may_be_a_verb = after.endswith(("ed", "ly")) or ends_phrase
    return not (may_be_a_verb and page.all_matches(_IN_MARKUP))
