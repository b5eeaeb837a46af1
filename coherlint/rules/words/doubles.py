"""Where English has the same word twice in a row."""

import re

from coherlint.document import Word
from coherlint.english.doubled_words import (
    CLAUSE_ENDING_VERBS,
    MAY_BE_TWICE,
    SELDOM_TWICE,
    STRANDED_PREPOSITIONS,
)
from coherlint.english.function_words import SMALL
from coherlint.regex import regex
from coherlint.rules.page import Hit
from coherlint.rules.words.safe_edits import names_a_variable

_PARTICLE = regex(
    r"(?i)\b(?:log|sign|check|opt|plug|buil[dt]|fill|turn|switch|pass|zoom|dial|bake|pull|clock"
    r"|chim|join|weigh|mov|carr|hold|c[ao]me|drop|hand"
    r"|rel(?:y|ie)|depend|work|go|later|it|them)\w* $"
)
_SWITCHES = regex(
    r"(?i)\b(?:turn|switch|toggl|flip|power|keep|kept|leav|left|stay|remain)\w*\b[^,;:]*$"
    r"|\b(?:is|are|was|were|be|always|still|to|off|on),? $"
)
_LETS_IN = regex(
    r"(?i)\b(?:log|sign|check|opt|plug|fill|hand|let|bring|pull|turn|lock)(?:s|ed|ged|ing|ging)? "
    r"(?:\S+ ){1,3}$"
)
_OPEN_CLAUSE = regex(
    r"(?i)(?:\b(?:what|whatever|which|whichever|who|whom|whoever|where|how)\b"
    r"|\b(?:the|an?|all|any|each|every|those) (?:[\w\ufffc-]+ ){1,3}(?:that|you|we|they|I|it)\b"
    r"|\b(?:some|any|every|no)(?:thing|one|body)\b)(?: [^\s,;:]+){1,8} $"
)
"""A clause whose object stands before it, so that it may end on a verb or a preposition."""
_ENDS_ON_A_NOUN = regex(r"(?i)\b(?:the|an?|y?our|its|their) (?:\S+ )$")
_OWN_SUBJECT = regex(r"(?i)\b(?<!of )(?:it|you|we|they|I|he|she|this|that|there|these|those) $")
_ASKS = regex(r"(?i)\b(?:what|whatever|where|who|whoever|how)\b(?: [^\s,;:]+){1,6} $")
_CLEFT = regex(r"(?i)\b(?:what|where|who|how|whatever|all|problem|thing)\b")
_TAKES_TO = regex(
    r"\b(?:connect|refer|point|link|listen|subscrib|belong|talk|sp[eo]a?k|writ|sen[dt]|access|go"
    r"|attach|appl|mov|switch|cop[yi]|agree|sav|push|deploy|upgrad|migrat|navigat|redirect|bind"
    r"|bound|assign|add|map|rout|forward|publish|upload|export|log|commit|repl|respond|return"
    r"|turn|jump|conver|chang|travel|contribut|sync|post|report|consent|adher|attend)\w* "
    r"(?:\S+ ){0,3}$"
)
_TAKES_AN_INFINITIVE = regex(
    r"\b(?:need|want|wish|tr(?:y|ie)|ha(?:ve|s)|order|able|how|way|going|use|allow)(?:s|e?d|ing)? $"
)
_OPENS_A_NOUN = regex(r" (?:(?:the|an?|y?our|its|their)\b|[A-Z\d\ufffc])")
_SUBORDINATE = regex(
    r"(?i)\b(?:if|when|whenever|once|after|before|until|unless|while|because|as|since|tell|told"
    r"|remind|warn|assure|promise|show)\w*\b(?: [^\s,;:]+){0,8} $"
)
_TIME = regex(
    r" (?:time|way|morning|afternoon|evening|week|weekend|month|quarter|year|spring|summer|autumn"
    r"|fall|winter|sprint|release|cycle|\w+day|early|late|soon|often|far|much|once)\b"
)
_MODAL_AS_NOUN = regex(
    r"(?i)\b(?:(?:the|an?|y?our|his|her|their|my|each|every|this) "
    r"(?:(?:\w+(?:ed|ing|al)|last|own|new|old|empty|tin|soda) )?|(?:free|good|trash|garbage) )$"
)
_COMPLEMENT = regex(
    r"(?i)\b(?:mak(?:e|es|ing)|made|keep(?:s|ing)?|kept|call(?:s|ed|ing)?|let) (?:an? |the )?$"
)
_NAMES_A_THING = regex(r"(?i)\b(?:the|an?|your|this|each|its|called|named) $|[\ufffc:\"] $")
_NAMES_A_WORD = regex(r"(?i)\b(?:word|keyword|operator|article|letter)s? $")


