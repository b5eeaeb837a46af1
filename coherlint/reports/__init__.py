"""Findings and scores in, text out: one renderer a format."""
