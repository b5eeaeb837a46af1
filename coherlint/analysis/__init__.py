"""Runs the model over a page. Nothing here imports a rule."""
