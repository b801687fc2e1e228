"""Errors, settings and phrase tables."""
