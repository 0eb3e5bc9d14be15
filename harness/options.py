"""Arguments that the harness's programs and the `tieout` command share."""

from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable
from pathlib import Path

INSTANCE_HELP = "a task's id, from tasks/instances.jsonl"


def whole(least: int, most: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if not least <= (given := int(text.replace(",", ""))) <= most:
            raise ArgumentTypeError(f"give a whole number from {least:,} to {most:,}")
        return given

    return number


def instance(parser: ArgumentParser) -> None:
    parser.add_argument("--instance", required=True, metavar="ID", help=INSTANCE_HELP)


def graders(parser: ArgumentParser) -> None:
    parser.add_argument("--graders", type=Path, metavar="DIR", help="the graders folder, if it was delivered apart")


def look(parser: ArgumentParser) -> None:
    about = "of the back office's layout, theme and window size; default: 0"
    parser.add_argument("--seed", type=whole(0, 99_999), default=0, metavar="S", help=about)


def episode(parser: ArgumentParser) -> None:
    instance(parser)
    graders(parser)
    parser.add_argument(
        "--state", type=Path, metavar="FILE", help="append the final state and audit log, as a JSON line"
    )


def server(parser: ArgumentParser) -> None:
    episode(parser)
    parser.add_argument("--result", type=Path, metavar="FILE", help="append the graded result, as a JSON line")
    parser.add_argument("--screens", action="store_true", help="offer computer-use tools on the back office instead")
    look(parser)
