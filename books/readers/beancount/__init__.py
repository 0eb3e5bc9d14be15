"""Beancount files, read by the language's published syntax."""
