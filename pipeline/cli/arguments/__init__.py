"""Argument types that several commands share. The modules beside this one hold whole groups of arguments."""

import argparse
from collections.abc import Callable

from pipeline.registers.labels import LABEL_RULE, is_label

TRANCHE = "a tranche's folder, or its label in the workspace"
OPERATOR = "its name, or its token"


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


def declare_page(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--port", type=between(1, 65535), default=0, help="the page's port on this computer; default: a free one"
    )
    parser.add_argument("--no-browser", action="store_true", help="only print the link")
