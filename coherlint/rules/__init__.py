"""Scores and sentences in, findings out."""
