"""Find what a cross-reference can point at, besides the titles."""

import re

from coherlint.document import Document
from coherlint.document.structure import Anchors

_ANCHOR = re.compile(
    r"\[\[\[?([\w:.-]++)(?:, ?([^\]\n]{1,200}+))?\]\]|\[[\w.%-]{0,40}+#([\w:-]++)"
    r"""|\banchor:([\w:.-]++)\[|\b(?:id|reftext)=(?:["']([^"'\n]{1,200}+)|([\w:.-]++))|^\.(\w.*)""",
    re.M,
)
_GENERATED = re.compile(r"^include::|^\[(?:\[|#|id=)[^\]\n]{0,200}\{", re.M)


def find_anchors(document: Document) -> Anchors:
    """A page without a document title is part of a larger one, whose anchors it shares."""
    text = document.source.text
    names = [name for found in _ANCHOR.finditer(text) for name in found.groups() if name]
    return Anchors(names, not document.body_start or bool(_GENERATED.search(text)))
