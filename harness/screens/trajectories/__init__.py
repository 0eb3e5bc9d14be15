"""Recorded episodes: their format, their recorder and their export."""
