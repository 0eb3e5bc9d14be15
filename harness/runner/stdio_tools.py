"""Offers one episode's tools over MCP, on standard input and output."""

import base64
import os
import signal
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import anyio
from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

from harness.environment import INSTRUCTIONS, Environment, Reply, ToolSchema

Conclude = Callable[[str | None], None]


@dataclass(frozen=True)
class ToolOutput:
    text: str
    failed: bool
    done: bool
    png: bytes | None = None

    @classmethod
    def of(cls, reply: Reply) -> "ToolOutput":
        return cls(reply.text(), reply.error is not None, reply.done, reply.png)


def serve_tools(environment: Environment, conclude: Conclude) -> None:
    def step(tool: str, arguments: Mapping[str, Any] | None) -> ToolOutput:
        return ToolOutput.of(environment.step(tool, arguments))

    offer_over_stdio(environment.tools, INSTRUCTIONS, step, conclude)


def offer_over_stdio(
    tools: Sequence[ToolSchema],
    instructions: str,
    step: Callable[[str, Mapping[str, Any] | None], ToolOutput],
    conclude: Conclude,
) -> None:
    """Serves until the client leaves. Calls are taken one at a time.

    `conclude` is called, perhaps more than once, when the episode can no longer change. It is given the failure of
    the harness, if there was one.
    """
    failure: str | None = None

    async def list_tools(context: object, parameters: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[mcp_tool(tool) for tool in tools])

    async def call_tool(context: object, call: types.CallToolRequestParams) -> types.CallToolResult:
        nonlocal failure
        async with in_order:
            try:
                output = await anyio.to_thread.run_sync(step, call.name, call.arguments)
            except Exception as error:  # noqa: BLE001 - it goes to the result, and not to the agent
                failure, output = (
                    f"A tool failed: {error!r}",
                    ToolOutput("The harness failed.", failed=True, done=False),
                )
            if output.done:
                await anyio.to_thread.run_sync(conclude, failure)
        return mcp_result(output)

    async def stop_on_signal() -> None:
        with anyio.open_signal_receiver(signal.SIGTERM, signal.SIGINT) as signals:
            async for number in signals:
                conclude(failure)
                os._exit(128 + number)  # The thread that reads standard input cannot be cancelled.

    async def run() -> None:
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(stop_on_signal)
            async with stdio_server() as (requests, replies):
                await server.run(requests, replies, server.create_initialization_options())
            tasks.cancel_scope.cancel()

    in_order = anyio.Lock()
    server: Server[Any] = Server(
        "tieout", version="1", instructions=instructions, on_list_tools=list_tools, on_call_tool=call_tool
    )
    try:
        anyio.run(run)
    finally:
        conclude(failure)


def mcp_result(output: ToolOutput) -> types.CallToolResult:
    content: list[types.ContentBlock] = [types.TextContent(text=output.text)]
    if output.png:
        content.append(types.ImageContent(data=base64.b64encode(output.png).decode(), mime_type="image/png"))
    return types.CallToolResult(content=content, is_error=output.failed)


def mcp_tool(tool: ToolSchema) -> types.Tool:
    hints = types.ToolAnnotations(read_only_hint=tool.read_only)
    return types.Tool(name=tool.name, description=tool.description, input_schema=tool.input_schema, annotations=hints)
