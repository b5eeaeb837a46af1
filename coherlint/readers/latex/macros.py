"""What the common macros show, and how many arguments in braces they take."""

from typing import Literal, NamedTuple

from coherlint.regex import regex

Kind = Literal[
    "hidden", "definition", "wrapper", "emphasis", "link", "quoted", "code", "reference",
    "citation", "footnote", "caption", "heading", "item", "line_break", "paragraph_break",
    "alternative", "block", "unknown",
]  # fmt: skip


class Macro(NamedTuple):
    kind: Kind
    arguments: int = 0
    """If one of them is prose, it is the last."""


LEVELS = {
    "part": 1, "chapter": 2, "addchap": 2, "section": 3, "addsec": 3, "subsection": 4,
    "subsubsection": 5, "paragraph": 6, "subparagraph": 7,
}  # fmt: skip
TAKE_LISTS = frozenset("cref Cref cpageref Cpageref labelcref vref Vref".split())
"""Their argument may have several labels, parted by commas."""
INPUTS = {"input": 1, "include": 1, "subfile": 1, "subfileinclude": 1, "InputIfFileExists": 1}
INPUTS |= {"includestandalone": 1, "import": 2, "subimport": 2, "inputfrom": 2, "includefrom": 2}
INPUTS |= {"subinputfrom": 2, "subincludefrom": 2}
_NAMES = {
    Macro("hidden"): "noindent indent centering raggedright raggedleft protect relax xspace "
    "ignorespaces unskip leavevmode hfill hfil vfill null nobreak allowbreak linebreak nolinebreak "
    "pagebreak nopagebreak sloppy fussy appendix frontmatter mainmatter backmatter phantomsection "
    "tiny scriptsize footnotesize small normalsize large Large LARGE huge Huge normalfont rm sf sc "
    "bf it sl em rmfamily sffamily bfseries mdseries itshape slshape scshape upshape selectfont "
    "makeatletter makeatother begingroup endgroup footnotemark qed qedhere pause FloatBarrier "
    "onecolumn twocolumn",
    Macro("hidden", 1): "label index glossary nocite vspace hspace phantom hphantom vphantom color "
    "pagestyle thispagestyle pagenumbering bibliographystyle usepackage documentclass markright "
    "stepcounter refstepcounter newcounter newlength newif hyphenation selectlanguage lstset "
    "tikzset hypersetup captionsetup graphicspath enlargethispage title author date thanks "
    "institute affiliation address email keywords todo marginpar",
    Macro("hidden", 2): "setlength addtolength setcounter addtocounter markboth fontsize "
    "addtocontents newtheorem DeclareMathOperator nomenclature",
    Macro("hidden", 3): "addcontentsline definecolor",
    Macro("definition", 2): "newcommand renewcommand providecommand DeclareRobustCommand "
    "def gdef edef xdef let",
    Macro("definition", 3): "newenvironment renewenvironment lstnewenvironment NewDocumentCommand "
    "RenewDocumentCommand DeclareDocumentCommand ProvideDocumentCommand DefineVerbatimEnvironment",
    Macro("definition", 4): "NewDocumentEnvironment RenewDocumentEnvironment",
    Macro("wrapper", 1): "textrm textnormal textup textmd textsc text mbox hbox makebox fbox "
    "framebox hl added",
    Macro("wrapper", 2): "textcolor colorbox parbox hypertarget",
    Macro("emphasis", 1): "emph textit textbf textsl textsf underline uline alert",
    Macro("link", 1): "hyperref",
    Macro("link", 2): "href hyperlink",
    Macro("quoted", 1): "enquote textquote say blockquote",
    Macro("code", 1): "texttt ensuremath",
    Macro("code", 2): "texorpdfstring foreignlanguage",
    Macro("reference", 1): "ref eqref pageref autoref Autoref autopageref nameref Nameref subref "
    f"vpageref namecref nameCref fullref {' '.join(TAKE_LISTS)}",
    Macro("reference", 2): "crefrange Crefrange cpagerefrange vrefrange",
    Macro("footnote", 1): "footnote footnotetext endnote sidenote",
    Macro("caption", 1): "caption subcaption abstract frametitle",
    Macro("caption", 2): "captionof",
    Macro("heading", 1): " ".join(LEVELS),
    Macro("item"): "item",
    Macro("line_break"): "\\ newline",
    Macro("paragraph_break"): "par smallskip medskip bigskip newpage clearpage cleardoublepage",
    Macro("alternative"): "else",
    Macro("block"): "maketitle tableofcontents listoffigures listoftables printbibliography "
    "printindex hrule",
    Macro("block", 1): "bibliography lstinputlisting verbatiminput VerbatimInput centerline",
    Macro("block", 2): "inputminted epigraph",
}  # fmt: skip
_BY_NAME = {name: macro for macro, names in _NAMES.items() for name in names.split()}
_CITATION = regex(r"(?i)[a-z]{0,6}cite[a-z]{0,8}")
_CITES, _UNKNOWN = Macro("citation", 1), Macro("unknown")
NAMES_ITS_SOURCE = regex(r"(?i)(?:text|new|online|full)cites?|cite(?:t|al[tp]|author|title)")
"""A citation that always stands as a noun."""
SHORTHANDS = {
    "be": "ee", "beq": "eeq", "bea": "eea", "beqa": "eeqa", "beqn": "eeqn", "ba": "ea",
    "[": "]", "(": ")",
}  # fmt: skip
"""What opens math, and what closes it. Many writers define the same short names."""


def macro_of(name: str) -> Macro:
    return _BY_NAME.get(name) or (_CITES if _CITATION.fullmatch(name) else _UNKNOWN)
