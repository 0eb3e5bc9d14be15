"""Arguments of the command that looks into the vaults."""

import argparse
import re

from pipeline.arguments import NewCommand, words


def declare(command: NewCommand) -> None:
    example = 'PARTY_0123456789abcdef --reason "tracing a reported leak"'
    sub = command("reveal", "show the key holder what a token stands for, and log that", example)
    sub.add_argument("tokens", type=token, nargs="+", metavar="TOKEN")
    sub.add_argument("--reason", type=words, metavar="TEXT", help="why, for the log")


def token(text: str) -> str:
    found = re.fullmatch(r"(?i)(OP|PARTY|REF|TEXT)_([0-9a-f]{16})", text.strip())
    if not found:
        raise argparse.ArgumentTypeError("a token is OP_, PARTY_, REF_ or TEXT_ and then 16 hex digits")
    return f"{found[1].upper()}_{found[2].lower()}"
