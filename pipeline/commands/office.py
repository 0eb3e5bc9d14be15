"""`tieout office`."""

from argparse import Namespace

from harness.screens.commands import office
from pipeline.commands import Reply
from pipeline.workspace import Workspace


def run(args: Namespace, workspace: Workspace) -> Reply:
    if (result := office(args.folder, args)) is None:
        return Reply({"stopped": True}, [], "Stopped. There are no graders here, so your work is not graded.")
    return Reply(
        result.model_dump(), [result.model_dump_json()], f"Stopped. Your work scores {result.progress or 0:.0%}."
    )
