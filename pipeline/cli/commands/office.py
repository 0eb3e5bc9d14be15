"""`tieout office`."""

import sys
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
    from harness.screens.saved_work import described

    if (result := office(args.folder, args, workspace.home / "office")) is None:
        return Output({"stopped": True}, [], "Stopped. There are no graders here, so your work is not graded.")
    for_scripts = [] if sys.stdout.isatty() else [result.model_dump_json()]
    return Output(result.model_dump(), for_scripts, f"Stopped. {described(result)}")
