"""Tell English paragraphs from others, which the model cannot judge."""

import re

from coherlint.document.memo import memoised

_SAMPLE_CHARS = 4000
_NOT_WORDS = re.compile(r"`[^`]*`|(?<![^\s(])[^\s(]*?(?:\w[./_@]\w|--)\S*+")
_WORD = re.compile(r"[^\W\d_]+")
_ENGLISH = frozenset(
    "the of and to is that it for you with are be this or not can by from have if when which "
    "your we they has at its each use on as an in".split()
)
# Frequent words of languages in Latin script that are rare in English docs.
_FOREIGN = frozenset(
    "der die das und ist nicht ein eine einen mit für auf sich sie den dem zu von wird werden um "
    "über bei auch oder wenn nach le la les des une est et pour dans que qui sur pas vous avec du "
    "au ce sont par ne il elle de el los las una es por para con del se su como más en un al lo "
    "está puede di che è per della sono gli não uma um em da na são você com het een van niet "
    "zijn voor wordt op je och att är för på som av til og er ikke det jest się nie z że oraz "
    "jsou pro bir ve bu için ile yang dan untuk dengan ini và của là các ja ei".split()
)
_ALSO_ENGLISH = frozenset(
    "die den mit la les est et par el las con del se su un al lo di per em van op pro "
    "dan ini com du da na um".split()
)
"""As words, names, units or commands."""


@memoised
def is_english(text: str) -> bool:
    """A short text is English unless it clearly is not: names and commands look foreign."""
    if text.isascii() and _FOREIGN.isdisjoint(text.lower().split()):
        return True
    written = _WORD.findall(_NOT_WORDS.sub(" ", text[:_SAMPLE_CHARS]))
    words = [word.lower() for word in written]
    english = sum(word in _ENGLISH for word in words)
    other_script = sum(len(word) for word in words if not word.isascii() and max(word) > "\u024f")
    if other_script * 3 > sum(map(len, words)) and english < 3:
        return False
    # Inside a sentence, a capital marks a name or an abbreviation, such as São Paulo or DE.
    plain = [
        word.lower() for at, word in enumerate(written) if word[min(at == 0, len(word)) :].islower()
    ]
    known = {word for word in plain if word in _FOREIGN}
    foreign = sum(word in _FOREIGN or not word.isascii() for word in plain)
    if english == 0 and len(words) > 3 and known - _ALSO_ENGLISH and foreign * 5 >= len(words):
        return False
    return (
        foreign < 2
        or foreign <= english
        or foreign * 8 < len(words)
        or (known <= _ALSO_ENGLISH and foreign * 2 <= len(words))
    )
