"""Read what stands within a sentence: text, math, references, citations and unknown macros."""

import re
from typing import Literal

from coherlint.document import Code, Document, Span
from coherlint.document.structure import Style
from coherlint.readers.builder import check_nesting
from coherlint.readers.latex.arguments import Arguments, arguments_at, definition_at
from coherlint.readers.latex.characters import LIGATURES, SPACES, character, unescaped
from coherlint.readers.latex.macros import LEVELS, NAMES_ITS_SOURCE, macro_of
from coherlint.readers.latex.paragraph import Paragraph
from coherlint.readers.latex.scanning import ENVIRONMENT, Call, Scan
from coherlint.regex import regex

Next = Literal["nothing", "capital", "more"]
"""What follows in the paragraph."""
_TOKEN = regex(
    rf"\\(?:(?P<edge>begin|end){ENVIRONMENT}|(?P<macro>[a-zA-Z]++(?:@[a-zA-Z@]*+)?|.))"
    r"|(?P<ligature>``?|''|---?)|(?P<gap>\n(?:[ \t]*+\n)++)|(?P<ignored>\0++|\})|[{$~|&^#]|_\{",
    re.S,
)
_DECLARATION = regex(
    r"\s*+(?:\\(?:small|footnotesize|[lL]arge)\b\s*+)?"
    r"\\(?:(?P<code>tt|ttfamily)|em|it|bf|sl|sf|itshape|bfseries|slshape|sffamily)(?![a-zA-Z])"
)
_QUANTITY = r"[-+]?[\d.]{1,12} ?(?:pt|em|ex|cm|mm|in|bp|fill?|\\[a-zA-Z]++)(?![a-zA-Z])"
_ASSIGNMENT = regex(
    rf"(?:(?<=skip)|(?<=kern)|(?<=indent)|(?<=sep)|(?<=size)|(?<=width)| ?=)"
    rf" ?(?:{_QUANTITY}(?: (?:plus|minus) ?{_QUANTITY}){{0,2}}|-?\d++)"
)
_UNSHOWN = regex(
    r"(?:[\s\0~}]|\\(?:label|index|[vh]space\*?)\{[^{}]{0,200}+\}|\\(?:noindent|fi)\b"
    rf"|\\[a-zA-Z]++{_ASSIGNMENT.pattern}){{0,200}}+"
)
_BLANK_LINE = regex(r"\n[ \t]*+\n")
_NEXT = regex(
    rf"(?P<block>\\(?:begin|end|item|par|caption|{'|'.join(LEVELS)})\b|\Z)"
    r"|(?:\\[a-zA-Z]++\s?|[{`(]){0,6}+(?P<first>.?)",
    re.S,
)
_LAST_MARK = regex(
    r"(?<!\\)(?<!\\right)(?<!\.)[.,;](?=(?:[\s\0}~&]|\\[\\,;! ]|\\(?:nonumber|notag|qedhere|q?quad)"
    r"|\\(?:label|tag|end)\{[^{}]*+\})*+\Z)"
)
_NEXT_CITATION = regex(r"[,;]?[\s~]{0,20}(?=\\[a-z]{0,6}cite)")


