"""One episode as an MCP server on standard input and output: what `harness/serve.sh` and `tieout serve` start.

The client is never sent a grade. It goes to a file or to standard error, once the episode can no longer change.
"""

import argparse
import os
import signal
import sys
import threading
from pathlib import Path
from typing import Any

import anyio
from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from harness import options
from harness.environment import INSTRUCTIONS, Environment, tool_schemas
from harness.results import HarnessError, Result
from harness.tranche import Tranche, find_task


class _Episode:
    def __init__(self, folder: Path, args: argparse.Namespace) -> None:
        self.environment = Environment(find_task(folder, args.instance))
        self.environment.reset()
        graded = args.graders or args.result or (folder / "graders").exists()
        self._tranche = Tranche(folder, args.graders) if graded else None
        self._state_file, self._result_file = args.state, args.result
        self._once = threading.Lock()
        self._concluded = False
        self.failure: str | None = None
        for path in filter(None, (args.state, args.result)):
            _append(path, "")  # Fails now, and not after the agent's work.
        if not graded and not args.state:
            print("Nothing will be graded or kept: name --graders, or keep the work with --state.", file=sys.stderr)

    def conclude(self) -> None:
        """Keeps and grades the state, once. A client that only listed the tools had no episode."""
        with self._once:
            state = self.environment.state
            if self._concluded or not state.step:
                return
            self._concluded = True
            if self._state_file:
                _append(self._state_file, state.model_dump_json() + "\n")
            if self._tranche is None:
                return
            result = (
                Result.failure(state.instance_id, self.failure) if self.failure else self._tranche.grade_state(state)
            )
            if self._result_file:
                _append(self._result_file, result.model_dump_json() + "\n")
            else:
                print(result.model_dump_json(), file=sys.stderr, flush=True)


def _append(path: Path, text: str) -> None:
    try:
        with path.open("ab", buffering=0) as file:  # One write, so that servers can share a file.
            file.write(text.encode())
    except OSError as error:
        raise HarnessError(f"{path} cannot be written: {error.strerror}.") from None


def _server(episode: _Episode) -> Server[Any]:
    async def list_tools(context: object, parameters: object) -> types.ListToolsResult:
        tools = [
            types.Tool(
                name=tool.name,
                description=tool.description,
                input_schema=tool.input_schema,
                annotations=types.ToolAnnotations(read_only_hint=tool.read_only),
            )
            for tool in tool_schemas()
        ]
        return types.ListToolsResult(tools=tools)

    async def call_tool(context: object, call: types.CallToolRequestParams) -> types.CallToolResult:
        try:
            async with in_order:
                reply = await anyio.to_thread.run_sync(episode.environment.step, call.name, call.arguments)
        except Exception as error:  # noqa: BLE001 - it goes to the result, and not to the agent
            episode.failure = f"A tool failed: {error!r}"
            return types.CallToolResult(content=[types.TextContent(text="The harness failed.")], is_error=True)
        if reply.done:
            await anyio.to_thread.run_sync(episode.conclude)
        return types.CallToolResult(content=[types.TextContent(text=reply.text())], is_error=reply.error is not None)

    in_order = anyio.Lock()
    return Server("tieout", version="1", instructions=INSTRUCTIONS, on_list_tools=list_tools, on_call_tool=call_tool)


def serve(folder: Path, args: argparse.Namespace) -> None:
    """Serves until the client leaves. `args` are those of `options.server`."""
    episode = _Episode(folder, args)

    async def stop_on_signal() -> None:
        with anyio.open_signal_receiver(signal.SIGTERM, signal.SIGINT) as signals:
            async for number in signals:
                episode.conclude()
                os._exit(128 + number)  # The thread that reads standard input cannot be cancelled.

    async def run() -> None:
        server = _server(episode)
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(stop_on_signal)
            async with stdio_server() as (requests, replies):
                await server.run(requests, replies, server.create_initialization_options())
            tasks.cancel_scope.cancel()

    try:
        anyio.run(run)
    finally:
        episode.conclude()


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="bash harness/serve.sh",
        description="Serves one task's tools over MCP, on standard input and output.",
        epilog="example: bash harness/serve.sh --instance TASK_0123456789abcdef --result ~/results.jsonl",
    )
    options.server(parser)
    try:
        serve(Path(__file__).resolve().parents[1], parser.parse_args())
    except HarnessError as error:
        print(error, file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
