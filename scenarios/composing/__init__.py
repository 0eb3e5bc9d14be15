"""Puts one task together: its matters, ledger, files, pages and record."""
