"""`tieout serve`. Standard output carries the protocol, so the command prints nothing there."""

from argparse import Namespace

from harness.serve import serve
from pipeline.cli.commands import Output
from pipeline.workspace.home import Workspace


def run(args: Namespace, workspace: Workspace) -> Output:
    serve(args.folder, args)
    return Output(None, [], "")
