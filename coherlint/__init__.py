"""A linter for how prose hangs together."""

from importlib import import_module

TYPE_CHECKING = False  # as typing's, whose import would delay the command's handling of Ctrl-C
if TYPE_CHECKING:
    from coherlint.document import Position, Range
    from coherlint.errors import CoherlintError, InputError, ModelError, SettingsError
    from coherlint.linter import Linter
    from coherlint.results import Finding, Fix, Report, ScoreReport

__version__ = "0.2.0"
__all__ = [
    "CoherlintError", "Finding", "Fix", "InputError", "Linter", "ModelError", "Position", "Range",
    "Report", "ScoreReport", "SettingsError",
]  # fmt: skip


def __getattr__(name: str) -> object:
    for module in ("errors", "results", "linter") if name in __all__ else ():
        if found := getattr(import_module(f"{__name__}.{module}"), name, None):
            return found
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
