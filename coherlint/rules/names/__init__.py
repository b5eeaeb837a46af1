"""Rank the names that might belong in the place of another. The trainer uses the same code."""
