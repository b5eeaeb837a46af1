"""Which article a word takes, by the sound that it opens with."""

import re
from functools import lru_cache

from coherlint.rules.safe_edits import NOUNS_AFTER_A

_VOWEL = re.compile(
    r"[aei](?!u|we)|au|o(?!ne$|neo|new|nce$|nes|ne[ht]|ui)"
    r"|u(?:n(?!i|an|ar|ame|o$)|nin|nim|p|m[bp]|l[tc]|gl|rg|rb|tt)|hour|hono|honest|heir"
)
_CONSONANT = re.compile(r"[bcdgjkpqtvwz]|y[aeiou]|u(?:se|sa|su|ni[qvotfcx]|til)|eu(?!l)|one$")
_CONSONANT_IF_A_WORD = re.compile(
    r"[lmn][aeiouy]|r[aeiouh]|f[lr]?[aeiou]|s(?:[cpt]r?|[hklmnw]|qu|ch|pl)?[aeiouy]"
    r"|h(?:a[nrsl]|e[al]|i[dg]|o[ols]|u[gm])"
)
"""Said by letter, these would open with a vowel, as "selinux" does."""
_WEAK_H = re.compile(r"harmon|hallu|holist|hospita|hum[ab]|hellen")
_ENGLISH_ENDING = re.compile(
    r"\w{2}(?:[ts]ion|ment|[ae]n[ct]e?|ity|ure|ism|ist|ing|ed|er|[ao]r|al|ic|ive|ous|ful|less|ly"
    r"|[ao]ry|[bcdgpt]le|ate|age|ice|ote|ish|um|ive|ship|ness|ence|est|ord|or[kt]|ect|ock|ack|ead|ot)s?$"
)
_SHORT_WORDS = NOUNS_AFTER_A | frozenset(
    "fake false fast few field final first fix flag float fork form frame free fresh full half "
    "hand handy hard hash head high hook host house huge human label large late lead level "
    "light limit little live local lock log long look loop lot low machine main man map match "
    "menu meta mix mode month more much multi name new nice node non note null range rare raw "
    "real red release resource result review role room root route row rule run safe schema "
    "scope search second secret set sheet shell short side sign site size slash slow small "
    "smart source space specific stack stand state step stream strict strong struct style sub "
    "subset switch symbol syntax".split()
)


@lru_cache(10_000)
def article_for(word: str) -> str | None:
    """None if people say it in more ways than one, or if its spelling does not tell."""
    word = word.lower()
    if _VOWEL.match(word):
        return "an"
    is_english = word in _SHORT_WORDS or _ENGLISH_ENDING.search(word)
    is_plain = is_english and _CONSONANT_IF_A_WORD.match(word) and not _WEAK_H.match(word)
    return "a" if is_plain or _CONSONANT.match(word) else None
