"""Arguments of the commands that check the machine, and that build, release and watch tranches."""

from pipeline.arguments import NewCommand, between, label, words
from pipeline.arguments.mix import declare_mix


def declare(command: NewCommand) -> None:
    command("doctor", "say which optional programs are missing, and how to install them", "--json")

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
    sub.add_argument(
        "--trajectories",
        type=between(0, 10**6),
        default=0,
        metavar="N",
        help="scripted episodes to record on screen; default: none",
    )
    declare_mix(sub)

    sub = command("release", "check every gate, and publish a signed candidate", "2026-12")
    sub.add_argument("tranche", type=label)

    sub = command("status", "show operators, months, queues and tranches", "--names")
    sub.add_argument("--names", action="store_true", help="also print the operators' names, which are private")

    command("daemon", "add files as they arrive, build each month, and release what is signed", "")

    sub = command("recall", "take back a released tranche; list its tasks and recipients", '2026-12 --reason "a leak"')
    sub.add_argument("tranche", type=label)
    sub.add_argument("--reason", default="", metavar="TEXT", help="kept in the record of releases")
    sub.add_argument("--dry-run", action="store_true", help="only list")

    sub = command("withdraw", "erase an operator, and block the delivery of its tasks", "OP_0123456789abcdef")
    sub.add_argument("operator", type=words, help="its name or its token")
    sub.add_argument("--dry-run", action="store_true", help="only list what would go")
    sub.add_argument("--yes", action="store_true", help="do not ask first at a terminal")

    sub = command("ui", "open Dagster's web UI on this workspace, on loopback", "--port 3000")
    sub.add_argument("--port", type=between(1, 65535), default=3000, help="default: %(default)s")
    sub.add_argument("--no-browser", action="store_true", help="only print the address")
