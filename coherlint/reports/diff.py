"""A page's fixes as a unified diff: one that `git apply` and `patch` take, or one to read."""

import os
import re
from collections.abc import Iterable, Iterator
from difflib import unified_diff

from click import style

from coherlint.document import Source
from coherlint.errors import InputError
from coherlint.regex import regex
from coherlint.reports.text import inert

_COLOURS = {"+": "green", "-": "red", "@": "cyan"}
_CONTEXTS = 3, 1
"""Lines around a change. Fewer may avoid one that cannot be printed, and git needs at least one."""
_WORKFLOW_COMMAND = regex(r"\s*+::\w.*::")
_HARMLESS_CONTROLS = regex(r"[\t\f]|\r?\n\Z")


def patch(path: str, before: Source, after: Source) -> list[str]:
    """Lines that apply once they are in the page's encoding. An InputError says why none can."""
    if before.encoding.startswith("utf_16"):
        raise InputError("it is in UTF-16")
    old, new = (re.findall(r".*\n|.+", source.original) for source in (before, after))
    old_name, new_name = (_name(f"{side}/{path}", before.encoding) for side in "ab")
    for context in _CONTEXTS:
        lines = list(unified_diff(old, new, old_name, new_name, n=context))
        if all(_is_inert(line, before.encoding) for line in lines):
            return list(_coloured(lines))
    if re.search(r"\r(?!\n)", "".join(lines)):
        raise InputError("it has lines that end in CR alone")
    raise InputError("a terminal or a CI log would obey text at or beside a fix")


def preview(before: Source, after: Source) -> Iterator[str]:
    """The changes of any page, indented so that they cannot be taken for a patch."""
    for line in list(unified_diff(before.lines, after.lines, n=0, lineterm=""))[2:]:
        yield "  " + style(inert(line), fg=_COLOURS[line[0]])


def _name(path: str, encoding: str) -> str:
    """Git reads any byte of a name from an octal escape in quotes."""
    if path == inert(path) and (path.isascii() or encoding.startswith("utf")):
        return path + "\t" * (" " in path)
    plain = re.sub(rb"[^\w ./-]", lambda byte: b"\\%03o" % ord(byte[0]), os.fsencode(path))
    return f'"{plain.decode()}"'


def _is_inert(line: str, encoding: str) -> bool:
    """A log reads the bytes as UTF-8, whatever the page's encoding is."""
    line = _HARMLESS_CONTROLS.sub(" ", line)
    readings = line, line.encode(encoding).decode(errors="replace")
    return all(text == inert(text) and not _WORKFLOW_COMMAND.match(text) for text in readings)


def _coloured(lines: Iterable[str]) -> Iterator[str]:
    for line in lines:
        text = line.removesuffix("\n").removesuffix("\r")
        yield style(text, fg=_COLOURS.get(line[0])) + "\r" * line.endswith("\r\n")
        if not line.endswith("\n"):
            yield "\\ No newline at end of file"
