"""Findings and scores in, text out: one file for each format."""

from importlib import import_module
from typing import Any

from coherlint.reports.reporter import Reporter

FORMATS = ("full", "concise", "json", "sarif", "github", "gitlab")
SCORE_FORMATS = {"full": "heat_map", "json": "json_scores", "html": "html"}
"""The formats of `coherlint score`, each with its module."""


def reporter_class(module: str) -> type[Reporter[Any]]:
    found: type[Reporter[Any]] = import_module(f"{__name__}.{module}").REPORTER
    return found
