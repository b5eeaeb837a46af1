"""What a fix must leave of LaTeX's markup, so that the file still compiles to the same page."""

import re
from collections import Counter
from collections.abc import Sequence

from coherlint.document.source import Edit
from coherlint.regex import regex

_GROUP = r"\{(?:[^{}]|\{[^{}]{0,300}+\}){0,1000}+\}"
TEX_LINK = regex(rf"\\(?:href|hyperlink){_GROUP}{_GROUP}|\\hyperref\[[^\]]{{0,200}}+\]{_GROUP}")
_MARKUP = regex(r"\\(?:[a-zA-Z]++|.)|[{}$%&#_^`]", re.S)
_MUST_STAY = regex(r"%|\\(?:label|index|begin|end|item|footnote|if[a-zA-Z]*|else|fi)")


def keeps_tex_markup(edits: Sequence[Edit], text: str) -> bool:
    """A fix may move markup, or delete whole groups that define nothing. It may write none."""
    removed = [_MARKUP.findall(text, edit.start, edit.end) for edit in edits]
    written = [_MARKUP.findall(edit.text) for edit in edits]
    before, after = (Counter(mark for some in side for mark in some) for side in (removed, written))
    if not all(map(_is_balanced, removed + written)):
        return False
    if any(edit.text for edit in edits):
        return before == after
    return not any(map(_MUST_STAY.fullmatch, before))


def _is_balanced(marks: list[str]) -> bool:
    depth = 0
    for mark in marks:
        if (depth := depth + (mark == "{") - (mark == "}")) < 0:
            return False
    return not depth and marks.count("$") % 2 == 0
