"""`tieout-tools` in a container that holds one task and no runner:  python -m harness.runner.logged_tools TASK WORDS...

The first call starts an environment in the background, which logs every call. The verifier makes those calls again in
a container of its own, so an approval counts only if the controller gives it there too.
"""

import contextlib
import fcntl
import json
import os
import shutil
import socket
import sys
import threading
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

from harness.runner.inside.tieout_tools import socket_address

if TYPE_CHECKING:  # Importing it takes a second, which only the first call should pay.
    from harness.environment import Environment, Reply

LOG = "tool_calls.jsonl"


def replay(environment: "Environment", log: Path) -> None:
    """The agent can write to the log, so a line that is not a call is passed over."""
    from harness.environment import MAX_ARGUMENT_BYTES, Call

    reading = {tool.name for tool in environment.tools if tool.read_only}
    if log.is_symlink() or not log.is_file():
        return
    with log.open("rb") as file:
        while not environment.done and (line := file.readline(2 * MAX_ARGUMENT_BYTES)):
            try:
                call = Call.model_validate_json(line)
            except ValueError:
                continue
            # Reading changes nothing but the time, as does a call of no tool, which is quicker.
            environment.step("" if call.tool in reading else call.tool, call.arguments)


def _host(task: Path, tools: Path, ready: int) -> None:
    from harness.environment import Environment
    from harness.runner.tool_socket import offered

    class Logged(Environment):
        log: Path | None = None

        def step(self, tool: str, arguments: Mapping[str, object] | None = None) -> "Reply":
            reply = super().step(tool, arguments)
            if self.log:
                with self.log.open("a") as file:
                    file.write(json.dumps({"tool": tool, "arguments": arguments or {}}) + "\n")
            return reply

    environment = Logged(task)
    environment.reset()
    replay(environment, task / LOG)  # Some runtimes end every process along with the command that started it.
    environment.log = task / LOG
    shutil.rmtree(tools, ignore_errors=True)
    with offered(environment, tools):
        for stream in (0, 1, 2):  # Or whoever reads the first call's output would wait for this process.
            os.dup2(os.open(os.devnull, os.O_RDWR), stream)
        os.write(ready, b"+")
        threading.Event().wait()


def _is_up(tools: Path) -> bool:
    with contextlib.suppress(OSError), socket.socket(socket.AF_UNIX) as probe, socket_address(tools) as address:
        probe.connect(address)
        return True
    return False


def main(task: Path, words: list[str]) -> NoReturn:
    tools = task / ".tools"  # Not under TMPDIR, which an MCP client does not pass on.
    with tools.with_suffix(".lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not _is_up(tools):
            waiting, ready = os.pipe()
            if not (host := os.fork()):
                lock.close()
                os.setsid()
                _host(task, tools, ready)
            os.close(ready)
            if not os.read(waiting, 1):
                sys.exit(2)
            (tools / "pid").write_text(str(host))
    os.execv(sys.executable, [sys.executable, "-B", str(tools / "tieout_tools.py"), *words])


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
