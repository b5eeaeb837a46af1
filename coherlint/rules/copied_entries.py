"""What is left of its sibling in a copied entry."""

from coherlint.rules.rule import Check

CHECKS: tuple[Check, ...] = ()
