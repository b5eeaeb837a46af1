"""Whether two sentences say the same in other words, and are not parallel statements."""

import re
from collections.abc import Callable
from difflib import SequenceMatcher
from typing import NamedTuple

from coherlint.document.memo import memoised
from coherlint.document.terms import stem
from coherlint.english.contrasts import CONTRAST, DISTINGUISHING, NEGATIONS, WEAK_CONTRAST
from coherlint.english.function_words import SMALL
from coherlint.english.numbers import CARDINALS, FREQUENCIES, MULTIPLIERS
from coherlint.regex import regex

_TOKEN = regex(r"`[^`]*`|\w+(?:['’.-]\w+)*|[<>=+*/%&|^~#@$\\-]+")
_LABEL = regex(
    r"(?i)^\W{0,4}(?:note|tip|hint|warning|caution|danger|important|attention|info|remember|nb|n\.b\.)"
    r"(?:\W{0,2}:| [-–—]) "
)
_NUMBERS = frozenset([*CARDINALS, *MULTIPLIERS, *FREQUENCIES, "half"])
_GOVERNED = regex(r"(?i)\b(to|from|for|on|in|with) (?:(?:the|an?|its|your) )?(\w+)")
_COMPOUND = regex(r"[a-z]+['’-][a-z'’-]+")
_DIRECTED = regex(r"\b(to|from|into|than|by) (?:(?:the|an?|its|your) )?(\w+)")
_DRAWS_ON = regex(
    r"(?:This|That|These|So|But|However|In (?:fact|short)|Thus|Then|And|Or|Here|Such"
    r"|Instead|Therefore)\b"
)
_SAME_TERMS, _MOST_TERMS = 0.8, 0.6
"""Shares of their terms that two sentences have in common."""
_REARRANGED = 0.65
"""With a smaller share of their words in the same order, two sentences are not parallel."""
_SAME_SENSE, _NEAR_SENSE = 0.96, 0.9
"""Cosines. Synonyms hardly move a sentence's vector, while a term of another subject does."""


class Wording(NamedTuple):
    text: str
    tokens: tuple[str, ...]
    terms: tuple[str, ...]
    term_set: frozenset[str]
    fixed: frozenset[str]
    """Code, numbers, names and words of contrast: sentences that differ here differ in meaning."""


@memoised
def wording(text: str) -> Wording:
    label = _LABEL.match(text)
    words = _TOKEN.findall(
        text[label.end() if label else 0 :].replace("n't", " not").replace("n’t", " not")
    )
    tokens = [word if word[0] == "`" else word.lower() for word in words]
    terms = tuple([stem(token) for token in tokens if token not in SMALL])
    pairs = enumerate(zip(words, tokens, strict=True))
    names = [token for at, (word, token) in pairs if not word.isalpha() or (at and word != token)]
    fixed = CONTRAST.intersection(tokens).union(names)
    return Wording(text, tuple(tokens), terms, frozenset(terms), fixed)


def overlap(first: Wording, second: Wording) -> float:
    a, b = first.term_set, second.term_set
    return 2 * len(a & b) / (len(a) + len(b) + 0.5)


def has_same_terms(first: Wording, second: Wording, fewest: int, adjoining: bool) -> bool:
    if not fewest <= min(len(first.terms), len(second.terms)) <= 100:
        return False
    if overlap(first, second) < _SAME_TERMS or abs(len(first.terms) - len(second.terms)) > 2:
        return False
    if first.tokens.count("not") != second.tokens.count("not"):
        return False
    if extra := (first.fixed ^ second.fixed) - {"when"}:
        # Side by side, one wording may name something that the other leaves out.
        short, long = sorted((first.term_set, second.term_set), key=len)
        if not (adjoining and len(short - long) <= 1 and extra <= long - CONTRAST):
            return False
    if (
        first.tokens[:2] == second.tokens[:2]
        and first.term_set - second.term_set
        and second.term_set - first.term_set
    ):
        return False  # parallel statements start alike, and each has a term of its own
    # One term in the place of another, all else alike, is a parallel statement.
    edits = SequenceMatcher(None, first.terms, second.terms, autojunk=False).get_opcodes()
    changes = {edit[0] for edit in edits} - {"equal"}
    swapped = bool(changes) and sorted(first.terms) == sorted(second.terms) and len(edits) > 4
    return changes != {"replace"} and not swapped


