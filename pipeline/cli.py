"""The `tieout` command: its arguments, its output and its exit status. Each command's work is in `commands/`."""

import argparse
import importlib
import io
import json
import logging
import os
import re
import sys
from collections.abc import Callable, Sequence
from importlib.metadata import version
from pathlib import Path

from books.money import DECIMALS
from books.problems import BadInput
from faults.inject import LEVELS
from faults.month import MAX_JOURNAL_LINES
from harness.tranche import HarnessError
from pipeline.commands import Reply
from pipeline.workspace import Refused, Workspace, progress


def _label(text: str) -> str:
    if not re.fullmatch(r"20[0-9]{2}-(0[1-9]|1[0-2])", text):
        raise argparse.ArgumentTypeError("a tranche's label is YYYY-MM, such as 2026-12")
    return text


def _between(low: int, high: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if not low <= int(text) <= high:
            raise argparse.ArgumentTypeError(f"give a number from {low:,} to {high:,}")
        return int(text)

    return number


def _currency(text: str) -> str:
    if text.upper() not in DECIMALS:
        raise argparse.ArgumentTypeError("give an ISO 4217 code, such as EUR")
    return text.upper()


def _words(text: str) -> str:
    if not text.strip():
        raise argparse.ArgumentTypeError("this cannot be empty")
    return text.strip()


def parser() -> argparse.ArgumentParser:
    shared = argparse.ArgumentParser(add_help=False, argument_default=argparse.SUPPRESS)
    shared.add_argument("--home", type=Path, metavar="DIR", help="the workspace; default: TIEOUT_HOME, or .tieout")
    shared.add_argument("--json", action="store_true", help="print one JSON object")
    reading = argparse.ArgumentParser(add_help=False)
    reading.add_argument("--currency", type=_currency, metavar="CODE", help="where the file does not say")
    reading.add_argument("--date-order", choices=["dmy", "mdy", "ymd"], help="where the file does not settle it")
    reading.add_argument("--decimal-mark", choices=[".", ","], metavar="MARK", help="'.' or ',', likewise")

    top = argparse.ArgumentParser(
        prog="tieout",
        parents=[shared],
        description="Turns a business's books into pseudonymised month-end-close tasks, graded to the cent.",
        epilog="Start with `tieout demo`. Exit status: 0 success, 1 a check or gate says no, 2 bad input or usage.",
    )
    top.add_argument("--version", action="version", version=f"tieout {version('tieout')}")
    commands = top.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, about: str, example: str, *parents: argparse.ArgumentParser) -> argparse.ArgumentParser:
        epilog = f"example: tieout {name} {example}"
        return commands.add_parser(name, parents=[shared, *parents], help=about, description=about, epilog=epilog)

    command("demo", "build a candidate from synthetic books, and grade two answers", "")

    sub = command("inspect", "read one export and show its totals and problems", "books.csv", reading)
    sub.add_argument("file", type=Path, nargs="?", help="left out: show the values behind the workspace's last failure")

    example = '"Example Ltd" 2025.journal --consent "Director, by letter of 2026-01-05"'
    sub = command("add", "create or extend an operator from its exports", example, reading)
    sub.add_argument("name", type=_words, help="the business's name, which is itself an identity")
    sub.add_argument("files", type=Path, nargs="+", metavar="file")
    sub.add_argument("--consent", type=_words, metavar="TEXT", help="who allowed this use; a new operator needs it")
    sub.add_argument("--split", choices=["train", "eval"], help="default: train")
    sub.add_argument("--dry-run", action="store_true", help="show what would be added, changed and removed")

    sub = command("build", "cut a candidate from closed months not yet released", "--tranche 2026-12 --instances 60")
    sub.add_argument("--tranche", type=_label, metavar="YYYY-MM", help="a label, not a period; default: this month")
    sub.add_argument("--instances", type=_between(1, 10**6), default=20, metavar="N", help="default: %(default)s")
    sub.add_argument("--seed", type=int, default=0, metavar="S", help="default: %(default)s")
    sub.add_argument("--level", type=int, choices=LEVELS, default=1, help="default: %(default)s")
    sub.add_argument(
        "--max-lines",
        type=_between(10, 10**6),
        default=MAX_JOURNAL_LINES,
        metavar="N",
        help="journal lines in a task; default: %(default)s",
    )

    sub = command("review", "read a candidate for leaks, and sign off", "2026-12 --reviewer NAME --export queue.csv")
    sub.add_argument("tranche", type=_label)
    sub.add_argument("--reviewer", type=_words, required=True, metavar="NAME")
    way = sub.add_mutually_exclusive_group(required=True)
    way.add_argument("--export", type=Path, metavar="F.csv", help="write the queue")
    way.add_argument("--import", type=Path, metavar="F.csv", dest="verdicts", help="take the verdicts, and sign off")

    command("release", "check every gate, and publish a signed candidate", "2026-12").add_argument(
        "tranche", type=_label
    )
    command("scan", "scan a folder for leaks of this workspace's operators", "out/").add_argument("folder", type=Path)
    command("verify", "check a tranche against its manifest", "released/2026-12").add_argument("folder", type=Path)

    sub = command("grade", "grade submissions, one JSON object a line", "released/2026-12 submissions.jsonl")
    sub.add_argument("folder", type=Path)
    sub.add_argument("submissions", type=Path)
    sub.add_argument("--graders", type=Path, metavar="DIR", help="the graders folder, if it was delivered apart")

    sub = command("ui", "open Dagster's web UI on this workspace, on loopback", "--port 3000")
    sub.add_argument("--port", type=_between(1, 65535), default=3000, help="default: %(default)s")
    sub.add_argument("--no-browser", action="store_true", help="only print the address")
    return top


def _reply(args: argparse.Namespace, workspace: Workspace) -> Reply:
    try:
        # Imported late: Dagster alone takes longer to load than most commands take to run.
        reply: Reply = importlib.import_module(f"pipeline.commands.{args.command}").run(args, workspace)
    except (BadInput, HarnessError) as error:
        return Reply.refusal(str(error), 2)
    except Refused as error:
        return Reply.refusal(str(error), 1)
    except KeyboardInterrupt:
        return Reply.refusal("Interrupted. Run the command again to go on.", 130)
    except BrokenPipeError:
        raise
    except Exception as error:  # noqa: BLE001 - its text may quote the books
        return Reply.refusal(workspace.keep_failure(error), 1)
    return reply


def main(argv: Sequence[str] | None = None) -> int:
    args = parser().parse_args(argv, argparse.Namespace(home=None, json=False))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    progress.handlers = [logging.StreamHandler(sys.stderr)]
    progress.setLevel(logging.INFO)
    progress.propagate = False
    try:
        reply = _reply(args, Workspace.locate(args.home))
        if args.json and reply.data is not None:
            print(json.dumps(reply.data, default=str), flush=True)
        elif reply.text:
            print("\n".join(reply.text), flush=True)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    if reply.advice:
        print(reply.advice, file=sys.stderr)
    return reply.status
