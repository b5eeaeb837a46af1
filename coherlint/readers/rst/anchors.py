"""Find what a reference can point at, besides the titles."""

import re
from collections.abc import Iterator, Sequence

from coherlint.document import Code, Document
from coherlint.document.anchors import gathered_anchors
from coherlint.document.structure import Anchors
from coherlint.readers.rst.directives import adds_text, makes_ids
from coherlint.regex import regex

_EXPLICIT = regex(
    r"\.\. ++(?=_`(?P<quoted>[^`]{1,300}+)`|_(?P<label>(?:[^:\\]|\\.|:(?=\S)){1,300}+):"
    r"|\[(?P<footnote>#?[\w.-]*+)\]|(?P<directive>\w(?:[\w.+-]|:(?!:))*+) ?::(?P<argument>.*))"
)
_INLINE_TARGET = regex(r"_`(?<![\w`]_`)(?=([^`]{1,300}+)`)")
_EMBEDDED_END = regex(r">`_(?!_)")
_NAME_OPTION = regex(r":(?:name|label): (.*)")
_TEMPLATE = regex(r"^[ \t]*+\{[%{]", re.M)
_LONGEST_LINK = 2000


def find_anchors(document: Document) -> Anchors:
    anchors = gathered_anchors(document, scan)
    # A footnote that is numbered automatically can be called by its number too.
    automatic = sum(name.startswith("#") for name in anchors.names)
    count = automatic and automatic + sum(map(str.isdigit, anchors.names))
    return anchors._replace(names=[*anchors.names, *map(str, range(1, count + 1))])


def scan(text: str, code: Sequence[Code] = ()) -> Iterator[tuple[str, str]]:
    """Code is searched too, since a directive that is taken for code may hold targets."""
    for found in _EXPLICIT.finditer(text):
        if found["directive"]:
            yield from _directive(found["directive"], found["argument"].strip())
        elif found["footnote"] is not None:
            yield "names", found["footnote"]
        else:
            yield "labels", " ".join((found["quoted"] or found["label"]).split())
    yield from (("names", name) for name in _INLINE_TARGET.findall(text))
    yield from (("labels", name) for name in _NAME_OPTION.findall(text))
    for end in _EMBEDDED_END.finditer(text):
        link = text[max(0, end.start() - _LONGEST_LINK) : end.start()].rpartition("`")[2]
        title, _, target = link.rpartition("<")
        yield "names", title.strip() or target
    if "{" in text and _TEMPLATE.search(text):
        yield "generators", "template"


def _directive(name: str, argument: str) -> Iterator[tuple[str, str]]:
    if name == "contents":
        yield "names", argument or "Contents"
    elif name == "include" and not argument.startswith("<"):
        yield "includes", argument
    elif adds_text(name):
        yield "generators", f"{name} {argument}"
    elif makes_ids(name):
        yield "objects", name
