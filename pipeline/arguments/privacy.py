"""Arguments of the commands that look for leaks."""

from pathlib import Path

from pipeline.arguments import NewCommand, label, words


def declare(command: NewCommand) -> None:
    sub = command("review", "read a candidate for leaks, and sign off", "2026-12 --reviewer NAME --export queue.csv")
    sub.add_argument("tranche", type=label)
    sub.add_argument("--reviewer", type=words, required=True, metavar="NAME")
    way = sub.add_mutually_exclusive_group(required=True)
    way.add_argument("--export", type=Path, metavar="F.csv", help="write the queue")
    way.add_argument("--import", type=Path, metavar="F.csv", dest="verdicts", help="take the verdicts, and sign off")

    command("scan", "scan a folder for leaks of this workspace's operators", "out/").add_argument("folder", type=Path)
