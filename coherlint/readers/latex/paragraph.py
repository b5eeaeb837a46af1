"""The paragraph that is being read, and what its last words say about the next piece."""

from coherlint.document import Span
from coherlint.document.prose import Prose
from coherlint.document.structure import Style
from coherlint.english.before_citations import BEFORE_A_CITED_WORK
from coherlint.regex import regex

_PLACEHOLDER = "\ufffc"
_STOP = regex(r"""(?<!\be\.g)(?<!\bi\.e)(?<!\bcf)(?<!\bvs)(?<!\bal)[.!?]["'”’)\]]*$""")
_LAST_WORD = regex(r"[\w.]*$")
_ABBREVIATION = regex(r"\b(?:[A-Z][a-z]{0,5}|eqn?s?|figs?|sect?|ch|chap|refs?|pp?)\. ?\(?$")
_SPACES = str.maketrans("\n\t", "  ")
_TAIL = 30


class Paragraph:
    def __init__(self) -> None:
        self.prose = Prose(keeps_links_whole=True)
        self.styled = True
        """Whether all of its letters are in links or emphasised."""
        self.is_prose = True
        """False once it has a mark that TeX allows only in math, tables and definitions."""
        self.tail = ""
        """The end of what it shows, without a final space."""
        self.open_marks = 0
        """How many brackets and quotations are still to be closed."""
        self._space: Span | None = None
        """It is added when more follows, since a citation may take it away."""

    @property
    def is_between_sentences(self) -> bool:
        return not self.tail or bool(_STOP.search(self.tail))

    @property
    def needs_a_noun(self) -> bool:
        """Whether a citation here is a part of the sentence, as in "proved in [3]"."""
        last = _LAST_WORD.search(self.tail)
        return self.tail.endswith(tuple("([,;:—–")) or bool(
            last and last[0].lower() in BEFORE_A_CITED_WORK
        )

    def add_text(self, text: str, start: int, style: Style) -> None:
        """Add what stands in the source letter for letter."""
        if shown := text.rstrip():
            self._show(shown := shown.translate(_SPACES), style)
            self.prose.add_text(shown, start, start + len(shown), style)
        if len(shown) < len(text):
            self.add_space(start + len(shown), start + len(text))

    def add_symbol(self, shown: str, start: int, end: int, style: Style) -> None:
        if shown:
            self._show(shown, style)
            self.prose.add_symbol(shown, start, end, style)

    def add_placeholder(self, shown: str, start: int, end: int, style: Style) -> None:
        self._show(_PLACEHOLDER, style)
        self.prose.add_code(shown if shown.strip(" \n`") else "…", start, end, style)

    def add_space(self, start: int, end: int) -> None:
        self._space = Span(start, end) if self.tail else None

    def tie(self) -> None:
        """The last full stop ends no sentence."""
        if self.tail.endswith("."):
            self.prose.keep_together(len(self.prose) - 1)

    def expect_number(self) -> None:
        """The stop of "Fig." ends no sentence before a reference."""
        if found := _ABBREVIATION.search(self.tail):
            self.prose.keep_together(len(self.prose) - len(found[0]))

    def attach(self, end: int) -> None:
        """Leave out a mark that belongs to the word before it, and the space between them."""
        self._space = None
        self.prose.close_markup(end)

    def _show(self, shown: str, style: Style) -> None:
        if self._space:
            self.prose.add_symbol(" ", *self._space)
            shown, self._space = f" {shown}", None
        opened = shown.count("(") + shown.count("“") - shown.count(")") - shown.count("”")
        self.open_marks = max(0, self.open_marks + opened)
        self.tail = (self.tail + shown)[-_TAIL:]
        self.styled = self.styled and bool(style or not any(map(str.isalpha, shown)))
