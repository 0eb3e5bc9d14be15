"""Arithmetic that the methods of many kinds of matter share."""
