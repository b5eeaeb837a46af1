"""One pass that finds comments and verbatim text, and pairs whatever opens with what closes it.

A mark that has no partner opens nothing, so a slip never hides the rest of the file.
"""

import re
from bisect import bisect_left
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from coherlint.document import Comment, Span
from coherlint.readers.latex.environments import Holds, holds_as_defined, holds_of, looks_like_prose
from coherlint.readers.latex.macros import SHORTHANDS
from coherlint.regex import regex

ENVIRONMENT = r" ?\{(?P<environment>[^{}\\\n%]{1,60}+)\}"
_TOKEN = regex(
    rf"\\(?:(?P<edge>begin|end){ENVIRONMENT}|(?P<macro>[a-zA-Z]++|.))"
    r"|[{}\[\]%$|]|\n[ \t]*+(?=\n)",
    re.S,
)
_END = regex(rf"\\end{ENVIRONMENT}")
_COMMENT = regex(r"%++(.*)(?:\n[ \t]*+(?!\n))?")
_DELIMITED = r"(?P<mark>[^\s{a-zA-Z])(?P<code>.{0,300}?)(?P=mark)"
_BRACED = r"\{(?P<braced>(?:[^{}\n]|\{[^{}\n]{0,100}+\}){0,500}+)\}"
_OPTIONS = r"(?:\[[^\[\]\n]{0,200}+\])?+"
_INLINE_VERBATIM = {
    name: regex(pattern)
    for names, pattern in {
        "verb": r"\*?+(?P<mark>\S)(?P<code>.{0,300}?)(?P=mark)",
        "Verb lstinline url nolinkurl path": rf"{_OPTIONS}(?:{_BRACED}|{_DELIMITED})",
        "mintinline mint": rf"{_OPTIONS}\{{[^{{}}\n]{{1,40}}\}}(?:{_BRACED}|{_DELIMITED})",
    }.items()
    for name in names.split()
}
_BARS = regex(r"\|(?P<code>[^\s|][^|\n]{0,100}+)(?<! )\|")
_ADDRESS = regex(r"\{[^{}\n]{0,2000}+\}")
_NEW_ENVIRONMENT = regex(rf"\*?{ENVIRONMENT}(?P<opening>(?:.|\n(?!\n|\\(?:re)?new)){{0,300}})")
_MAKE_VERBATIM = frozenset(["lstnewenvironment", "DefineVerbatimEnvironment"])
_CONDITION = regex(r"\\(?:(if(?!f\b|thenelse)[a-zA-Z]*+(?!\{))|(fi|else)\b|.)|%.*")
_OPENS_MATH = {closer: opener for opener, closer in SHORTHANDS.items()}
_PART = regex(r"\\(?:item|caption|chapter|section|maketitle)\b")


class Call(NamedTuple):
    """A macro's name, without its backslash, and where it stands with it."""

    name: str
    start: int
    end: int


@dataclass(slots=True)
class _Group:
    start: int
    pending: dict[str, int] = field(default_factory=dict)
    """Where math has opened in it."""
    brackets: list[int] = field(default_factory=list)
    """The next `]` closes them all, as it does in TeX."""


