"""Runs a command that was parsed: its errors, its output and its exit status."""

import argparse
import io
import json
import logging
import os
import sys
from contextlib import suppress
from pathlib import Path

from books.problems import BadInput
from harness.schema.results import HarnessError
from pipeline.cli.command_list import command_module
from pipeline.cli.commands import Output
from pipeline.workspace.errors import Refused
from pipeline.workspace.home import Workspace, progress


class _ToStandardError(logging.Handler):
    """Looks the stream up for each line, since a progress bar stands in for it while it is drawn."""

    def emit(self, record: logging.LogRecord) -> None:
        with suppress(OSError, ValueError):  # A reader that has left must not stop the work.
            sys.stderr.write(f"{self.format(record)}\n")
            sys.stderr.flush()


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


def run_and_print(args: argparse.Namespace) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    progress.handlers = [_ToStandardError()]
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
