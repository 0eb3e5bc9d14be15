"""Arguments of the commands that send tranches and check what was sent."""

from pathlib import Path

from pipeline.arguments import NewCommand


def declare(command: NewCommand) -> None:
    command("verify", "check a tranche against its manifest", "released/2026-12").add_argument("folder", type=Path)
