"""Arguments of the commands that read exports."""

import argparse
from pathlib import Path

from books.money import DECIMALS
from pipeline.arguments import NewCommand, words


def declare(command: NewCommand) -> None:
    sub = _reading(command("inspect", "read one export and show its totals and problems", "books.csv"))
    sub.add_argument("file", type=Path, nargs="?", help="left out: show the values behind the workspace's last failure")

    example = '"Example Ltd" 2025.journal --consent "Director, by letter of 2026-01-05"'
    sub = _reading(command("add", "create or extend an operator from its exports", example))
    sub.add_argument("name", type=words, help="the business's name, which is itself an identity")
    sub.add_argument("files", type=Path, nargs="+", metavar="file")
    sub.add_argument("--consent", type=words, metavar="TEXT", help="who allowed this use; a new operator needs it")
    sub.add_argument("--split", choices=["train", "eval"], help="default: train")
    sub.add_argument("--dry-run", action="store_true", help="show what would be added, changed and removed")


def _reading(sub: argparse.ArgumentParser) -> argparse.ArgumentParser:
    sub.add_argument("--currency", type=_currency, metavar="CODE", help="where the file does not say")
    sub.add_argument("--date-order", choices=["dmy", "mdy", "ymd"], help="where the file does not settle it")
    sub.add_argument("--decimal-mark", choices=[".", ","], metavar="MARK", help="'.' or ',', likewise")
    return sub


def _currency(text: str) -> str:
    if text.upper() not in DECIMALS:
        raise argparse.ArgumentTypeError("give an ISO 4217 code, such as EUR")
    return text.upper()
