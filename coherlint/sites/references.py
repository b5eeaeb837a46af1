"""The links of a page that lead to a place in its own project."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple
from urllib.parse import unquote

from coherlint.document import Code, Document, Link, Span
from coherlint.document.anchors import source_and_code
from coherlint.document.sections import CachedSection, cached_sections
from coherlint.document.spans import Spans
from coherlint.document.structure import LinkKind
from coherlint.regex import regex

FORMATS = frozenset({"Markdown", "MDX", "Jupyter notebooks", "reStructuredText", "AsciiDoc"})
"""Those whose links and anchors are known here."""
_LONGEST = 1000
_EXTERNAL = regex(r"[a-zA-Z][\w+.-]*+:|//|[\\@~!%(\[]|[^/#@]++@")
_FILLED_IN = regex(
    r"\{(?!\d++\})|[<>$|\\\x00-\x1f\ud800-\udfff\ue000-\ue004]|%[A-Z_]{3,40}%|\.\.\.|…|@\w+@"
)
_ROLE = regex(r"\{(?:(?P<label>ref|numref)|doc)\}(?=`)")
_ROLE_TARGET = regex(r"`(?:[^`<>]*+<([^`<>]++)>|(?!!)([^`<>]++))`")
_CROSSREF = regex(r"@(?<![\w/\\]@)((?i:sec|fig|tbl|eq|lst)-[\w-]*\w)")


class Reference(NamedTuple):
    kind: LinkKind
    path: str
    """Empty if no file is named."""
    fragment: str


def references(document: Document) -> Iterator[tuple[Reference, Link, int]]:
    """Each with its link, and the offset from which that link's own count."""
    for own in cached_sections(document) if document.format in FORMATS else ():
        for reference, link in own.memo.get(_in_section, _in_section, document, own):
            yield reference, link, own.start


def _in_section(document: Document, own: CachedSection) -> list[tuple[Reference, Link]]:
    at = own.start
    links = [x._replace(start=x.start - at, end=x.end - at) for x in own.parts.get("links", ())]
    if document.has_bracket_links:
        links += _roles_and_crossrefs(*source_and_code(document, own))
    return [(reference, link) for link in links if (reference := _reference(link))]


def _reference(link: Link) -> Reference | None:
    target, kind = link.target.strip(), link.kind
    if len(target) > _LONGEST:
        return None
    if kind == "name":
        return Reference(kind, "", target[1:])
    if _FILLED_IN.search(target.partition("#")[0] or target):
        return None
    if kind in ("label", "crossref"):
        return Reference(kind, "", target)
    if kind != "xref" and _EXTERNAL.match(target):
        return None
    path, _, fragment = (target, "", "") if kind == "page" else target.partition("#")
    path = unquote(path.partition("?")[0]) if kind == "address" else path
    return Reference(kind, path, fragment) if path or fragment else None


def _roles_and_crossrefs(text: str, code: Sequence[Code]) -> Iterator[Link]:
    """MyST and Quarto write these. To a Markdown parser they are no links."""
    if "}`" in text:
        inline = {start: end for start, end, is_block in code if not is_block}
        for role in _ROLE.finditer(text):
            if found := _ROLE_TARGET.fullmatch(text, role.end(), inline.get(role.end(), 0)):
                target = " ".join((found[1] or found[2]).split())
                yield Link(target, role.start(), found.end(), "label" if role["label"] else "page")
    spans = Spans(Span(start, end) for start, end, _ in code)
    for found in _CROSSREF.finditer(text):
        if not spans.overlapping(*found.span()):
            yield Link(found[1], *found.span(), "crossref")
