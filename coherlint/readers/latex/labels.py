"""The labels that a file defines and refers to, and the files that it reads in."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from coherlint.document import Document, Span
from coherlint.readers.latex.arguments import arguments_at, definition_at, input_name
from coherlint.readers.latex.macros import INPUTS, TAKE_LISTS, macro_of
from coherlint.readers.latex.scanning import Call, Scan
from coherlint.regex import regex

_LABELS = frozenset(["label", "newlabel", "zlabel", "linelabel"])
_PACKAGES = {"usepackage": ".sty", "RequirePackage": ".sty"}
_PACKAGES |= {"documentclass": ".cls", "documentstyle": ".cls", "LoadClass": ".cls"}
_OPTION = regex(r"label ?= ?\{?([^{},\]\n]{1,200}+)")
_IN_VERBATIM = regex(r"\\(\w++)\{([^{}\n]{1,200}+)\}|\A(?:\[.{0,200}\])?((?:\{.{0,200}\})+)")
_BUILT = regex(r"[\\#]")
_LONGEST_NAME = 200


class Reference(NamedTuple):
    label: str
    macro: str
    start: int
    end: int


class CrossReferences(NamedTuple):
    references: list[Reference]
    labels: list[str]
    prefixes: list[str]
    """How the labels start that a macro builds, or that come from another document."""
    arguments: list[str]
    """What unknown macros and environments are given. They may make a label of it."""
    inputs: list[str]
    """The files of its body, as they are written."""
    packages: list[str]
    """The files of its preamble, which need not be in the project."""
    redefined: list[str]
    """Macros for references to which it gives another meaning."""
    is_main: bool
    """Whether it begins a document, and is not meant as a part of another."""


def cross_references(document: Document) -> CrossReferences:
    """Empty for a page of another format."""
    return document.derived.get(cross_references, _nothing)


def read_cross_references(text: str) -> CrossReferences:
    return find_cross_references(Scan(text))


def _nothing() -> CrossReferences:
    return CrossReferences([], [], [], [], [], [], [], False)


def find_cross_references(scan: Scan) -> CrossReferences:
    found, defined_to, is_part = _nothing(), 0, False
    for call in scan.calls:
        kind, count = macro_of(call.name)
        in_preamble = bool(scan.body and call.start < scan.body.start)
        if kind == "definition":
            arguments = definition_at(scan, call, count)
            defined_to = max(defined_to, arguments.end)
            names = (_text(scan, span).lstrip("\\") for span in arguments.required[:1])
            found.redefined.extend(n for n in names if n == "label" or n.endswith("ref"))
        elif kind == "reference" or call.name == "hyperref":
            if call.start >= defined_to and not in_preamble:
                found.references.extend(_references(scan, call, count))
        elif call.name in _LABELS:
            for span in arguments_at(scan, call.end, 1).required:
                _add_label(found, _text(scan, span))
        elif call.name in INPUTS:
            is_package = in_preamble and call.start >= defined_to
            (found.packages if is_package else found.inputs).append(input_name(scan, call)[0])
        elif call.name in _PACKAGES:
            for span in arguments_at(scan, call.end, 1).required:
                listed = [name.strip() for name in _text(scan, span).split(",")]
                found.packages.extend(name + _PACKAGES[call.name] for name in listed)
                is_part |= _PACKAGES[call.name] == ".cls" and listed[0] in (
                    "subfiles",
                    "standalone",
                )
        elif call.name.endswith(("externaldocument", "externalcitedocument")):
            options = arguments_at(scan, call.end, 1).optional
            found.prefixes.append(_text(scan, options[0]) if options else "")
        elif kind == "unknown" and not call.name.endswith("ref"):
            found.arguments.extend(_arguments(scan, call))
    found.labels.extend(name.strip() for name in _OPTION.findall(scan.text))
    for body in scan.verbatim.values():
        _add_escaped(found, scan.text[slice(*body)])
    found.arguments[:] = sorted({x for x in found.arguments if len(x) < 80 and "\\" not in x})
    return found._replace(is_main=bool(scan.body) and not is_part)


def _references(scan: Scan, call: Call, count: int) -> Iterator[Reference]:
    arguments = arguments_at(scan, call.end, count)
    for span in arguments.optional[:1] if call.name == "hyperref" else arguments.required:
        written = _text(scan, span)
        if scan.text[span.start - 1] in "{[" and not _BUILT.search(written):
            labels = written.split(",") if call.name in TAKE_LISTS else [written]
            for label in filter(None, map(str.strip, labels)):
                yield Reference(label, call.name, call.start, arguments.end)


def _arguments(scan: Scan, call: Call) -> Iterator[str]:
    if scan.text.startswith(("{", "[", "*", " {"), call.end):
        given = arguments_at(scan, call.end + (scan.text[call.end] == " "))
        yield from (_text(scan, span) for span in given.required + given.optional)


def _add_label(found: CrossReferences, written: str) -> None:
    """A label that is only a macro's parameter is among the arguments of that macro."""
    if not (built := _BUILT.search(written)):
        found.labels.append(written)
    elif "\\" in written or written[: built.start()][-1:].isalnum():
        found.prefixes.append(written[: built.start()])


def _add_escaped(found: CrossReferences, body: str) -> None:
    """A listing may escape to LaTeX, and an unknown environment may only look like a listing."""
    for macro, argument, own in _IN_VERBATIM.findall(body):
        if macro in _LABELS:
            _add_label(found, argument.strip())
        elif macro in INPUTS:
            found.packages.append(argument)
        elif not macro.endswith("ref"):
            found.arguments.extend(re.findall(r"[^{}]+", argument or own))


def _text(scan: Scan, span: Span) -> str:
    written = scan.text[span.start : min(span.end, span.start + _LONGEST_NAME)]
    return " ".join(written.replace("\0", "").split()) + "\\" * (len(written) == _LONGEST_NAME)
