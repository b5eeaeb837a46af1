"""Names and figures that an edit changed in one place and left in another."""

from coherlint.rules.rule import Check

CHECKS: tuple[Check, ...] = ()
