"""The `tieout` command: its arguments, its output and its exit status. Each command's work is in `commands/`."""

import argparse
import gc
import importlib
import io
import json
import logging
import os
import sys
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path

from books.problems import BadInput
from harness.schema.results import HarnessError
from pipeline.arguments import building, delivery, episodes, intake, labs, privacy, screens
from pipeline.cli.commands import Output
from pipeline.workspace.errors import Refused
from pipeline.workspace.home import Workspace, progress

GROUPS = [intake, building, privacy, delivery, episodes, labs, screens]
_AS_WRITTEN = argparse.RawDescriptionHelpFormatter  # An example that is wrapped cannot be pasted.


def parser() -> argparse.ArgumentParser:
    shared = argparse.ArgumentParser(add_help=False, argument_default=argparse.SUPPRESS)
    shared.add_argument("--home", type=Path, metavar="DIR", help="the workspace; default: TIEOUT_HOME, or .tieout")
    shared.add_argument("--json", action="store_true", help="print one JSON object")

    top = argparse.ArgumentParser(
        prog="tieout",
        parents=[shared],
        description="Turns a business's books into pseudonymised month-end-close tasks, graded to the cent.",
        epilog="Start with `tieout demo`. Exit status: 0 success, 1 a check or gate says no, 2 bad input or usage.",
    )
    top.add_argument("--version", action="version", version=f"tieout {version('tieout')}")
    commands = top.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, about: str, example: str) -> argparse.ArgumentParser:
        epilog = f"example: tieout {name} {example}".rstrip()
        return commands.add_parser(
            name, parents=[shared], help=about, description=about, epilog=epilog, formatter_class=_AS_WRITTEN
        )

    for group in GROUPS:
        group.declare(command)
    return top


def _folder(workspace: Workspace, given: Path) -> Path:
    """A name that no file or folder has may be the label of one of the workspace's tranches."""
    if not given.exists() and len(given.parts) == 1:
        for folder in (workspace.released(given.name), workspace.candidate(given.name)):
            if folder.is_dir():
                progress.info("Reading %s", folder)
                return folder
    return given


def _reply(args: argparse.Namespace, workspace: Workspace) -> Output:
    try:
        if "folder" in args:
            args.folder = _folder(workspace, args.folder)
        # Imported late: Dagster alone takes longer to load than most commands take to run.
        module = importlib.import_module(f"pipeline.cli.commands.{args.command.replace('-', '_')}")
        reply: Output = module.run(args, workspace)
    except (BadInput, HarnessError) as error:
        return Output.refusal(str(error), 2)
    except Refused as error:
        return Output.refusal(str(error), 1)
    except KeyboardInterrupt:
        return Output.refusal("Interrupted. Run the command again to go on.", 130)
    except BrokenPipeError:
        raise
    except Exception as error:  # noqa: BLE001 - its text may quote the books
        return Output.refusal(workspace.keep_failure(error), 1)
    return reply


def main(argv: Sequence[str] | None = None) -> int:
    gc.set_threshold(200_000, 20, 100)  # Importing Dagster and Great Expectations otherwise keeps the collector busy.
    words = sys.argv[1:] if argv is None else argv
    if not words:
        parser().print_help(sys.stderr)
        return 2
    args = parser().parse_args(words, argparse.Namespace(home=None, json=False))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    progress.handlers = [logging.StreamHandler(sys.stderr)]
    progress.setLevel(logging.INFO)
    progress.propagate = False
    try:
        reply = _reply(args, Workspace.locate(args.home))
        if args.json and reply.data is not None:
            print(json.dumps(reply.data, default=str), flush=True)
        elif reply.text:
            print("\n".join(reply.text), flush=True)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    if reply.advice:
        print(reply.advice, file=sys.stderr)
    return reply.status
