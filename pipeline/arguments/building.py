"""Arguments of the commands that build, release and watch tranches."""

from pipeline.arguments import NewCommand, between, label
from pipeline.arguments.mix import declare_mix


def declare(command: NewCommand) -> None:
    command("demo", "build a candidate from synthetic books, and grade two answers", "")

    sub = command("build", "cut a candidate from closed months not yet released", "--tranche 2026-12 --instances 60")
    sub.add_argument("--tranche", type=label, metavar="YYYY-MM", help="a label, not a period; default: this month")
    sub.add_argument("--instances", type=between(1, 10**6), default=20, metavar="N", help="default: %(default)s")
    sub.add_argument("--seed", type=int, default=0, metavar="S", help="default: %(default)s")
    sub.add_argument(
        "--months-per-operator",
        type=between(1, 10**4),
        metavar="N",
        help="the quota of operators whose operator.toml sets no months_per_tranche; default: none",
    )
    declare_mix(sub)

    sub = command("release", "check every gate, and publish a signed candidate", "2026-12")
    sub.add_argument("tranche", type=label)

    sub = command("ui", "open Dagster's web UI on this workspace, on loopback", "--port 3000")
    sub.add_argument("--port", type=between(1, 65535), default=3000, help="default: %(default)s")
    sub.add_argument("--no-browser", action="store_true", help="only print the address")
