"""Arguments that the harness's programs and the `tieout` command share."""

from argparse import ArgumentParser
from pathlib import Path


def episode(parser: ArgumentParser) -> None:
    parser.add_argument("--instance", required=True, metavar="ID", help="a task's id, from tasks/instances.jsonl")
    parser.add_argument("--graders", type=Path, metavar="DIR", help="the graders folder, if it was delivered apart")
    parser.add_argument(
        "--state", type=Path, metavar="FILE", help="append the final state and audit log, as a JSON line"
    )


def server(parser: ArgumentParser) -> None:
    episode(parser)
    parser.add_argument("--result", type=Path, metavar="FILE", help="append the graded result, as a JSON line")
    parser.add_argument("--screens", action="store_true", help="offer computer-use tools on the back office instead")
    parser.add_argument("--seed", type=int, default=0, help="of the back office's look; default: %(default)s")
