"""Tell English paragraphs from others, which the model cannot judge."""

import re

from coherlint.document.memo import memoised

_CODE = re.compile(r"`[^`]*`")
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


@memoised
def is_english(text: str) -> bool:
    words = _WORD.findall(_CODE.sub(" ", text).lower())
    english = sum(word in _ENGLISH for word in words)
    other_script = sum(len(word) for word in words if max(word) > "\u024f")
    if other_script * 3 > sum(map(len, words)) and english < 3:
        return False
    foreign = sum(word in _FOREIGN or not word.isascii() for word in words)
    if english == 0 and len(words) > 3 and foreign * 5 >= len(words):
        return False
    return foreign < 2 or foreign <= english or foreign * 8 < len(words)
