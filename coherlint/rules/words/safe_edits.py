"""The short list of edits that are safe. Any other fix is unsafe.

An edit belongs here only if nobody can write a sentence in which it is wrong, and every hit in
published docs is right. Each entry names the words that it accepts, and so needs no exceptions
for the rest of English.

| Entry | Why it asks for more than the two words |
| --- | --- |
| "the the" | In "go the the tab" the first stands for "to", and "drop the the" names the word |
| "a" or "an" | "a" may be a variable, "an" may stand for "and", and a name may be said by letter |
"""

import re
from collections.abc import Sequence

from coherlint.document import Word
from coherlint.english.articles import (
    LEADS_TO_A_NOUN,
    NAMES_A_WORD,
    NOUNS_AFTER_A,
    NOUNS_AFTER_AN,
    TRANSITIVE_VERBS,
)
from coherlint.english.function_words import FUNCTION_WORDS
from coherlint.regex import regex
from coherlint.rules.page import Hit

_IS_ACTIVE = regex(r"(?i)\b(?:I|you|s?he|it|we|they|has|have|had) \w+ $")
LONE_LETTER = regex(r"(?<![\w'’./&-])[b-z](?![\w'’/&-]|\.\w)|`[a-z]`")


def is_doubled_the(hit: Hit) -> bool:
    """For a hit on two words that are alike."""
    first, second = hit.words()
    before, after = _around(hit)
    if second.text != "the" or first.text != ("the" if before else "The"):
        return False
    names_it = not after or after.text.lower() in FUNCTION_WORDS | NAMES_A_WORD
    opens_a_name = after and after.kind == "punctuation" and after.text not in '"“'
    return not (
        names_it or opens_a_name or _is_styled(first, hit) or second.style == "emphasis"
    ) and (not before or before.text in (",", "and", "or") or _leads_to_a_noun(before, hit))


def is_article_before_its_noun(hit: Hit) -> bool:
    """For a hit on an article and a word that opens with the other sound."""
    article, noun = hit.words()[0], hit.words()[-1]
    before, _ = _around(hit)
    nouns = NOUNS_AFTER_AN if len(article.text) == 1 else NOUNS_AFTER_A
    if noun.text not in nouns or _is_styled(article, hit) or names_a_variable(hit):
        return False
    if not before:
        return article.text.istitle()
    # "Log in an link it" and "search for an copy it" have lost the "d" of "and".
    may_be_and = len(article.text) == 2 and before.text in ("in", "on", "to", "for", "over")
    return article.text.islower() and not may_be_and and _leads_to_a_noun(before, hit)


def names_a_variable(hit: Hit) -> bool:
    """Whether its sentence has a letter that stands alone, so that "a" may be one too."""
    return bool(LONE_LETTER.search(hit.sentence.text))


def _is_styled(word: Word, hit: Hit) -> bool:
    """An example is often in italics. In plain text, their marks are part of the sentence."""
    return bool(word.style or re.search(r"(?<!\w)[*_]\w", hit.before))


def _around(hit: Hit) -> Sequence[Word | None]:
    words, own = hit.sentence.sentence.words, hit.words()
    at = words.index(own[0])
    stop = at + len(own)
    return words[at - 1] if at else None, words[stop] if stop < len(words) else None


def _leads_to_a_noun(word: Word, hit: Hit) -> bool:
    text = word.text.lower()
    endings: tuple[tuple[str, str], ...] = (
        ("", ""),
        ("s", ""),
        ("es", ""),
        ("ies", "y"),
        ("ing", ""),
        ("ing", "e"),
    )
    if _IS_ACTIVE.search(hit.before):
        endings += ("ed", ""), ("ed", "e"), ("ied", "y")
    verbs = {text.removesuffix(old) + new for old, new in endings if text.endswith(old)}
    return text in LEADS_TO_A_NOUN or not TRANSITIVE_VERBS.isdisjoint(verbs)