class Scan:
    def __init__(self, text: str) -> None:
        self.written = text
        self.comments: list[Comment] = []
        self.calls: list[Call] = []
        """Outside comments and verbatim text. `begin` is among them, up to its closing brace."""
        self.closers: dict[int, Span] = {}
        """By where their openers start."""
        self.inline_verbatim: dict[int, tuple[str, int]] = {}
        """The text and the end of each, by its start."""
        self.verbatim: dict[int, Span] = {}
        """The body of each such environment, by its start."""
        self.body: Span | None = None
        """What the `document` environment holds."""
        self._defined: dict[str, Holds | None] = {}
        self._groups, self._begun = [_Group(-1)], defaultdict[str, list[int]](list)
        self._ignored: list[Span] = []
        at = self._math_end = 0
        while token := _TOKEN.search(text, at):
            at = self._take(token) or token.end()
        pieces: list[str] = []
        at = 0
        for start, end in self._ignored:
            pieces += text[at:start], "\0" * (end - start)
            at = end
        self.text = "".join(pieces) + text[at:]
        """With NUL for each character that TeX ignores."""

    def holds(self, environment: str) -> Holds | None:
        return self._defined.get(environment) or holds_of(environment)

    def _take(self, token: re.Match[str]) -> int | None:
        """Returns where to go on, if that is not the token's end."""
        mark, (start, end) = token[0], token.span()
        if token["macro"]:
            return self._macro(token["macro"], start, end)
        if token["edge"]:
            return self._edge(token["edge"], token["environment"], start, end)
        pending, brackets = self._groups[-1].pending, self._groups[-1].brackets
        if mark == "{":
            self._groups.append(_Group(start))
        elif mark == "}" and len(self._groups) > 1:
            self.closers[self._groups.pop().start] = Span(start, end)
        elif mark == "[" and "$" not in pending:
            brackets.append(start)
        elif mark == "]" and "$" not in pending:
            self.closers |= dict.fromkeys(brackets, Span(start, end))
            brackets.clear()
        elif mark == "$":
            return self._dollar(start)
        elif mark == "%" and (comment := _COMMENT.match(self.written, start)):
            self.comments.append(Comment(comment[1], start, comment.end(1)))
            return self._ignore(start, comment.end())
        elif mark == "|" and not pending and self._may_open_code(start):
            return self._note_verbatim(start, _BARS.match(self.written, start))
        elif mark[0] == "\n":
            pending.clear()
            brackets.clear()
        return None

    def _may_open_code(self, bar: int) -> bool:
        """Bars are the usual short form of `verb`, but math has them too."""
        return bar >= self._math_end and self.written[bar - 1 : bar] in " \n(~"

    def _dollar(self, start: int) -> int:
        pending = self._groups[-1].pending
        is_double = self.written.startswith("$$", start) and "$" not in pending
        mark = "$$" if is_double else "$"
        if not self._close(mark, start, start + len(mark)):
            pending[mark] = start
        return start + len(mark)

    def _close(self, opener: str, start: int, end: int) -> bool:
        if (opened := self._groups[-1].pending.pop(opener, None)) is not None:
            self.closers[opened] = Span(start, end)
        return opened is not None

    def _macro(self, name: str, start: int, end: int) -> int | None:
        text = self.written
        if name in _INLINE_VERBATIM:
            return self._note_verbatim(start, _INLINE_VERBATIM[name].match(text, end))
        self.calls.append(Call(name, start, end))
        if name in SHORTHANDS:
            self._groups[-1].pending[name] = start
        elif name in _OPENS_MATH:
            self._close(_OPENS_MATH[name], start, end)
        elif name == "href" and (address := _ADDRESS.match(text, end)):
            self.closers[end] = Span(address.end() - 1, address.end())
            return address.end()
        elif name.lower().endswith("environment") and (new := _NEW_ENVIRONMENT.match(text, end)):
            holds = Holds.VERBATIM if name in _MAKE_VERBATIM else holds_as_defined(new["opening"])
            self._defined[new["environment"]] = holds
        elif name in ("iffalse", "endinput") and text[start - 1 : start] in "\n":
            return self._ignore(start, self._condition_end(end) if name == "iffalse" else len(text))
        return None

    def _edge(self, edge: str, name: str, start: int, end: int) -> int | None:
        if edge == "end":
            if self._begun[name]:
                self.closers[self._begun[name].pop()] = Span(start, end)
            if name == "document" and self.body and len(self._groups) == 1:
                self.body = Span(self.body.start, start)
                return len(self.written)
            return None
        holds, ends = self.holds(name), self._ends[name]
        closer = ends[at] if (at := bisect_left(ends, (end,))) < len(ends) else None
        if closer and holds is Holds.MATH:
            self._math_end = max(self._math_end, closer.end)
        elif closer and holds in (None, Holds.VERBATIM, Holds.COMMENT):
            if holds is Holds.COMMENT:
                return self._ignore(start, closer.end)
            if holds or not self._may_be_read(end, closer.start):
                self.closers[start], self.verbatim[start] = closer, Span(end, closer.start)
                return closer.end
        if name == "document" and not self.body:
            self.body, self._groups = Span(end, len(self.written)), [_Group(-1)]
        self.calls.append(Call("begin", start, end))
        self._begun[name].append(start)
        return None

    def _may_be_read(self, start: int, end: int) -> bool:
        text = self.written
        return bool(_PART.search(text, start, min(end, start + 1000))) or looks_like_prose(
            text, start, end
        )

    def _note_verbatim(self, start: int, found: re.Match[str] | None) -> int | None:
        if found:
            code = found["code"] or found.groupdict().get("braced") or ""
            self.inline_verbatim[start] = code, found.end()
        return found and found.end()

    def _ignore(self, start: int, end: int) -> int:
        self._ignored.append(Span(start, end))
        return end

    def _condition_end(self, at: int) -> int:
        depth = 1
        for found in _CONDITION.finditer(self.written, at):
            depth += bool(found[1]) - (found[2] == "fi" or (found[2] == "else" and depth == 1))
            if not depth:
                return found.end()
        return len(self.written)

    @cached_property
    def _ends(self) -> dict[str, list[Span]]:
        ends = defaultdict(list)
        for found in _END.finditer(self.written):
            ends[found["environment"]].append(Span(*found.span()))
        return ends
