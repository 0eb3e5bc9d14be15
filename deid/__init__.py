"""Replaces who with stable tokens, and keeps what happened."""

import moved_names

moved_names.install(__name__)
