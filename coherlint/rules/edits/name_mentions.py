"""Whether a word is a name, and what the text around it says of which one it is."""

import re

from coherlint.regex import regex
from coherlint.rules.edits.layout import Layout, Mention

_LOOKS_LIKE_CODE = regex(r"^--\w|[^\W_]_[^\W_]|^[a-z]+[A-Z]|\.")
_QUALIFIER = regex(r"\w++(?=(?:\.|::|/|#)\Z)")
_PLAIN_USE = regex(
    r"[^\w\0]*+\0(?:\(.*+|/\d|\s?(?:=|: ).*+)?\W*+"
    r"|[^\w\0]*+[\w.:]++\0(?:\(.*+|/\d\W*+)"
    r"|:[\w:]++`[~!\w.]*+\0`"
)
"""Inline code that is about one name, with NUL for that name."""
_LONGEST_CODE = 200
_WORD = regex(r"\w++")


def is_marked_as_code(layout: Layout, mention: Mention) -> bool:
    return mention.place.kind == "code" or bool(layout.inline_code(mention))


def is_a_name(layout: Layout, mention: Mention) -> bool:
    """As opposed to a word of the prose."""
    return is_marked_as_code(layout, mention) or bool(_LOOKS_LIKE_CODE.search(mention.text))


def is_a_label(layout: Layout, mention: Mention) -> bool:
    """The only word of a heading or a cell, which needs no markup to be a name."""
    before, after = layout.before(mention).rpartition("|")[2], layout.after(mention)
    others = before.rpartition("::")[2] + re.split(r"[|(\n]", after)[0]
    return mention.place.kind != "sentence" and not any(map(str.isalpha, others))


def stands_alone(layout: Layout, mention: Mention) -> bool:
    """Not so a word within a longer piece of inline code, such as a path or a command."""
    if not (code := layout.inline_code(mention)):
        return True
    if code.end - code.start > _LONGEST_CODE:
        return False
    before, after = layout.text[code.start : mention.start], layout.text[mention.end : code.end]
    return bool(_PLAIN_USE.fullmatch(f"{before}\0{after}"))


def neighbours(layout: Layout, mention: Mention) -> set[tuple[int, str]]:
    """The word on each side, within its line of code or its inline code."""
    before, after = layout.before(mention), layout.after(mention)
    if code := layout.inline_code(mention):
        before = before[max(0, len(before) - mention.start + code.start) :]
        after = after[: code.end - mention.end]
    sides = _WORD.findall(before)[-1:], _WORD.findall(after)[:1]
    return {(side, word) for side, words in enumerate(sides) for word in words}


def qualifier(layout: Layout, mention: Mention) -> str:
    found = _QUALIFIER.search(layout.before(mention)[-60:])
    return found[0].lower() if found else ""
