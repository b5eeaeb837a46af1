"""Edits to single words that leave the markup around them alone, and quotes for messages."""

from collections.abc import Sequence

from coherlint.document import Edit, Word

_LONGEST_QUOTE = 60


def quoted(text: str) -> str:
    text = " ".join(text[: 4 * _LONGEST_QUOTE].split())
    if text in ('"', "“", "”"):
        return "the quotation mark"
    return f'"{text}"' if len(text) <= _LONGEST_QUOTE else f'"{text[: _LONGEST_QUOTE - 3]}..."'


def place_of(line: int, cell: int | None) -> str:
    return f"in cell {cell}" if cell else f"on line {line}"


def replaced(word: Word, new: str) -> Edit:
    """Keeps the word's capital and its style of apostrophe."""
    new = new[0].upper() + new[1:] if word.text[0].isupper() else new
    return Edit(word.start, word.end, new.replace("'", "’") if "’" in word.text else new)


def deleted(words: Sequence[Word], source: str) -> Edit | None:
    """Takes the space after the words, or else the one before. None if markup is in the way."""
    start, end = words[0].start, words[-1].end
    if any(word.outer != (word.start, word.end) for word in words):
        return None
    if source[end : end + 1] == " " and source[end : end + 3] != "  \n":
        return Edit(start, end + 1, "")
    if source[start - 1] == " " and source[start - 2 : start - 1].strip(" \t\n>"):
        return Edit(start - 1, end, "")
    line = source.rfind("\n", 0, start)
    return Edit(line, end, "") if line > 0 and not source[line:start].strip(" \t\n>") else None
