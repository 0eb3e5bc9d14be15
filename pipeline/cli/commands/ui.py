"""`tieout ui`."""

import os
import signal
import socket
import subprocess
import sys
import time
import webbrowser
from argparse import ArgumentParser, Namespace
from contextlib import suppress

from books.problems import BadInput
from pipeline.cli.arguments import between
from pipeline.cli.commands import Output
from pipeline.workspace.errors import Refused
from pipeline.workspace.home import Workspace, progress

EXAMPLE = "--port 3000"
_HOST = "127.0.0.1"
_LOOK_SECONDS = 2


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("--port", type=between(1, 65535), default=3000, help="default: %(default)s")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")


def run(args: Namespace, workspace: Workspace) -> Output:
    from pipeline.orchestration.runs import dagster_home
    from pipeline.orchestration.serving import standing_in_for_daemon, web_command

    home = dagster_home(workspace.require())
    try:
        socket.create_server((_HOST, args.port)).close()
    except OSError as error:
        raise BadInput(f"Port {args.port} cannot be used: {error.strerror}. Choose another with --port.") from None
    os.environ["TIEOUT_HOME"] = str(workspace.home)  # For each process that loads the definitions.
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # Stops the server too, as Ctrl-C does.
    progress.info("Starting Dagster's web UI ...")
    with subprocess.Popen(web_command(workspace, _HOST, args.port), cwd=home, stdout=sys.stderr) as server:
        try:
            with suppress(KeyboardInterrupt), standing_in_for_daemon(workspace) as attend:
                attend()
                while server.poll() is None and not _answers(args.port):
                    time.sleep(0.2)
                if server.poll() is None:
                    progress.info("Open http://%s:%d. Press Ctrl-C to stop.", _HOST, args.port)
                    if not args.no_browser:
                        webbrowser.open(f"http://{_HOST}:{args.port}")
                while server.poll() is None:
                    time.sleep(_LOOK_SECONDS)
                    attend()
                if server.returncode:
                    raise Refused("The web UI stopped with an error; see above.")
        finally:
            server.terminate()
    return Output({"stopped": True}, [], "Stopped. Next: `tieout ui` starts it again.")


def _answers(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((_HOST, port)) == 0
