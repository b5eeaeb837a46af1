"""Every rule by name. A module of this package adds one by defining `RULE`."""

import pkgutil
from collections.abc import Iterable
from importlib import import_module

from coherlint import rules
from coherlint.rules.rule import Rule


def _discover() -> dict[str, Rule]:
    names = (found.name for found in pkgutil.iter_modules(rules.__path__, f"{rules.__name__}."))
    modules = [import_module(name) for name in names if name != __name__]
    found: list[Rule] = [module.RULE for module in modules if hasattr(module, "RULE")]
    return {rule.name: rule for rule in sorted(found, key=lambda rule: (rule.position, rule.name))}


RULES = _discover()
DEFAULT_RULES = tuple(name for name, rule in RULES.items() if rule.default)
_LEARNED = [check for rule in RULES.values() for check in rule.checks if check.threshold]
THRESHOLDS = {check.threshold.name: check.threshold for check in _LEARNED if check.threshold}
MODEL_THRESHOLDS = {name: own for name, own in THRESHOLDS.items() if not own.fixed}
"""Those that calibration sets for each model."""


def needs_model(names: Iterable[str]) -> bool:
    return any(RULES[name].needs_model for name in names)
