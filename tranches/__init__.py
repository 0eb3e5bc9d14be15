"""Writes, verifies and releases tranches."""
