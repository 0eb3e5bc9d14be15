"""Offers an environment's tools on a Unix socket: one JSON line each way for each connection."""

import contextlib
import json
import shutil
import socketserver
import threading
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from harness.environment import INSTRUCTIONS, MAX_ARGUMENT_BYTES, Call, Environment
from harness.runner.inside import tieout_tools
from harness.schema.results import HarnessError
from harness.schema.state import State
from harness.schema.submission import causes

_MAX_REQUEST_BYTES = 2 * MAX_ARGUMENT_BYTES


@dataclass
class Offer:
    state: State  # After the last call that was answered. It can be read while another is running.
    wait: bool = True  # Whether the end of the offer waits for a call that is running.


@contextlib.contextmanager
def offered(environment: Environment, folder: Path) -> Iterator[Offer]:
    """Makes `folder`, with the socket and its client. Requests are taken one at a time, so a flood only waits."""
    failures: list[Exception] = []
    offer = Offer(environment.state)

    class Handler(socketserver.StreamRequestHandler):
        timeout = 5

        def handle(self) -> None:
            with contextlib.suppress(OSError):  # The agent hung up.
                request = self.rfile.readline(_MAX_REQUEST_BYTES)
                try:
                    reply = _answer(environment, request, folder)
                    offer.state = environment.state
                except Exception as error:  # noqa: BLE001 - raised below, where the agent cannot read it
                    failures.append(error)
                    reply = json.dumps({"error": "The harness failed."})
                self.wfile.write(reply.encode() + b"\n")

    folder.mkdir()
    shutil.copyfile(tieout_tools.__file__, folder / "tieout_tools.py")
    (folder / "tieout_tools.py").chmod(0o755)
    (folder / "tieout-tools").symlink_to("tieout_tools.py")
    with tieout_tools.socket_address(folder) as address:
        server = socketserver.UnixStreamServer(address, Handler)

    def serve() -> None:
        with server:
            server.serve_forever(0.02)

    threading.Thread(target=serve, daemon=True).start()
    try:
        yield offer
    finally:
        (stopping := threading.Thread(target=server.shutdown, daemon=True)).start()
    if offer.wait:
        stopping.join()
    if failures:
        raise HarnessError(f"A tool failed: {failures[0]!r}") from failures[0]


def _answer(environment: Environment, request: bytes, folder: Path) -> str:
    try:
        call = Call.model_validate_json(request)
    except ValidationError as error:
        form = f'Send one line of under {MAX_ARGUMENT_BYTES:,} bytes: {{"tool": NAME, "arguments": {{}}}}'
        return json.dumps({"error": f"{causes(error)[0]}. {form}"})
    if call.tool == "list":
        return json.dumps({"instructions": INSTRUCTIONS, "tools": [tool.model_dump() for tool in environment.tools]})
    if call.tool == "receive":
        environment.lay_out(folder / tieout_tools.ARRIVED)
        return "{}"
    reply = environment.step(call.tool, call.arguments)
    return json.dumps(json.loads(reply.text()) | reply.picture()) if reply.png else reply.text()
