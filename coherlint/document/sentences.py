"""Split a paragraph into sentences, by the habits of technical writing."""

import re
from collections.abc import Iterator

_STOP = re.compile(r"""(?<![.!?…])([.!?…]++)["'”’»)\]]*+\s+(?=\S)|[。！？]++[」』）]*+\s*+(?=\S)""")
_LAST_WORD = re.compile(r"[\w.'’/-]*\Z")
_NEXT_WORD = re.compile(r"""["'“‘(\[]*([\w-]*)""")
_DOTTED = re.compile(r"(?:[a-z]\.)+[a-z]|ph\.d")

_NEVER_FINAL = frozenset(
    "e.g i.e eg ie e.x a.k.a aka w.r.t wrt vs v.s cf viz approx incl excl esp resp "
    "mr mrs ms dr prof st mt jr sr lt col capt sgt z.b bzw ca".split()
)
_BEFORE_NUMBER = frozenset(
    "no nos fig figs eq eqn sec sect ch chap vol p pp ver rev ref art ex min max tab c v "
    "jan feb mar apr jun jul aug sep sept oct nov dec".split()
)
_SOMETIMES_FINAL = frozenset("etc al inc ltd co corp dept misc avg est ver".split())
_OPENERS = frozenset(
    "a after also an and as at be but by do each for he here however i if in it its note now "
    "on once one see she since so some that the their then there these they this those to use "
    "we when while with you your".split()
)
_FUNCTION_WORDS = frozenset(
    "a an the and or but nor of to in on at by for from with as than "
    "is are was were has have per".split()
)
"""In lower case, none of these opens a sentence, so a stop before one ends an abbreviation."""


def sentence_spans(text: str) -> Iterator[tuple[int, int]]:
    """Yield each sentence's offsets. The caller hides code, where no sentence may end."""
    start = len(text) - len(text.lstrip())
    for stop in _STOP.finditer(text):
        if stop[1] is None or _ends_sentence(text, start, stop):
            yield start, stop.start() + len(stop[0].rstrip())
            start = stop.end()
    if start < (end := len(text.rstrip())):
        yield start, end


def _ends_sentence(text: str, start: int, stop: re.Match[str]) -> bool:
    last = _LAST_WORD.search(text, max(start, stop.start() - 30), stop.start())
    following = _NEXT_WORD.match(text, stop.end())
    assert last and following
    before, after = last[0], following[1]
    word = before.lower()
    lower_case = after.islower()
    if text[stop.end()] in ",;:)" or stop.start() == start:
        return False
    if stop[1] != ".":
        return after[:1].isupper() and (bool(before) or text[stop.start() - 1] != " ")
    if before == "ms" and not lower_case:
        return True
    if word in _NEVER_FINAL or (word in _BEFORE_NUMBER and after[:1].isdigit()):
        return False
    if word.isdigit() and len(word) < 3 and last.start() == start:
        return False
    if word in _SOMETIMES_FINAL:
        return after[:1].isupper() and (word == "etc" or after.lower() in _OPENERS)
    if _DOTTED.fullmatch(word) or (len(before) == 1 and before.isupper() and _is_name(text, last)):
        return not lower_case and after.lower() in _OPENERS
    if after in _FUNCTION_WORDS or (after.isdigit() and _in_brackets(text, stop.start())):
        return False
    if lower_case:
        # Names such as npm open sentences, but after a short word the stop may be an abbreviation.
        return stop[0][1].isspace() and (len(word) > 3 or word in ("it", "use", "one"))
    return True


def _in_brackets(text: str, at: int) -> bool:
    start = max(0, at - 80)
    return text.rfind("(", start, at) > text.rfind(")", start, at) and text[at + 1] != ")"


def _is_name(text: str, letter: re.Match[str]) -> bool:
    """Tell the initial in "John F. Kennedy" from the language in "written in C. Rust is not"."""
    earlier = text[max(0, letter.start() - 20) : letter.start()].split()
    return not earlier or earlier[-1][0].isupper() or earlier[-1] == "by" or letter[0] not in "CRXN"
