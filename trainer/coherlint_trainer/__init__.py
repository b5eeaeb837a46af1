"""Trains, exports, calibrates and evaluates coherlint's models."""
