"""Replaces who with stable tokens, and keeps what happened."""
