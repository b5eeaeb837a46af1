"""Find the places that a link can point at, besides Markdown's own headings."""

import re

from coherlint.document import Document
from coherlint.document.structure import Anchors

_ANCHOR = re.compile(
    r"""\b(?:id|name|anchor|ID|NAME)\s?=\s?\{?["']?([^\s"'>}]++)"""
    r"|\{:? ?(?:\.[\w-]++ )*+#([^\s}]++)|\{/\* ?#?([\w-]++) ?\*/\}"
    r"|^\(([\w:.-]++)\)=|^:(?:name|label): (\S++)|^#\| label: (\S++)"
    r'|\{[{%][<%]? ?anchor "?([\w-]++)|^=== "(.*)"'
    r"|<(?:h[1-6]|summary|dt)\b[^<>]*+>((?:[^<]|<[^<>]*+>){1,200}?)</(?:h\d|summary|dt)>",
    re.M,
)
_GENERATED = re.compile(
    r"\{%-? ?(?:include|render|for |import|extends|partial|call)|\{\{ ?#include"
    r"|^[ \t]*+\{\{|\{![^!\n]{1,200}!\}|--8<--"
    r"|^::: ?[\w]+\.[\w.]+|^::: \w+\n +\w+:|<!-- ?@?(?i:include|partial)|\[!INCLUDE"
    r"|^import .* from ['\"]|^[ \t]*<[A-Z]\w+[^<>]*/>"
    r"|^[`:]{3,} ?(?:\{(?:include|auto|eval-rst|glossary)|@(?:auto)?docs)|^#include|^!\[\[",
    re.M,
)


def find_anchors(document: Document) -> Anchors:
    text = document.source.text
    names = [
        re.sub(r"<[^<>]*+>", "", found[found.lastindex or 0]) for found in _ANCHOR.finditer(text)
    ]
    found_in_prose = (
        not document.is_code(found.end() - 1) or found[0][0] in "`:"
        for found in _GENERATED.finditer(text)
    )
    return Anchors(names, any(found_in_prose))
