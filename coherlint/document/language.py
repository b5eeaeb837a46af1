"""Tell English paragraphs from others, which the model cannot judge."""

from coherlint.document.memo import memoised
from coherlint.english.languages import ALSO_ENGLISH, ENGLISH, FOREIGN
from coherlint.regex import regex

_SAMPLE_CHARS = 4000
_NOT_WORDS = regex(r"`[^`]*`|(?<![^\s(])[^\s(]*?(?:\w[./_@]\w|--)\S*+")
_WORD = regex(r"[^\W\d_]+")


@memoised
def is_english(text: str) -> bool:
    """A short text is English unless it clearly is not: names and commands look foreign."""
    if text.isascii() and FOREIGN.isdisjoint(text.lower().split()):
        return True
    written = _WORD.findall(_NOT_WORDS.sub(" ", text[:_SAMPLE_CHARS]))
    words = [word.lower() for word in written]
    english = sum(word in ENGLISH for word in words)
    other_script = sum(len(word) for word in words if not word.isascii() and max(word) > "\u024f")
    if other_script * 3 > sum(map(len, words)) and english < 3:
        return False
    # Inside a sentence, a capital marks a name or an abbreviation, such as São Paulo or DE.
    plain = [
        word.lower() for at, word in enumerate(written) if word[min(at == 0, len(word)) :].islower()
    ]
    known = {word for word in plain if word in FOREIGN}
    foreign = sum(word in FOREIGN or not word.isascii() for word in plain)
    if english == 0 and len(words) > 3 and known - ALSO_ENGLISH and foreign * 5 >= len(words):
        return False
    return (
        foreign < 2
        or foreign <= english
        or foreign * 8 < len(words)
        or (known <= ALSO_ENGLISH and foreign * 2 <= len(words))
    )
