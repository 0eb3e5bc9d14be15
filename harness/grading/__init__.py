"""Scores the final state of a close against the oracle."""
