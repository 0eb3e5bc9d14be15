"""Turns de-identified books into tasks: evidence, one fault, and a blind auditor's proof that the task is fair."""
