"""Keep users' text inert, and measure it for a terminal."""

import re
import unicodedata

_ACTIVE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def inert(text: str) -> str:
    """Replace, one for one, what a terminal or a CI log would obey."""
    text = _ACTIVE.sub(lambda match: " " if match[0] in "\t\f" else "\ufffd", text)
    return text.replace("##[", "#\uff03[")


def inert_path(path: str) -> str:
    """A path may open a line of output, where `::` would start a workflow command."""
    return inert(f"./{path}" if path.lstrip().startswith("::") else path)


def width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(
        1 + (unicodedata.east_asian_width(character) in "WF")
        for character in text
        if unicodedata.category(character) not in ("Mn", "Me", "Cf")
    )


def wrap(text: str, columns: int) -> list[tuple[int, int]]:
    """Cut a line into rows that fit, at spaces where there are any. Return each row's offsets."""
    rows: list[tuple[int, int]] = []
    start = 0
    while True:
        stop = min(len(text), start + columns)
        while width(text[start:stop]) > columns:
            stop -= 1
        if stop == len(text):
            return [*rows, (start, stop)]
        stop = text.rfind(" ", start + 1, stop) + 1 or stop
        rows.append((start, stop))
        start = stop


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" + "s" * (count != 1)
