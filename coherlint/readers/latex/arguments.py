"""Find the arguments of a macro."""

from typing import NamedTuple

from coherlint.document import Span
from coherlint.readers.latex.macros import INPUTS
from coherlint.readers.latex.scanning import Call, Scan
from coherlint.regex import regex

_VARIANT = regex(r"\*?(?:<[-+\d,.]{1,20}>)?")
"""A star, and the slides on which Beamer shows something."""
_GAP = regex(r"[ \t\0]*+(?:\n[ \t\0]*+)?")
_ONE_TOKEN = regex(r"\\(?:[a-zA-Z@]++|.)|[^\s{}]")
_BARE_NAME = regex(r" ++([^\s{}\0]{1,200}+)")
_MOST_ARGUMENTS = 12
_PARAMETERS = regex(r"[^{}\n]{0,100}+")


class Arguments(NamedTuple):
    """Each span is without its brackets."""

    required: list[Span]
    optional: list[Span]
    end: int


def arguments_at(scan: Scan, at: int, count: int | None = None) -> Arguments:
    """Those after a macro's name. With no count, all that follow with no space between."""
    text, found = scan.text, Arguments([], [], at)
    at = end = variant.end() if (variant := _VARIANT.match(text, at)) else at
    for _ in range(_MOST_ARGUMENTS):
        if len(found.required) == count and (count or found.optional):
            break
        if count and (gap := _GAP.match(text, at)):
            at = gap.end()
        mark = text[at : at + 1]
        if mark in ("{", "[") and (closer := scan.closers.get(at)) and (mark, count) != ("{", 0):
            (found.required if mark == "{" else found.optional).append(Span(at + 1, closer.start))
            at = end = closer.end
        elif count and (token := _ONE_TOKEN.match(text, at)):
            found.required.append(Span(*token.span()))
            at = end = token.end()
        else:
            break
    return found._replace(end=end)


def definition_at(scan: Scan, call: Call, count: int) -> Arguments:
    """The arguments of a macro that defines another. The first is the name."""
    if not call.name.endswith("def") and call.name != "let":
        return arguments_at(scan, call.end, count)
    name = arguments_at(scan, call.end, 1)
    if call.name == "let":
        at = name.end + scan.text.startswith("=", name.end)
    else:
        at = found.end() if (found := _PARAMETERS.match(scan.text, name.end)) else name.end
    body = arguments_at(scan, at, 1)
    return body._replace(required=name.required + body.required)


def input_name(scan: Scan, call: Call) -> tuple[str, int]:
    """The file that a macro such as `input` reads, and where its name ends."""
    if bare := _BARE_NAME.match(scan.text, call.end):
        return bare[1], bare.end()
    arguments = arguments_at(scan, call.end, INPUTS[call.name])
    parts = (scan.text[start : min(end, start + 200)] for start, end in arguments.required)
    return "/".join(" ".join(part.split()).strip('"') for part in parts), arguments.end
