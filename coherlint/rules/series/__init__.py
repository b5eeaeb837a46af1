"""Checks of entries that stand side by side, and of their numbers and counts."""
