"""Arguments of the commands that measure models and export tranches."""

from pathlib import Path

from harness.calibration import arguments
from pipeline.arguments import TRANCHE, NewCommand


def declare(command: NewCommand) -> None:
    sub = command("calibrate", arguments.ABOUT, "2026-12 --model mockllm/model --limit 5")
    sub.add_argument("tranche", help=TRANCHE)
    arguments.declare(sub)

    sub = command("export", "write a released tranche in another tool's format", "2026-12 --to harbor-tasks")
    sub.add_argument("folder", type=Path, help=f"{TRANCHE}; released, and with its graders")
    sub.add_argument(
        "--format", type=str.lower, choices=["harbor", "atif"], default="harbor", help="tasks, or episodes"
    )
    sub.add_argument("--to", type=Path, required=True, metavar="OUT", help="a new or empty folder")
    sub.add_argument("--split", choices=["train", "eval"], help="only the tasks of this split")
    sub.add_argument("--for", dest="customer", metavar="CUSTOMER", help="log it as a delivery, which a recall lists")
