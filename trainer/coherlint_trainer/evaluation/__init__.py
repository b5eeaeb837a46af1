"""Measure any model on public test sets. Nothing here may feed back into training."""
