"""A linter for how prose hangs together."""

from coherlint.document import Position, Range
from coherlint.errors import CoherlintError, InputError, ModelError, SettingsError
from coherlint.linter import Linter
from coherlint.results import Finding, Report, ScoreReport

__version__ = "0.1.0"
__all__ = [
    "CoherlintError", "Finding", "InputError", "Linter", "ModelError", "Position", "Range",
    "Report", "ScoreReport", "SettingsError",
]  # fmt: skip
