"""Errors that a user can mend. Each message is one line that names the cause."""

from collections.abc import Iterable
from difflib import get_close_matches


class CoherlintError(Exception):
    """Base of every error that coherlint raises on purpose."""


class InputError(CoherlintError):
    """A file cannot be read as prose."""


class ModelError(CoherlintError):
    """A model folder is missing, damaged or of an unknown format."""


class SettingsError(CoherlintError):
    """An option, a settings file or a baseline is wrong."""


def unknown(what: str, name: str, known: Iterable[str]) -> str:
    """Say that a name is unknown, and suggest the nearest one."""
    nearest = get_close_matches(name[:100].lower(), list(known), 1, 0.0)
    return f"unknown {what} {name!r}; did you mean {nearest[0]!r}?"
