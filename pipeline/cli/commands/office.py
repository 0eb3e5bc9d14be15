"""`tieout office`."""

from argparse import Namespace

from harness.screens.commands import office
from pipeline.cli.commands import Output
from pipeline.workspace.home import Workspace


def run(args: Namespace, workspace: Workspace) -> Output:
    if (result := office(args.folder, args)) is None:
        return Output({"stopped": True}, [], "Stopped. There are no graders here, so your work is not graded.")
    return Output(
        result.model_dump(), [result.model_dump_json()], f"Stopped. Your work scores {result.progress or 0:.0%}."
    )
