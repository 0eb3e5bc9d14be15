"""Measures how often a model passes a tranche's tasks, what it misses, and at what cost."""
