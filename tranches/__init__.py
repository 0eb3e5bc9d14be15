"""Writes, verifies and releases tranches."""

import moved_names

moved_names.install(__name__)
