"""Keep users' text inert."""

from coherlint.regex import regex

_ACTIVE = regex("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def inert(text: str) -> str:
    """Replace, one for one, what a terminal or a CI log would obey."""
    text = _ACTIVE.sub(lambda match: " " if match[0] in "\t\f" else "\ufffd", text)
    return text.replace("##[", "#\uff03[")


def inert_path(path: str) -> str:
    """A path may open a line of output, where `::` would start a workflow command."""
    return inert(f"./{path}" if path.lstrip().startswith("::") else path)


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" + "s" * (count != 1)