def has_same_sense(first: Wording, second: Wording, cosine: Callable[[str, str], float]) -> bool:
    """For a rewording with synonyms. `cosine` is slow at first, so it is asked last."""
    short, long = sorted((len(first.terms), len(second.terms)))
    if not 5 <= short <= long <= min(100, short / 0.7) or overlap(first, second) < _MOST_TERMS:
        return False
    own = set(first.tokens) ^ set(second.tokens)
    fixed = own & (first.fixed | second.fixed | DISTINGUISHING) - WEAK_CONTRAST
    if not all(map(_COMPOUND.fullmatch, fixed)) or not second.text.endswith("."):
        return False
    if first.tokens.count("not") != second.tokens.count("not") or _two_end_alike(own):
        return False
    if _DRAWS_ON.match(second.text) and first.tokens[0] != second.tokens[0]:
        return False
    if _have_changed_places(first, second):
        return False
    matcher = SequenceMatcher(None, first.tokens, second.tokens, autojunk=False)
    changes = sum(edit[0] != "equal" for edit in matcher.get_opcodes())
    if matcher.ratio() < _REARRANGED and first.tokens[:2] != second.tokens[:2]:
        return cosine(first.text, second.text) > _NEAR_SENSE
    return changes > 2 and cosine(first.text, second.text) > _SAME_SENSE


def says_the_same(copy: Wording, original: Wording) -> bool:
    """Whether they differ only in the order and form of their terms, and in small words.

    A term that only one of them has may be a synonym, but it may also be a name in lower case.
    """
    if _particulars(copy.text) != _particulars(original.text):
        return False
    if copy.tokens == original.tokens:
        return True
    own = set(copy.tokens) ^ set(original.tokens)
    if own & (copy.fixed | original.fixed | DISTINGUISHING | _NUMBERS | NEGATIONS) - {"when"}:
        return False
    one, other = (
        {(word.lower(), stem(term.lower())) for word, term in _GOVERNED.findall(some.text)}
        for some in (copy, original)
    )
    is_redirected = {word for word, _ in one - other} & {word for word, _ in other - one}
    return (
        _stems(copy) == _stems(original)
        and copy.tokens.count("not") == original.tokens.count("not")
        and not (is_redirected or _have_changed_places(original, copy))
    )


def _stems(some: Wording) -> set[str]:
    """With "retries" and "retry" as one."""
    return {term.rstrip("iy") for term in some.terms if term not in ("each", "every")}


def _particulars(text: str) -> list[str]:
    """Names, numbers and code, in their order and with their capitals."""
    label = _LABEL.match(text)
    words = enumerate(_TOKEN.findall(text[label.end() if label else 0 :]))
    return [
        word
        for at, word in words
        if not re.fullmatch(r"[a-z][a-z'’-]*", word if at else word[0].lower() + word[1:])
    ]


def _two_end_alike(words: set[str]) -> bool:
    """Opposites often do, as in "synchronous" and "asynchronous", or "encode" and "decode"."""
    endings = [word[-4:] for word in words if len(word) > 4 and not word.endswith(("ing", "tion"))]
    return len(set(endings)) < len(endings)


def _have_changed_places(first: Wording, second: Wording) -> bool:
    """As in "A calls B" and "B calls A". A sentence's vector is the same for both."""
    edits = SequenceMatcher(None, first.terms, second.terms, autojunk=False).get_opcodes()
    pairs = {
        (first.terms[a:b], second.terms[c:d]) for kind, a, b, c, d in edits if kind == "replace"
    }
    shared = first.term_set & second.term_set
    one, other = (
        {(word, stem(term)) for word, term in _DIRECTED.findall(some.text) if stem(term) in shared}
        for some in (first, second)
    )
    is_redirected = {word for word, _ in one - other} & {word for word, _ in other - one}
    return bool(is_redirected) or any(pair[::-1] in pairs for pair in pairs)