class InlineReader:
    """A method for a kind of macro takes the call and its arguments, and returns where to go on."""

    def __init__(self, document: Document, scan: Scan) -> None:
        self.document, self.scan, self.text = document, scan, scan.text
        self.paragraph = Paragraph()
        self.style: Style = ""
        self.stop = len(self.text)
        """The end of the group or environment that is being read."""
        self.depth = -1

    def read(self, span: Span, style: Style = "") -> None:
        outer, at = (self.stop, self.style), span.start
        self.stop, self.style = span.end, "link" if self.style == "link" else style or self.style
        self.depth += 1
        check_nesting(self.depth, "groups or environments")
        while token := _TOKEN.search(self.text, at, span.end):
            self.paragraph.add_text(self.text[at : token.start()], at, self.style)
            at = self._take(token)
        self.paragraph.add_text(self.text[at : span.end], at, self.style)
        self.depth -= 1
        self.stop, self.style = outer

    def end_paragraph(self, start: int, end: int) -> None:
        self.paragraph.add_space(start, end)

    def environment(self, name: str, opener: Span, closer: Span) -> None:
        self.placeholder(name, opener.start, closer.end)

    def display(self, start: int, inner: Span, end: int) -> None:
        self.math(start, inner, end)

    def math(self, start: int, inner: Span, end: int) -> None:
        """Its last mark belongs to the sentence."""
        mark = self.last_mark(inner)
        shown = self.text[inner.start : min(mark or inner.end, inner.start + 200)]
        self.document.code.append(Code(start, end, is_block=False))
        self.paragraph.add_placeholder(shown.replace("\0", ""), start, mark or end, self.style)
        if mark:
            self.paragraph.add_text(self.text[mark], mark, self.style)
            self.paragraph.prose.close_markup(end)

    def last_mark(self, inner: Span) -> int | None:
        found = _LAST_MARK.search(self.text, max(inner.start + 1, inner.end - 150), inner.end)
        return found and found.start()

    def placeholder(self, shown: str, start: int, end: int) -> int:
        self.document.code.append(Code(start, end, is_block=False))
        self.paragraph.add_placeholder(shown, start, end, self.style)
        return end

    def following(self, at: int) -> Next:
        gap = _UNSHOWN.match(self.text, at)
        found = gap and _NEXT.match(self.text, gap.end())
        assert gap and found
        if found["block"] is not None or _BLANK_LINE.search(gap[0]):
            return "nothing"
        return "capital" if found["first"].isupper() else "more"

    def closer(self, start: int) -> Span | None:
        closer = self.scan.closers.get(start)
        return closer if closer and closer.end <= self.stop else None

    def _take(self, token: re.Match[str]) -> int:
        mark, (start, end) = token[0], token.span()
        closer, verbatim = self.closer(start), self.scan.inline_verbatim.get(start)
        if verbatim and verbatim[1] <= self.stop:
            return self.placeholder(verbatim[0], start, verbatim[1])
        if token["edge"]:
            if closer:
                self.environment(token["environment"], Span(start, end), closer)
            else:
                self.end_paragraph(start, end)
        elif closer and mark == "{":
            self._group(start, closer)
        elif closer:
            inner = Span(end + (closer.end - closer.start == 2 and mark == "$"), closer.start)
            is_inline = self.text[start : inner.start] in ("$", "\\(")
            (self.math if is_inline else self.display)(start, inner, closer.end)
        elif token["macro"]:
            return self._macro(Call(token["macro"], start, end))
        elif token["ligature"]:
            self.paragraph.add_symbol(LIGATURES[mark], start, end, self.style)
        elif token["gap"]:
            self.end_paragraph(start, end)
        elif mark == "~":
            self._tie(start, end)
        elif mark in ("$", "|"):
            self.paragraph.add_text(mark, start, self.style)
        elif mark[0] in "&^#_":
            self.paragraph.is_prose = False
        return closer.end if closer else end

    def _tie(self, start: int, end: int) -> int:
        self.paragraph.tie()
        self.paragraph.add_space(start, end)
        return end

    def _group(self, start: int, closer: Span) -> None:
        inner = Span(start + 1, closer.start)
        declaration = _DECLARATION.match(self.text, *inner)
        if declaration and declaration["code"]:
            self.placeholder(self._shown(inner), start, closer.end)
        else:
            self._marked_up(start, inner, closer.end, "emphasis" if declaration else "")

    def _marked_up(self, start: int, inner: Span, end: int, style: Style) -> int:
        self.paragraph.prose.open_markup(start)
        self.read(inner, style)
        self.paragraph.prose.close_markup(end)
        return end

    def _macro(self, call: Call) -> int:
        if call.name in SPACES:
            return self._tie(call.start, call.end)
        if (found := character(call.name, self.text, call.end)) and found[1] <= self.stop:
            self.paragraph.add_symbol(found[0], call.start, found[1], self.style)
            return found[1]
        kind, count = macro_of(call.name)
        if kind == "definition":
            arguments = definition_at(self.scan, call, count)
        else:
            arguments = arguments_at(self.scan, call.end, None if kind == "unknown" else count)
        if arguments.end > self.stop or len(arguments.required) < count:
            kind, arguments = "unknown", Arguments([], [], call.end)
        end: int = getattr(self, f"_{kind}", self._unknown)(call, arguments)
        return end

    def _hidden(self, call: Call, arguments: Arguments) -> int:
        self.document.labels.append(Span(call.start, arguments.end))
        if call.name in ("hspace", "hfill"):
            self.paragraph.add_space(call.start, arguments.end)
        return arguments.end

    _definition = _hidden

    def _wrapper(self, call: Call, arguments: Arguments) -> int:
        return self._marked_up(call.start, arguments.required[-1], arguments.end, "")

    def _emphasis(self, call: Call, arguments: Arguments) -> int:
        return self._marked_up(call.start, arguments.required[-1], arguments.end, "emphasis")

    def _link(self, call: Call, arguments: Arguments) -> int:
        return self._marked_up(call.start, arguments.required[-1], arguments.end, "link")

    def _quoted(self, call: Call, arguments: Arguments) -> int:
        inner = arguments.required[-1]
        if inner.end == arguments.end:
            return self._unknown(call, arguments)
        self.paragraph.add_symbol("“", call.start, inner.start, self.style)
        self.read(inner)
        self.paragraph.add_symbol("”", inner.end, arguments.end, self.style)
        return arguments.end

    def _code(self, call: Call, arguments: Arguments) -> int:
        shown = " ".join(map(self._shown, arguments.required[:3])).strip()
        return self.placeholder(shown or call.name, call.start, arguments.end)

    def _reference(self, call: Call, arguments: Arguments) -> int:
        self.paragraph.expect_number()
        return self._code(call, arguments)

    def _citation(self, call: Call, arguments: Arguments) -> int:
        """It is a word where the sentence needs it. As an aside, it is left out."""
        paragraph, end = self.paragraph, arguments.end
        is_glued = not self.text[call.start - 1].isspace() and bool(paragraph.tail)
        is_subject = paragraph.is_between_sentences and (
            not paragraph.tail or (not is_glued and self.following(end) == "more")
        )
        if is_subject or paragraph.needs_a_noun or NAMES_ITS_SOURCE.fullmatch(call.name):
            if paragraph.needs_a_noun or paragraph.tail.endswith("al."):
                paragraph.tie()
            return self._code(call, arguments)
        paragraph.attach(end)
        self.document.labels.append(Span(call.start, end))
        return more.end() if (more := _NEXT_CITATION.match(self.text, end, self.stop)) else end

    def _footnote(self, call: Call, arguments: Arguments) -> int:
        return self._hidden(call, arguments)

    def _line_break(self, call: Call, arguments: Arguments) -> int:
        self.paragraph.add_space(call.start, arguments.end)
        return arguments.end

    def _unknown(self, call: Call, arguments: Arguments) -> int:
        """Within a sentence it is a word. Between sentences it is taken for a command."""
        if value := _ASSIGNMENT.match(self.text, call.end, self.stop):
            return self._hidden(call, arguments._replace(end=value.end()))
        is_outside = self.paragraph.is_between_sentences and bool(self.paragraph.tail)
        if is_outside and self.following(arguments.end) != "more":
            return self._hidden(call, arguments)
        return self._code(call, arguments)

    def _shown(self, span: Span) -> str:
        return unescaped(self.text[span.start : min(span.end, span.start + 200)])
