"""Arguments of the commands that look for leaks, and trace them."""

import argparse
import re
from pathlib import Path

from pipeline.arguments import NewCommand, between, label, words


def declare(command: NewCommand) -> None:
    sub = command("review", "read a candidate for leaks, and sign off", "2026-12 --reviewer NAME")
    sub.add_argument("tranche", type=label)
    sub.add_argument(
        "--reviewer", type=words, required=True, action="append", metavar="NAME", help="repeat it for a second link"
    )
    sub.add_argument(
        "--port", type=between(1, 65535), default=0, help="the desk's port on this computer; default: a free one"
    )
    sub.add_argument("--no-browser", action="store_true", help="only print the link")
    way = sub.add_mutually_exclusive_group()
    way.add_argument("--export", type=Path, metavar="F.csv", help="write the queue, and open no desk")
    way.add_argument(
        "--import", type=Path, metavar="F.csv", dest="verdicts", help="take the verdicts, accept the risk, and sign"
    )

    sub = command("scan", "scan a folder for leaks of this workspace's operators", "out/")
    sub.add_argument("folder", type=Path, help="any folder, or a tranche's label")

    example = 'PARTY_0123456789abcdef --reason "tracing a reported leak"'
    sub = command("reveal", "show the key holder what a token stands for, and log that", example)
    sub.add_argument("tokens", type=_token, nargs="+", metavar="TOKEN")
    sub.add_argument("--reason", type=words, metavar="TEXT", help="why, for the log")


def _token(text: str) -> str:
    found = re.fullmatch(r"(?i)(OP|PARTY|REF|TEXT)_([0-9a-f]{16})", text.strip())
    if not found:
        raise argparse.ArgumentTypeError("a token is OP_, PARTY_, REF_ or TEXT_ and then 16 hex digits")
    return f"{found[1].upper()}_{found[2].lower()}"
