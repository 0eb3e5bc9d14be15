"""Writes docs/matters.md and its pictures from the synthetic books. It needs LibreOffice."""
