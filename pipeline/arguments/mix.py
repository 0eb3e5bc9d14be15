"""The arguments of `tieout build` that say which tasks to cut."""

import argparse

from faults.inject import LEVELS
from faults.mix import Mix
from faults.month import MAX_JOURNAL_LINES
from pipeline.arguments import between


def declare_mix(sub: argparse.ArgumentParser) -> None:
    sub.add_argument("--level", type=int, choices=LEVELS, default=1, help="default: %(default)s")
    sub.add_argument(
        "--max-lines",
        type=between(10, 10**6),
        default=MAX_JOURNAL_LINES,
        metavar="N",
        help="journal lines in a task; default: %(default)s",
    )


def read_mix(args: argparse.Namespace) -> Mix:
    return Mix(level=args.level, max_lines=args.max_lines)
