"""The `tieout` command: its parser, its output and its exit status. Each command is in `commands/`."""

import argparse
import atexit
import gc
import io
import json
import logging
import os
import sys
from collections.abc import Callable, Sequence
from importlib.metadata import version
from pathlib import Path

from books.problems import BadInput
from harness.schema.results import HarnessError
from pipeline.cli.command_list import GROUPS, command_module
from pipeline.cli.commands import Output
from pipeline.workspace.errors import Refused
from pipeline.workspace.home import Workspace, progress

_AS_WRITTEN = argparse.RawDescriptionHelpFormatter  # An example that is wrapped cannot be pasted.


def _shared() -> argparse.ArgumentParser:
    """The options that may come before the command or after it."""
    shared = argparse.ArgumentParser(add_help=False, argument_default=argparse.SUPPRESS)
    shared.add_argument("--home", type=Path, metavar="DIR", help="the workspace; default: TIEOUT_HOME, or .tieout")
    shared.add_argument("--json", action="store_true", help="print one JSON object")
    return shared


def _top() -> tuple[argparse.ArgumentParser, Callable[..., argparse.ArgumentParser]]:
    """A parser with no command yet, and the function that adds one."""
    top = argparse.ArgumentParser(
        prog="tieout",
        parents=[_shared()],
        description="Turns a business's books into pseudonymised month-end-close tasks, graded to the cent.",
        epilog="Start with `tieout demo`. Exit status: 0 success, 1 a check or gate says no, 2 bad input or usage.",
    )
    top.add_argument("--version", action="version", version=f"tieout {version('tieout')}")
    return top, top.add_subparsers(dest="command", required=True, metavar="COMMAND").add_parser


def _outline() -> argparse.ArgumentParser:
    """Knows the commands only by name and summary: enough for `tieout --help`, and to tell which is asked for."""
    top, add_parser = _top()
    for group in GROUPS:
        for name, summary in group.summaries.items():
            add_parser(name, help=summary, add_help=False)
    return top


def parser(only: str | None = None) -> argparse.ArgumentParser:
    """Of every command, or of `only` that one."""
    top, add_parser = _top()

    def command(name: str, about: str, example: str) -> argparse.ArgumentParser:
        epilog = f"example: tieout {name} {example}".rstrip()
        return add_parser(
            name, parents=[_shared()], help=about, description=about, epilog=epilog, formatter_class=_AS_WRITTEN
        )

    for group in GROUPS:
        group.declare(command, only)
    return top


def _folder(workspace: Workspace, given: Path) -> Path:
    """A name that no file or folder has may be the label of one of the workspace's tranches."""
    if not given.exists() and len(given.parts) == 1:
        for folder in (workspace.released(given.name), workspace.candidate(given.name)):
            if folder.is_dir():
                progress.info("Reading %s", folder)
                return folder
    return given


def _run(args: argparse.Namespace, workspace: Workspace) -> Output:
    try:
        if "folder" in args:
            args.folder = _folder(workspace, args.folder)
        output: Output = command_module(args.command).run(args, workspace)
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
    return output


def main(argv: Sequence[str] | None = None) -> int:
    gc.set_threshold(200_000, 20, 100)  # Importing Dagster and Great Expectations otherwise keeps the collector busy.
    atexit.register(gc.freeze)  # Collecting their objects at exit would take two seconds.
    words = sys.argv[1:] if argv is None else argv
    if not words:
        _outline().print_help(sys.stderr)
        return 2
    asked_for = _outline().parse_known_args(words)[0].command
    args = parser(asked_for).parse_args(words, argparse.Namespace(home=None, json=False))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    progress.handlers = [logging.StreamHandler(sys.stderr)]
    progress.setLevel(logging.INFO)
    progress.propagate = False
    try:
        output = _run(args, Workspace.locate(args.home))
        if args.json and output.data is not None:
            print(json.dumps(output.data, default=str), flush=True)
        elif output.text:
            print("\n".join(output.text), flush=True)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    if output.advice:
        print(output.advice, file=sys.stderr)
    return output.status
