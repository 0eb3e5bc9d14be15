"""`tieout serve`. Standard output carries the protocol, so the command prints nothing there."""

from argparse import Namespace

from harness.serve import serve
from pipeline.commands import Reply
from pipeline.workspace import Workspace


def run(args: Namespace, workspace: Workspace) -> Reply:
    serve(args.folder, args)
    return Reply(None, [], "")
