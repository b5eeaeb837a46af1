"""What each environment holds."""

import re
from enum import Enum, auto

from coherlint.english.function_words import SMALL
from coherlint.regex import regex


class Holds(Enum):
    PROSE = auto()
    """It only changes the layout."""
    SEPARATE = auto()
    """Prose that does not go on from what stands before, such as a theorem."""
    DISPLAY = auto()
    """Lines that are set apart and need not be sentences, as in a figure."""
    QUOTE = auto()
    LIST = auto()
    MATH = auto()
    TABLE = auto()
    UNREAD = auto()
    """LaTeX that is no prose, such as a picture."""
    VERBATIM = auto()
    COMMENT = auto()


_NAMES = {
    Holds.PROSE: "document minipage multicols sloppypar spacing singlespace onehalfspace "
    "doublespace small footnotesize scriptsize large samepage appendix appendices subappendices "
    "frontmatter mainmatter landscape adjustwidth otherlanguage refsection linenumbers flushleft",
    Holds.SEPARATE: "abstract theorem lemma corollary proposition definition remark proof claim "
    "conjecture exercise problem solution note frame block columns column acknowledgments "
    "acknowledgements acks",
    Holds.DISPLAY: "figure table subfigure subtable wrapfigure wraptable sidewaysfigure "
    "sidewaystable marginfigure margintable threeparttable algorithm listing center flushright",
    Holds.QUOTE: "quote quotation displayquote displaycquote quoting",
    Holds.LIST: "itemize enumerate description list trivlist compactitem compactenum compactdesc",
    Holds.MATH: "equation align alignat flalign gather multline eqnarray displaymath math dmath "
    "subequations split aligned cases array IEEEeqnarray empheq",
    Holds.TABLE: "tabular tabularx tabulary longtable supertabular xtabular xltabular tabu "
    "longtabu tabbing tblr longtblr deluxetable NiceTabular",
    Holds.UNREAD: "picture tikzpicture pgfpicture pspicture tikzcd circuitikz forest algorithmic "
    "thebibliography theindex titlepage verse keywords keyword IEEEkeywords",
    Holds.VERBATIM: "alltt filecontents asy CCSXML Sinput Soutput Highlighting rawhtml",
    Holds.COMMENT: "comment",
}  # fmt: skip
_BY_NAME = {name: holds for holds, names in _NAMES.items() for name in names.split()}
_VERBATIM = regex(r"(?i)verb(?:atim|$)|code|listing|minted|console|terminal|shell")
_BEGIN = regex(r"\\begin ?\{([^{}]{1,60}+)\}|\\(\w*[vV]erbatim|alltt|ttfamily|tt)\b")
_MARKUP = regex(r"\$[^$]*+\$|\\(?:[a-zA-Z]++|.)|(?<!\\)%.*")
_WORD = regex(r"(?<![^\s({~])[^\W\d_]++(?=[\s,.;:)}~]|$)")
_SYNTAX = regex(r"[=<>_#&^*|@]|;$|//|\w\(", re.M)
_SAMPLE = 600


def holds_of(name: str) -> Holds | None:
    """None for an environment that is not known."""
    name = name.removesuffix("*")
    return _BY_NAME.get(name) or (Holds.VERBATIM if _VERBATIM.search(name) else None)


def holds_as_defined(opening: str) -> Holds | None:
    """What an environment holds, if the code that opens it shows that."""
    for found in _BEGIN.finditer(opening):
        holds = holds_of(found[1]) if found[1] else Holds.VERBATIM
        if holds in (Holds.VERBATIM, Holds.MATH, Holds.TABLE, Holds.UNREAD, Holds.LIST):
            return holds
    return None


def looks_like_prose(text: str, start: int, end: int) -> bool:
    """Whether the start or the middle of a stretch has more small words than a program has."""
    for at in {start, max(start, (start + end - _SAMPLE) // 2)}:
        sample = _MARKUP.sub(" ", text[at : min(end, at + _SAMPLE)])
        words = _WORD.findall(sample)
        small = sum(len(word) > 1 and word.lower() in SMALL for word in words)
        if len(words) > 3 and 8 * small >= len(words) and small > len(_SYNTAX.findall(sample)):
            return True
    return False
