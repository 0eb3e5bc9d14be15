"""Turns de-identified books into tasks: evidence, one fault, and a blind auditor's proof that the task is fair."""

import moved_names

moved_names.install(__name__)
