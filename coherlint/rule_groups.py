"""Which rules the model may name for one and the same fault.

Its choice among them can change with the model, so what accepts a fault under one name must
accept it under the others.
"""

from coherlint.rules.registry import RULES

MODEL_RULES = frozenset(name for name, rule in RULES.items() if rule.needs_model)
CONTEXT_RULES = frozenset(name for name in MODEL_RULES if RULES[name].judges_context)
"""About how sentences fit together."""
WORDING_RULES = MODEL_RULES - CONTEXT_RULES
"""About the words of one sentence."""


def related_rules(rule: str) -> frozenset[str]:
    """The rule's group, which includes it. Empty for a rule that has only exact checks."""
    return next((group for group in (WORDING_RULES, CONTEXT_RULES) if rule in group), frozenset())
