"""`tieout public-key`."""

from argparse import Namespace

from pipeline.commands import Reply
from pipeline.workspace import Workspace
from tranches.signing import public_key


def run(args: Namespace, workspace: Workspace) -> Reply:
    key = public_key(workspace.require().signing_seed)
    return Reply({"public_key": key}, [key], "Next: give it to each customer, by another way than the bundles.")
