"""Check a table from a TOML file against a dataclass, and word what is wrong with it."""

import re
from dataclasses import is_dataclass
from typing import Any, TypeVar, get_args, get_type_hints

import msgspec

from coherlint.errors import SettingsError, unknown

T = TypeVar("T")
_TYPE_NAMES = {
    "str": "a string", "array": "a list", "bool": "true or false", "int": "a whole number",
    "float": "a number", "object": "a table",
}  # fmt: skip


def checked(value: object, shape: type[T], name: str) -> T:
    """Convert `value` to `shape`. An error names the key that is unknown, missing or mistyped."""
    _refuse_unknown_keys(value, shape, name)
    try:
        return msgspec.convert(value, shape)
    except msgspec.ValidationError as error:
        problem, _, place = str(error).partition(" - at `$")
        name += place.removesuffix("`")
        if missing := re.match(r"Object missing required field `(.*)`", problem):
            raise SettingsError(f"{name}.{missing[1]} is missing") from error
        if wanted := re.match(r"Expected `(\w+)[^`]*`, got", problem):
            raise SettingsError(f"{name} must be {_TYPE_NAMES[wanted[1]]}") from error
        raise SettingsError(f"{name}: {problem}") from error


def _refuse_unknown_keys(value: object, shape: Any, name: str) -> None:
    """msgspec would pass over them, and could not suggest the nearest known key."""
    if isinstance(value, dict) and is_dataclass(shape):
        shapes = get_type_hints(shape)
        for key, inner in value.items():
            if key not in shapes:
                raise SettingsError(f"{name}: {unknown('key', key, shapes)}")
            _refuse_unknown_keys(inner, shapes[key], f"{name}.{key}")
    elif isinstance(value, dict | list) and get_args(shape):
        for inner in value.values() if isinstance(value, dict) else value:
            _refuse_unknown_keys(inner, get_args(shape)[-1], name)
