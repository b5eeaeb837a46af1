"""Recipes: TOML files that say everything about a run."""

import tomllib
from collections.abc import Sequence
from dataclasses import MISSING, fields, is_dataclass
from pathlib import Path
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

from coherlint.document.decoding import read_file
from coherlint.errors import unknown
from coherlint_trainer.files import FORMAT, Row, TrainerError, check_format

RECIPES = Path(__file__).parent / "recipes"
T = TypeVar("T")


def read_recipe(name: str, changes: Sequence[str] = ()) -> Row:
    """Read a built-in recipe or a file, then apply changes such as `training.minutes=5`."""
    built_in = {path.stem: path for path in sorted(RECIPES.glob("*.toml"))}
    path = built_in.get(name, Path(name))
    if not path.is_file():
        raise TrainerError(unknown("recipe", name, built_in))
    try:
        table = tomllib.loads(read_file(path))
    except tomllib.TOMLDecodeError as error:
        raise TrainerError(f"{path}: not valid TOML: {error}") from error
    check_format(path, table.pop("format", FORMAT))
    if (parent := table.pop("extends", None)) is not None:
        if parent not in built_in:
            raise TrainerError(f"{path}: {unknown('recipe', str(parent), built_in)}")
        table = _merged(read_recipe(parent), table)
    for change in changes:
        table = _merged(table, _parse_change(change))
    return table


def _parse_change(change: str) -> Row:
    key, equals, value = change.partition("=")
    for spelling in (value, f"'{value}'") if equals else ():
        try:
            return tomllib.loads(f"{key}={spelling}")
        except tomllib.TOMLDecodeError:
            continue
    raise TrainerError(f"--set takes KEY=VALUE, such as training.minutes=5, not {change!r}")


def _merged(base: Row, changes: Row) -> Row:
    both = {
        key: _merged(base[key], value)
        for key, value in changes.items()
        if isinstance(value, dict) and isinstance(base.get(key), dict)
    }
    return base | changes | both


def build(shape: type[T], table: object, where: str = "recipe") -> T:
    """Fill a dataclass from a table, naming any key that is unknown, missing or mistyped."""
    result: T = _convert(shape, table, where)
    return result


def _convert(shape: Any, value: object, where: str) -> Any:
    if is_dataclass(shape) and isinstance(shape, type) and isinstance(value, dict):
        hints = get_type_hints(shape)
        for key in sorted(value.keys() - hints.keys()):
            raise TrainerError(f"{where}: {unknown('key', key, hints)}")
        for field in fields(shape):
            if field.name not in value and field.default is field.default_factory is MISSING:
                raise TrainerError(f"{where}.{field.name} is missing")
        return shape(**{k: _convert(hints[k], v, f"{where}.{k}") for k, v in value.items()})
    if get_origin(shape) is dict and isinstance(value, dict):
        return {k: _convert(get_args(shape)[1], v, f"{where}.{k}") for k, v in value.items()}
    if get_origin(shape) is list and isinstance(value, list):
        return [_convert(get_args(shape)[0], item, where) for item in value]
    if type(value) is shape or (shape is float and type(value) is int):
        if isinstance(value, int | float) and not value >= 0:
            raise TrainerError(f"{where} must not be negative")
        return value
    wanted = "table" if is_dataclass(shape) else (get_origin(shape) or shape).__name__
    raise TrainerError(f"{where} must be of the type {wanted}, not {value!r}")
