"""`tieout serve`. Standard output carries the protocol, so the command prints nothing there."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from harness import options
from pipeline.cli.arguments import TRANCHE
from pipeline.cli.commands import Output
from pipeline.workspace.home import Workspace

EXAMPLE = "2026-12 --instance TASK_0123456789abcdef --result results.jsonl"


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, help=TRANCHE)
    options.server(parser)


def run(args: Namespace, workspace: Workspace) -> Output:
    from harness.serve import serve

    serve(args.folder, args)
    return Output(None, [], "")
