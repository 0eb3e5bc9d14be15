"""Drives a real browser: its actions, and what it shows."""
