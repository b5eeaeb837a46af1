"""Tell the article "a" from the letter, from a variable, and from the "a" of "a priori"."""

import re

from coherlint.document import Word
from coherlint.document.terms import FUNCTION_WORDS
from coherlint.rules.page import Hit, Page
from coherlint.rules.safe_edits import NOUNS_AFTER_AN, names_a_variable

_BORROWED = re.compile(r"priori|posteriori|fortiori|capp?ella|la|minore|maiore|contrario")
_ONLY_LABELS = frozenset("appendix figure let letter option plan variable vitamin".split())
_LABELS = _ONLY_LABELS | frozenset(
    "argument array axis case class coefficient column constant element factor field item key "
    "list matrix node number object operand panel parameter part point press row scalar side step "
    "string team tensor term type value vector version vertex".split()
)
"""Before the letter. Most are verbs too, as in "list a error", so they do not decide alone."""
_LABELLED = frozenset(
    "and argument array attribute axis button channel coefficient column command component "
    "element field flag href in is key matrix of operand option or parameter property record "
    "register tag term to value values variable vector".split()
)
"""After the letter, as in "the a tag"."""
_BEFORE_AN_ARTICLE = frozenset("as be has have is provide provides was with".split())
_OPENS_A_CLAUSE = frozenset(["", *"and if now once so that then until when while ,".split()])
_GIVES = re.compile(r"(?:call|name|give|assign|make|denote)(?:s|e?d)?|by")
_VERB = re.compile(r"(?!(?:alias|atlas|upwards)$)\w+[^sui]s|are|was|were|of|\w+of")
_STATE = re.compile(
    r"empty|even|odd|optional|equal|unchanged|undefined|unset|alone|intact|immutable|invalid|up"
    r"|off|on|inside|outside|again|away|apart|aside|instead|afterwards|early|earlier|explicit"
)
_IN_MARKUP = re.compile(r"(?<![\w\\])(?:`a`|\$a\$|\*a\*|_a_)(?!\w)")


def is_an_article(page: Page, hit: Hit, letter: Word) -> bool:
    """For an "a" within a hit."""
    words = hit.sentence.sentence.words
    at = words.index(letter)
    before = words[at - 1].text.lower() if at else ""
    after, then = ([word.text.lower() for word in words[at + 1 : at + 3]] + ["", ""])[:2]
    if _BORROWED.fullmatch(after) or (letter.style == "emphasis" != words[at + 1].style):
        return False
    if before in ("the", "its", "your", "our", "their", "each", "an", "a"):
        return before != "a" and after not in _LABELLED and not names_a_variable(hit)
    if after.removesuffix("'s") in NOUNS_AFTER_AN:
        return before not in _ONLY_LABELS
    if after in ("the", "an"):
        return not (before in _LABELS or names_a_variable(hit) or _GIVES.fullmatch(before))
    ends_phrase = then in FUNCTION_WORDS or not (then[:1].isalnum() or then.startswith("`"))
    if _VERB.fullmatch(after) or (ends_phrase and _STATE.fullmatch(after)):
        return False
    if before in _BEFORE_AN_ARTICLE and not ends_phrase:
        return True
    if before in _LABELS or names_a_variable(hit):
        return False
    if before in ("can", "does", "did", "will", "must", "should", "may", "might") and at == 1:
        return not ends_phrase  # a question about it
    if before in _OPENS_A_CLAUSE and after.endswith("ed") and ends_phrase:
        return False
    if before in _OPENS_A_CLAUSE and after.endswith("ly") and _VERB.fullmatch(then):
        return False
    may_be_a_verb = after.endswith(("ed", "ly")) or ends_phrase
    return not (may_be_a_verb and page.all_matches(_IN_MARKUP))
