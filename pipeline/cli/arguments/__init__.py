"""Argument types that several commands share. The modules beside this one hold whole groups of arguments."""

import argparse
from collections.abc import Callable

from pipeline.registers.labels import LABEL_RULE, is_label

TRANCHE = "a tranche's folder, or its label in the workspace"


def label(text: str) -> str:
    if not is_label(text):
        raise argparse.ArgumentTypeError(LABEL_RULE)
    return text


def between(low: int, high: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if not low <= int(text) <= high:
            raise argparse.ArgumentTypeError(f"give a number from {low:,} to {high:,}")
        return int(text)

    return number


def words(text: str) -> str:
    if not text.strip():
        raise argparse.ArgumentTypeError("this cannot be empty")
    return text.strip()
