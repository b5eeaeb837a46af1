"""The Markdown parser's events, and the definitions of links and footnotes that it accepts."""

import re
from array import array
from collections.abc import Iterator, Mapping
from typing import Any

import pyromark

from coherlint.regex import regex

_OPTIONS = (
    pyromark.Options.ENABLE_TABLES
    | pyromark.Options.ENABLE_FOOTNOTES
    | pyromark.Options.ENABLE_STRIKETHROUGH
    | pyromark.Options.ENABLE_TASKLISTS
    | pyromark.Options.ENABLE_MATH
    | pyromark.Options.ENABLE_GFM
    | pyromark.Options.ENABLE_DEFINITION_LIST
    | pyromark.Options.ENABLE_HEADING_ATTRIBUTES
)
_LABEL = regex(r"\[((?:[^\[\]\\]|\\.){1,999}+)\](?!\()")
_WRAP = regex(r"\n[ \t>]*+")
_TO_ESCAPE = regex(r"[\\<>&\n\r]")
NEXT_HEADING = "# x\n"
"""Stands for the heading that follows a piece of a page."""

Event = tuple[str, Any, int, int]


def events(text: str) -> Iterator[Event]:
    """Yield each event's name and value, with its UTF-8 range turned into code points."""
    index: range | array[int] = range(len(text) + 1)
    if not text.isascii():
        index = array("I")
        for run in re.finditer(r"[\x00-\x7f]+|.", text):
            size = len(run[0].encode())
            index.extend(range(*run.span()) if size == len(run[0]) else [run.start()] * size)
        index.append(len(text))
    for event, span in pyromark.events_with_range(text, options=_OPTIONS):
        yield *unpack(event), index[span["start"]], index[span["end"]]


def unpack(event: Any) -> tuple[str, Any]:
    return (event, None) if isinstance(event, str) else next(iter(event.items()))


def labels(text: str) -> frozenset[str]:
    """What stands in square brackets, and so may name a definition."""
    return frozenset(
        " ".join(_WRAP.sub(" ", label).split()).lower() for label in _LABEL.findall(text)
    )


def definitions(text: str) -> dict[str, str]:
    """Each label that the text defines, with a line that defines it alike.

    The parser gives no event for the definition of a link, so it is asked about a use of each.
    """
    uses = "".join(f"[{label}]\n\n" for label in labels(text)) if "]:" in text else ""
    asked, found = f"{uses}{NEXT_HEADING}\n{text}", {}
    for name, value, start, end in events(asked) if uses else ():
        if start >= len(uses):
            break
        label = asked[start + 1 : end - 1]
        if name == "FootnoteReference":
            found[label] = f"[{label}]: x\n\n"
        elif name == "Start" and isinstance(value, Mapping) and "Link" in value:
            target = _TO_ESCAPE.sub(lambda mark: f"&#{ord(mark[0])};", value["Link"]["dest_url"])
            found[label] = f"[{label}]: <{target}>\n\n"
    return found
