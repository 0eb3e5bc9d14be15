"""Lays out each genre of document."""
