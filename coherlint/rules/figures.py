"""Figures in the prose that disagree with their code."""

from coherlint.rules.rule import Check

CHECKS: tuple[Check, ...] = ()
