"""Fit the bundled model to a team's own docs."""
