"""Measures how often a model passes a tranche's tasks, and at what cost. Only `evaluation` imports Inspect AI."""
