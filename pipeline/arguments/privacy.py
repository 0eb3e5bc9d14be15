"""Arguments of the commands that look for leaks."""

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

    command("scan", "scan a folder for leaks of this workspace's operators", "out/").add_argument("folder", type=Path)
