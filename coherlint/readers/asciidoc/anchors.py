"""Find what a cross-reference can point at, besides the titles."""

import re
from collections.abc import Iterator, Sequence

from coherlint.document import Code, Document, Span
from coherlint.document.anchors import gathered_anchors
from coherlint.document.spans import Spans
from coherlint.document.structure import Anchors
from coherlint.regex import regex

_ANCHORS = (
    regex(r"\[(?:\[\[?([\w:.{}-]++)(?:, ?([^\]\n]{1,200}+))?\]\]|[\w.%-]{0,40}+#([\w:{}-]++))"),
    regex(r"anchor:([\w:.{}-]++)\["),
    regex(r"""=(?:(?<=id=)|(?<=reftext=))(?:["']([^"'\n]{1,200}+)|([^\],\n]{1,200}+))"""),
)
_LINE = regex(
    r"\n(?:\.(?P<names>[^\s.].*)|:idprefix: *+(?P<id_prefixes>.+)"
    r"|:page-aliases:(?P<aliases>(?:.*\\\n)*+.*)"
    r"|(?:ifn?def::[^\s\[]*+\[)?(?P<macro>\w[\w-]*+)::(?P<target>(?!\s)[^\[\n]*+)\[)"
)
_ADD_NO_TEXT = frozenset(
    "image video audio toc ifdef ifndef ifeval endif include-code plantuml mermaid ditaa".split()
)


def find_anchors(document: Document) -> Anchors:
    """A page without a document title is part of a larger one, whose anchors it shares."""
    anchors, is_part = gathered_anchors(document, _scan), not document.body_start
    return anchors._replace(is_part=is_part, may_have_more=is_part or anchors.may_have_more)


def _scan(text: str, code: Sequence[Code]) -> Iterator[tuple[str, str]]:
    for pattern in _ANCHORS:
        yield from (("names", x) for found in pattern.finditer(text) for x in found.groups() if x)
    # A macro on its own is noted as code too, which starts where it does.
    listings = Spans(Span(start + 1, end) for start, end, is_block in code if is_block)
    for found in _LINE.finditer(f"\n{text}"):
        if found["aliases"]:
            yield from (("aliases", name) for name in re.findall(r"[^\s,\\]+", found["aliases"]))
        elif not found["macro"]:
            yield from ((field, value) for field, value in found.groupdict().items() if value)
        elif found["macro"] in _ADD_NO_TEXT or listings.overlapping(
            found.start(), found.start() + 1
        ):
            continue
        elif found["macro"] == "include":
            yield "includes", found["target"]
        else:
            yield "generators", found[0].strip()
