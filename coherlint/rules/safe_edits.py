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
from coherlint.document.terms import FUNCTION_WORDS
from coherlint.rules.page import Hit

_LEADS_TO_A_NOUN = frozenset(
    "about above across after against along among around as at before behind below between "
    "beyond by during for from in inside into like of on onto outside over past since than through "
    "to toward towards under until upon using via with within without "
    "although because but else however if once that then though unless when whenever where "
    "whereas whether while is are was were be has have had all both".split()
)
_TRANSITIVE = frozenset(
    "accept affect allow approve archive ask avoid block break build cache calculate call cancel "
    "check choose clean clear click clone close collect compile complete compress compute "
    "configure confirm consult contact contain copy count cover create cut declare decode decrypt "
    "define delete deploy describe destroy detect determine disable discard display download "
    "drain drop edit emit empty enable encode encrypt enforce ensure enter evaluate examine "
    "exceed execute expect explain extract fetch fill find fix flush follow generate handle hold "
    "identify ignore implement import improve include inform initialize inspect install invoke "
    "keep kill launch leave list load lock lose maintain make manage mark match measure meet mend "
    "modify monitor mount need notify omit open override own parse paste pick place prefer "
    "prepare press prevent print process produce protect provide publish pull put query raise "
    "reach read reboot rebuild receive record recreate refresh register reject reload remember "
    "remove rename renew repair repeat replace require reset respect restart restore retry reuse "
    "review revoke rinse rotate run save scan schedule search see select serve set share show "
    "sign simplify skip sort specify split start stop store summarize support take tell test "
    "throw track trigger trust understand uninstall unlock unpack unzip upload use validate "
    "verify view violate visit want wash watch wrap".split()
)
"""Verbs that take their object at once. After "go" or "added", a preposition is missing."""
_NAMES_A_WORD = frozenset(
    "article band bug duplicate duplication error keyword mistake pattern prefix repetition slip "
    "stopword string token typo word".split()
)
NOUNS_AFTER_AN = frozenset(
    "account actor adapter administrator agent alert algorithm alternative answer app apple "
    "application approach archive argument array article assumption attacker edition editor email "
    "endpoint engineer entity entry enumeration environment error event example exception "
    "explanation expression extension hour icon idea identifier image implementation instance "
    "integer interface interval introduction issue item iterator object operand operation "
    "operator option organization overview owner umbrella".split()
)
NOUNS_AFTER_A = frozenset(
    "browser bug button client cluster column command component configuration connection "
    "container copy database developer dictionary directory document domain feature field file "
    "folder function job key keyword library line link list message method model module network "
    "notification number package page parameter password path platform plugin pointer policy "
    "problem program project property proposal queue request response script section server "
    "service session string system table task template test token tool type user value variable "
    "version warning way window".split()
)
_IS_ACTIVE = re.compile(r"(?i)\b(?:I|you|s?he|it|we|they|has|have|had) \w+ $")
LONE_LETTER = re.compile(r"(?<![\w'’./&-])[b-z](?![\w'’/&-]|\.\w)|`[a-z]`")


def is_doubled_the(hit: Hit) -> bool:
    """For a hit on two words that are alike."""
    first, second = hit.words()
    before, after = _around(hit)
    if second.text != "the" or first.text != ("the" if before else "The"):
        return False
    names_it = not after or after.text.lower() in FUNCTION_WORDS | _NAMES_A_WORD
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
    return text in _LEADS_TO_A_NOUN or not _TRANSITIVE.isdisjoint(verbs)
