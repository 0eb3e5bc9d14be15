"""`tieout office`."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from harness.screens import options
from pipeline.cli.arguments import TRANCHE
from pipeline.cli.commands import Output
from pipeline.workspace.home import Workspace

EXAMPLE = "2026-12 --instance TASK_0123456789abcdef"


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, help=TRANCHE)
    options.office(parser)


def run(args: Namespace, workspace: Workspace) -> Output:
    from harness.screens.commands import office

    if (result := office(args.folder, args)) is None:
        return Output({"stopped": True}, [], "Stopped. There are no graders here, so your work is not graded.")
    return Output(
        result.model_dump(), [result.model_dump_json()], f"Stopped. Your work scores {result.score or 0:.0%}."
    )
