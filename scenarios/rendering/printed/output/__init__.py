"""Turns pages into bytes, and tells where their facts are."""