def why_twice(hit: Hit, first: Word, second: Word) -> str:
    """Why the word may be meant twice. Empty if nothing speaks for that."""
    word = second.text
    if word in MAY_BE_TWICE:
        return "English may have this word twice"
    if _NAMES_A_WORD.search(hit.before) or (word == "a" and _is_a_letter(hit)):
        return "it is a letter, or the name of a word"
    if _ends_a_phrase(word, hit):
        return "the first ends one phrase, and the second opens the next"
    if word in ("will", "can", "may", "must") and _is_a_noun(first, hit):
        return "the first is a noun or a name"
    styles = first.style, second.style
    if "emphasis" not in styles and word in SELDOM_TWICE | {"in", "on", "at"}:
        return ""
    if first.style != second.style and word not in SELDOM_TWICE - {"this", "for", "if", "with"}:
        return "one of them is a name or a title"
    if word not in SMALL and (len(word) < 4 or _NAMES_A_THING.search(hit.before) or not hit.before):
        return "the first may be the name of the second"
    if word not in SMALL and _COMPLEMENT.search(hit.before):
        return "the second says what the first is"
    return ""


def _is_a_letter(hit: Hit) -> bool:
    gives = re.search(r"(?i)\b(?:give|make|call|assign|assign to)s? $|^Is $", hit.before)
    return hit.after[:4].strip() in ("and", "or b") or bool(gives) or names_a_variable(hit)


def _is_a_noun(first: Word, hit: Hit) -> bool:
    return first.text.istitle() or bool(_MODAL_AS_NOUN.search(hit.before))


def _ends_a_phrase(word: str, hit: Hit) -> bool:
    before, after = hit.before, hit.after
    if word in STRANDED_PREPOSITIONS:
        return _is_left_by_its_verb(word, before, after)
    if word == "is":
        return bool(_CLEFT.search(before) or re.match(r" (?:it|this|there)\b", after))
    if word in CLAUSE_ENDING_VERBS:
        if re.search(r"\b(?:who|that \w+s) $", before) and word in ("can", "will", "have"):
            return True
        ends_clause = _OPEN_CLAUSE.search(before[:-1] + " x ") and _OWN_SUBJECT.search(before)
        return bool(ends_clause or _ASKS.search(before))
    if word in ("you", "it"):
        return bool(_SUBORDINATE.search(before)) and not re.search(r"\b(?:so|if|when) $", before)
    if word == "not":
        return bool(re.search(r"\bwhether or $|\b(?:can|could) $", before))
    return word == "this" and bool(_TIME.match(after))


def _is_left_by_its_verb(word: str, before: str, after: str) -> bool:
    if word in ("in", "on") and _PARTICLE.search(before):
        return True
    if word == "on" and (_SWITCHES.search(before) or re.match(r",? (?:on|off)\b", after)):
        return True
    if word == "in" and _LETS_IN.search(before):
        return True
    if word != "to":
        return bool(_OPEN_CLAUSE.search(before)) and not _ENDS_ON_A_NOUN.search(before)
    if _TAKES_AN_INFINITIVE.search(before) or _OPENS_A_NOUN.match(after):
        return False
    is_passive = re.search(r"\b(?:is|are|was|were|be|been) \w+(?:ed|en|nt) $", before)
    return bool(_TAKES_TO.search(before) and (is_passive or _OPEN_CLAUSE.search(before)))
