"""Unwrap what site generators add to Markdown: front matter, admonitions, tabs and directives.

Marker lines turn blank. An indented body loses its indentation, which moves to the end of the
line above, so that every other character keeps its offset.
"""

import re
from bisect import bisect_left
from dataclasses import dataclass

from coherlint.document import Comment
from coherlint.readers.markdown.masking import BREAK, COLON, FENCE, Masked, blank, prose_directive
from coherlint.regex import regex

_FRONT_MATTER = regex(
    r"""\A\s*+(?:---[ \t]*\n(?=\s*+(?:\#|---|["']?[\w.-][\w ."'-]*:))"""
    r"(?:.*\n)*?(?:---|\.\.\.)|\+\+\+[ \t]*\n(?:.*\n)*?\+\+\+"
    r'|\{\n[ \t]*+"[\w-]+":(?:.+\n)*?\})[ \t]*$',
    re.M,
)
_ADMONITION = regex(r"""(?:!!!|\?\?\?\+?) ?[\w"]|===[+!]* +["']""")
_COLON_FENCE = regex(r"(:{3,}|/{3,}(?= |$)) *(.*)")
_LEADING_COLON = regex(r"(\n[ \t>]*+):(?![ \t]|-+:? *(?:\||$))", re.M)
_BODY_ON_FENCE = regex(
    r"[ \t]*+[`:~]{3,}+\{(?i:attention|caution|danger|error|hint|important"
    r"|note|seealso|tip|warning)\}"
    r" ++(?=.*[.!?]\s*$)"
)
_OPTION = regex(r":[\w-]+:(?: |$)")
_NOT_PROSE = regex(
    r"\([\w:.-]+\)=$|%(?: |$)|\[\[?_?(?i:toc)_?\]\]?$|-+8<-+|\*\[[^\]]+\]:|@\w+\(|<<< \S|>>>$"
)
_MAY_BE_MARKER = regex(
    r"\n(?=(?:[^\S\n]|>)*+(?:(?:[-*+]|\d++[.)]) ++)?(?:[`~:/!?=(%@<]|\[\[?_?[Tt]|-+8|\*\[)"
    r"|[^\S\n]*+>>>)"
)
_MAY_BE_MODULE = regex(r"\n(?:im|ex)port ")
_HEADING = regex(r"\n#{1,6} ")
_MODULE_LINE = regex(
    r"""import (?:[{*'"]|\w+(?:,| from ['"]))|export (?:const|let|var|default|function|\{)"""
)


def front_matter_end(text: str) -> int:
    match = _FRONT_MATTER.match(text)
    return match.end() if match else 0


@dataclass
class _Body:
    marker_indent: int
    is_tab: bool
    shift: int | None
    """Columns to take off. None until the body's first line shows them."""


