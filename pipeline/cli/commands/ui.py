"""`tieout ui`."""

import os
import signal
import socket
import subprocess
import sys
import time
import webbrowser
from argparse import ArgumentParser, Namespace

from books.problems import BadInput
from pipeline.cli.arguments import between
from pipeline.cli.commands import Output
from pipeline.workspace.errors import Refused
from pipeline.workspace.home import Workspace, progress

EXAMPLE = "--port 3000"
_HOST = "127.0.0.1"


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("--port", type=between(1, 65535), default=3000, help="default: %(default)s")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")


def run(args: Namespace, workspace: Workspace) -> Output:
    from pipeline.orchestration.runs import code_location, dagster_home

    home = dagster_home(workspace.require())
    try:
        socket.create_server((_HOST, args.port)).close()
    except OSError as error:
        raise BadInput(f"Port {args.port} cannot be used: {error.strerror}. Choose another with --port.") from None
    command = [sys.executable, "-P", "-m", "dagster_webserver", "--host", _HOST, "--port", str(args.port)]
    command += code_location(workspace)
    command += ["--dagster-log-level", "warning", "--code-server-log-level", "warning"]
    environment = {**os.environ, "DAGSTER_HOME": str(home), "TIEOUT_HOME": str(workspace.home)}

    signal.signal(signal.SIGTERM, signal.default_int_handler)  # Stops the server too, as Ctrl-C does.
    progress.info("Starting Dagster's web UI ...")
    with subprocess.Popen(command, env=environment, cwd=home, stdout=sys.stderr) as server:
        try:
            while server.poll() is None and not _answers(args.port):
                time.sleep(0.2)
            if server.poll() is None:
                progress.info("Open http://%s:%d. Press Ctrl-C to stop.", _HOST, args.port)
                if not args.no_browser:
                    webbrowser.open(f"http://{_HOST}:{args.port}")
            if server.wait():
                raise Refused("The web UI stopped with an error; see above.")
        except KeyboardInterrupt:
            server.terminate()
    return Output({"stopped": True}, [], "Stopped. Next: `tieout ui` starts it again.")


def _answers(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((_HOST, port)) == 0
