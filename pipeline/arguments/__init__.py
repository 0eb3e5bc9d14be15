"""The command's arguments, one module for each group of commands. They load quickly: the work is in `commands/`."""

import argparse
import re
from collections.abc import Callable
from typing import Protocol

TRANCHE = "a tranche's folder, or its label in the workspace"


class NewCommand(Protocol):
    def __call__(self, name: str, about: str, example: str) -> argparse.ArgumentParser: ...


def label(text: str) -> str:
    if not re.fullmatch(r"20[0-9]{2}-(0[1-9]|1[0-2])(\.([2-9]|[1-9][0-9]))?", text):
        raise argparse.ArgumentTypeError(
            "a tranche's label is YYYY-MM, such as 2026-12, or 2026-12.2 for a revision, and not its folder"
        )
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