class _Unwrapper:
    def __init__(self, masked: Masked, source: str, mdx: bool) -> None:
        self.masked, self.source, self.mdx = masked, source, mdx
        self.bodies: list[_Body] = []
        self.shift = 0
        self.code_fence = ""
        self.prose_fences: list[str] = []
        self.hidden_until = ""
        self.in_options = self.in_markup = False
        self.open_brackets: int | None = None

    def run(self) -> None:
        text, source = self.masked.text, self.source
        found = (*_MAY_BE_MARKER.finditer(f"\n{text}"), *_MAY_BE_MODULE.finditer(f"\n{source}"))
        stops = sorted({*(line.start() for line in found), *self.masked.wrappers, len(text) + 1})
        parts, offset, after_empty = [], 0, True
        while offset <= len(text):
            if self._is_simple() and (stop := stops[bisect_left(stops, offset)]) > offset:
                parts.append(lines := "\n" + text[offset : stop - 1])
                if not self.code_fence:
                    self.masked.headings += (offset + h.start() for h in _HEADING.finditer(lines))
                after_empty = not source[offset + lines.rfind("\n") : stop - 1].strip()
                offset = stop
                continue
            end = text.find("\n", offset)
            line = text[offset : end if end >= 0 else None]
            original = source[offset : offset + len(line)]
            if original.strip():
                self._follow_indent(original, offset, after_empty)
            if self._is_marker(line.strip(), original, offset, after_empty):
                body = _BODY_ON_FENCE.match(line)
                line = BREAK * body.end() + line[body.end() :] if body else blank(line)
            moved = _margin(line, self.shift)
            parts.append(" " * moved + "\n" + line[moved:])
            offset += len(line) + 1
            after_empty = not original.strip()
        self.masked.text = _LEADING_COLON.sub(rf"\1{COLON}", "".join(parts))[1:]

    def _is_simple(self) -> bool:
        """Whether a line that is no marker leaves both itself and this state as they are."""
        is_open = self.bodies or self.hidden_until or self.open_brackets is not None
        return not (is_open or self.in_options or self.in_markup)

    def _follow_indent(self, line: str, offset: int, after_empty: bool) -> None:
        indent = _indent(line)
        while self.bodies and indent <= self.bodies[-1].marker_indent and not self.code_fence:
            body = self.bodies.pop()
            self.shift -= body.shift or 0
            if body.is_tab:
                self.masked.gaps.append((offset, "section"))
        if self.bodies and (body := self.bodies[-1]).shift is None:
            is_code = after_empty and not self.mdx
            body.shift = 0 if is_code else max(0, indent - body.marker_indent)
            self.shift += body.shift
        if offset in self.masked.wrappers:
            self.bodies.append(_Body(indent, False, None))

    def _is_marker(self, line: str, original: str, offset: int, after_empty: bool) -> bool:
        in_markup, self.in_markup = self.in_markup, False
        if self.hidden_until:
            if line == self.hidden_until:
                self.hidden_until = ""
            return True
        if self.code_fence:
            if line.lstrip("> ").startswith(self.code_fence) and not line.strip("`~> "):
                self.code_fence = ""
            return False
        if self._is_module_code(original, after_empty):
            return True
        self.in_options = self.in_options and bool(_OPTION.match(line))
        if self.in_options:
            return True
        if fence := FENCE.match(line):
            return self._is_directive_fence(fence[1], fence[2], offset)
        if colons := _COLON_FENCE.match(line):
            self._open_directive(colons[1], colons[2], offset)
            return True
        if _ADMONITION.match(line):
            is_tab = line.startswith("=")
            if is_tab:
                self.masked.gaps.append((offset, "section"))
            self.bodies.append(_Body(_indent(original), is_tab, 4))
            self.shift += 4
            return True
        self.in_markup = bool(
            (after_empty or in_markup or line.startswith("% coherlint-")) and _NOT_PROSE.match(line)
        )
        if self.in_markup and line.startswith("%") and _indent(original) < self.shift + 4:
            start = offset + original.index("%")
            self.masked.comments.append(Comment(line[1:], start, start + len(line)))
        elif self.in_markup and line.startswith(("<", "-", "@")):
            self.masked.gaps.append((offset, "code"))
        return self.in_markup

    def _is_module_code(self, line: str, after_empty: bool) -> bool:
        """MDX imports and exports run to an empty line outside all brackets."""
        if self.open_brackets is None:
            if not (after_empty and _MODULE_LINE.match(line)):
                return False
            self.open_brackets = 0
        self.open_brackets += sum(map(line.count, "({[")) - sum(map(line.count, ")}]"))
        if not line.strip() and (self.open_brackets <= 0 or not self.mdx):
            self.open_brackets = None
        return True

    def _is_directive_fence(self, fence: str, info: str, offset: int) -> bool:
        if not info.strip() and self.prose_fences and fence == self.prose_fences[-1]:
            self.prose_fences.pop()
            return True
        if info.startswith("{") and prose_directive(info):
            self.prose_fences.append(fence)
            self._open_directive(fence, info, offset)
            return True
        self.code_fence = fence
        return False

    def _open_directive(self, fence: str, info: str, offset: int) -> None:
        self.in_options = True
        if re.match(r"\{[\w-]+\}", info) and not prose_directive(info):
            self.hidden_until = fence
            self.masked.gaps.append((offset, "code"))
        elif info.lstrip("{").startswith("tab"):
            self.masked.gaps.append((offset, "section"))


def unwrap_containers(masked: Masked, source: str, mdx: bool) -> None:
    _Unwrapper(masked, source, mdx).run()


def _indent(line: str) -> int:
    return len(line[: len(line) - len(line.lstrip(" \t"))].expandtabs(4))


def _margin(line: str, columns: int) -> int:
    """How many leading characters of `line` make up at most this many columns."""
    count = 0
    while columns > 0 and line[count : count + 1] in (" ", "\t"):
        columns -= 4 if line[count] == "\t" else 1
        count += 1
    return count
