"""Every rule by name. A module of this package adds one by defining `RULE`."""

import pkgutil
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
