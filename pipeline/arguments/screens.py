"""Arguments of the commands that work through screens."""

from pathlib import Path

from harness.screens import options
from pipeline.arguments import TRANCHE, NewCommand


def declare(command: NewCommand) -> None:
    sub = command("record", options.ABOUT["record"], "2026-12 --episodes 8 --to episodes")
    sub.add_argument("folder", type=Path, help=TRANCHE)
    options.record(sub)

    sub = command("replay", options.ABOUT["replay"], ".tieout/released/2026-12/trajectories")
    options.replay(sub)
    sub.add_argument("--tranche", type=Path, metavar="DIR", help="default: the tranche that the episodes are in")

    sub = command("office", options.ABOUT["office"], "2026-12 --instance TASK_0123456789abcdef")
    sub.add_argument("folder", type=Path, help=TRANCHE)
    options.office(sub)
