"""Which article a word takes, by the sound that it opens with."""

from functools import lru_cache

from coherlint.english.articles import SHORT_WORDS
from coherlint.regex import regex

_VOWEL = regex(
    r"[aei](?!u|we)|au|o(?!ne$|neo|new|nce$|nes|ne[ht]|ui)"
    r"|u(?:n(?!i|an|ar|ame|o$)|nin|nim|p|m[bp]|l[tc]|gl|rg|rb|tt)|hour|hono|honest|heir"
)
_CONSONANT = regex(r"[bcdgjkpqtvwz]|y[aeiou]|u(?:se|sa|su|ni[qvotfcx]|til)|eu(?!l)|one$")
_CONSONANT_IF_A_WORD = regex(
    r"[lmn][aeiouy]|r[aeiouh]|f[lr]?[aeiou]|s(?:[cpt]r?|[hklmnw]|qu|ch|pl)?[aeiouy]"
    r"|h(?:a[nrsl]|e[al]|i[dg]|o[ols]|u[gm])"
)
"""Said by letter, these would open with a vowel, as "selinux" does."""
_WEAK_H = regex(r"harmon|hallu|holist|hospita|hum[ab]|hellen")
_ENGLISH_ENDING = regex(
    r"\w{2}(?:[ts]ion|ment|[ae]n[ct]e?|ity|ure|ism|ist|ing|ed|er|[ao]r|al|ic|ive|ous|ful|less|ly"
    r"|[ao]ry|[bcdgpt]le|ate|age|ice|ote|ish|um|ive|ship|ness|ence|est|ord|or[kt]|ect|ock|ack|ead|ot)s?$"
)


@lru_cache(10_000)
def article_for(word: str) -> str | None:
    """None if people say it in more ways than one, or if its spelling does not tell."""
    word = word.lower()
    if _VOWEL.match(word):
        return "an"
    is_english = word in SHORT_WORDS or _ENGLISH_ENDING.search(word)
    is_plain = is_english and _CONSONANT_IF_A_WORD.match(word) and not _WEAK_H.match(word)
    return "a" if is_plain or _CONSONANT.match(word) else None
