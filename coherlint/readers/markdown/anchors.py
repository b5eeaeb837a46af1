"""Find the places that a link can point at, besides Markdown's own headings."""

from collections.abc import Iterator, Sequence

from coherlint.document import Code, Document
from coherlint.document.anchors import gathered_anchors
from coherlint.document.structure import Anchors
from coherlint.readers.rst import anchors as rst
from coherlint.readers.rst.directives import adds_text, makes_ids
from coherlint.regex import regex

_PATH = r"""["']?(?P<includes>[^\s"'{}<>%!]++)"""
# Each pattern starts with a literal, which is quick to search for. A group is named for its field
# of `Anchors`, up to two underscores.
_PATTERNS = [
    regex(pattern)
    for pattern in (
        r"=(?:(?<=\b(?i:id)=)|(?<=\b(?i:id) =)|(?<=\b(?i:name)=)|(?<=\b(?i:name) =)|(?<=anchor=)) ?"
        r"""(?:\{?"(?P<names>[^"\n]{1,200}+)"|\{?'(?P<names__2>[^'\n]{1,200}+)'"""
        r"""|["'“]?(?P<names__3>[^\s"'>]{1,200}+))""",
        r"\{(?:[^{}#\n]{0,200}+(?<![\w&(])#(?P<labels>[^\s{}]++)|/\* ?(?P<names>[\w-]++) ?\*/\}"
        r'|[{%][<%]? ?anchor "?(?P<names__2>[\w-]++)|r[ ,]++(?P<names__3>[\w-]++)[,}]'
        r"|(?<=\\label\{)(?P<labels__2>[^{}\n]++)|(?P<is_part>ref|doc|term|numref)\}`)",
        r"\{(?:(?:%-? ?include(?:[_-]\w++)?|\{ ?#(?:rustdoc_)?include|\{< ?include"
        r"|! ?(?=[^!\n]{1,200}!\})"
        rf"|(?<=::include\{{)file=) *+{_PATH}"
        r"|(?P<generators>%-? ?(?:include|render|for |import|extends|partial|call|block)"
        r"|\{< ?embed))",
        r"<(?:(?:h[1-6]|summary|dt)\b[^<>]*+>(?P<names>(?:[^<]|<[^<>]*+>){1,200}?)</(?:h\d|summary|dt)>"
        rf"|!-- ?@include: *+{_PATH}|(?P<generators>!-- ?@?(?i:include|partial)))",
        rf"--8<--(?: ++(?!\[){_PATH}|(?P<generators>[ \t]*+\n))",
        r"\$\$ ?\((?P<labels>[^()\n]{1,200}+)\)",
        r"asis(?P<generators>(?<=[ \"']asis)\b)",
        r"\n[ \t>]*+(?:(?:[-*+] ++)?\((?P<labels>[^()\n]{1,200}+)\)=(?P<is_part>)"
        r"|:?(?:name|label): (?P<labels__2>.+)|(?:#|//|%%)\| label: (?P<chunk>\S++)"
        r"|(?:[-*+] ++)?\[(?P<definitions>[^\[\]]{1,200}+)\]:"
        r'|===[+!]? "(?P<tab>.*)"|(?:#{1,6}+(?=[^\s|])|(?<=    )#{1,6}+ )(?P<names>.+)'
        r"""|import [^\n]{1,200}? from ['"](?P<includes>[^'"\n]{1,200}\.mdx?)['"]"""
        r"|[`:~]{3,}+ ?\{(?P<directive>[\w:-]++)\}(?P<argument>.*)"
        r"|(?P<generators>\{\{|\[!INCLUDE|<[A-Z][\w.]*+(?:[^<>]|=>){0,2000}?/>|#include|!\[\["
        r"|`{3,}+ ?(?:@(?:auto)?docs|eval_rst)|@(?:include|import)\b|\\(?:include|input)\{)"
        r"|::: ?(?P<container>[\w.-]++)(?P<options>[ \t]*+\n[ \t]++:?\w+:)?)",
    )
]
_FENCE = regex(r"(?:`{3,}+|~{3,}+)(.*)")
_IS_RUN = regex(r"^ ?[{@]|\b(?:eval_rst|mdx-code-block|live|preview|demo|exec|raw)\b")
"""A fence that is not only shown."""
_ACTIVE = regex(r"[{}]|<(?=[A-Z])")
_COMMENTED_OUT = regex(r"<!--\s*+<a\b[^<>]*+>")
_CLOSED_CONTAINER = regex(r"\n[ \t>]*+:::++[ \t]*+(?:\n|$)")
_TAG = regex(r"<[^<>]*+>")
_LONGEST_TAG = 500
_LANGUAGES = frozenset("r python julia bash sh sql ojs dot code-cell".split())


def find_anchors(document: Document) -> Anchors:
    return gathered_anchors(document, _scan)


def _scan(text: str, code: Sequence[Code]) -> Iterator[tuple[str, str]]:
    text = _COMMENTED_OUT.sub("", "\n" + "".join(_outside_examples(text, code)))
    has_end, has_rst = _CLOSED_CONTAINER.search(text), "{eval-rst}" in text
    yield from rst.scan(text) if has_rst else ()
    for found in (found for pattern in _PATTERNS for found in pattern.finditer(text)):
        for group, value in found.groupdict().items():
            if value is None or group in ("argument", "options"):
                continue
            if group == "directive":
                yield from _directive(value, found["argument"].strip())
            elif group == "container":
                # Without an end, it is a request to mkdocstrings or the like.
                if "." in value or found["options"] or not has_end:
                    yield "generators", value
            elif group == "chunk":  # each of its figures adds a number
                yield from (("labels", value), ("names", f"{value}-{{n}}"))
            elif group == "tab":  # its id may start with that of its heading
                yield "names", f"{{heading}} {value}"
            elif (field := group.partition("__")[0]) not in ("names", "labels"):
                yield field, value
            elif "{" not in value or _is_in_tag(text, found.start()):
                yield field, _TAG.sub("", value)


def _is_in_tag(text: str, at: int) -> bool:
    start = max(0, at - _LONGEST_TAG)
    return text.rfind("<", start, at + 1) > text.rfind(">", start, at)


def _outside_examples(text: str, code: Sequence[Code]) -> Iterator[str]:
    """Without the code that only shows markup. Each piece of it leaves its first character."""
    at = 0
    for start, end, is_block in code:
        fence = _FENCE.match(text, start) if is_block else None
        if is_block and not fence:  # what is indented may be HTML, and so keeps its ids
            yield text[at:start] + _ACTIVE.sub("", text[start:end])
        elif not _IS_RUN.search(fence[1]) if fence else text[end : end + 1] != "{":
            yield text[at : start + 1]
        else:
            continue
        at = end
    yield text[at:]


def _directive(name: str, argument: str) -> Iterator[tuple[str, str]]:
    """MyST has the directives of reST."""
    if name in _LANGUAGES:
        return
    yield "is_part", name
    if name == "include":
        yield "includes", argument
    elif adds_text(name) and name != "eval-rst":
        yield "generators", f"{name} {argument}"
    elif makes_ids(name):
        yield "objects", name
