"""The routes. The server's token opens all of them, and an episode's own token only that episode's tools."""

import contextlib
from collections.abc import AsyncIterator
from typing import Any, TypeVar

import anyio
from mcp import types
from mcp.server.lowlevel import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from pydantic import BaseModel, ConfigDict, Field, ValidationError
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route
from starlette.types import Message, Receive, Scope, Send

from harness.environment import INSTRUCTIONS, MAX_ARGUMENT_BYTES, MAX_STEPS, Call
from harness.runner.stdio_tools import ToolOutput, mcp_result, mcp_tool
from harness.schema.results import HarnessError
from harness.schema.submission import causes
from harness.server.access import NO_TOKEN, bears
from harness.server.episodes import Episode, Episodes

MAX_REQUEST_BYTES = 2 * MAX_ARGUMENT_BYTES
_BODY_SECONDS = 30
_Model = TypeVar("_Model", bound=BaseModel)


class _NewEpisode(BaseModel):
    model_config = ConfigDict(extra="forbid")

    instance_id: str = Field(max_length=100)
    max_steps: int = Field(default=MAX_STEPS, ge=1, le=MAX_STEPS)


class _Step(Call):
    model_config = ConfigDict(extra="forbid")


class _Routes:
    def __init__(self, episodes: Episodes, token: str) -> None:
        self._episodes, self._token = episodes, token
        server: Server[Any] = Server(
            "tieout", version="1", instructions=INSTRUCTIONS, on_list_tools=self._tools, on_call_tool=self._call
        )
        # The URL names the episode, so MCP needs no session of its own, and a client may reconnect at will.
        self._mcp = StreamableHTTPSessionManager(server, json_response=True, stateless=True)

    async def tasks(self, request: Request) -> Response:
        self._require_token(request)
        fields = {"instance_id", "split", "level", "family"}
        return JSONResponse({"tasks": [each.model_dump(include=fields) for each in self._episodes.tranche.unpacked()]})

    async def open(self, request: Request) -> Response:
        self._require_token(request)
        asked = await _parsed(request, _NewEpisode)
        episode = await self._episodes.open(asked.instance_id, asked.max_steps)
        return JSONResponse(
            {
                "episode": episode.name,
                "agent_token": episode.agent_token,
                **episode.rollout.opening.model_dump(mode="json"),
                "tools": [tool.model_dump() for tool in episode.rollout.environment.tools],
            }
        )

    async def step(self, request: Request) -> Response:
        episode, call = self._episode(request), await _parsed(request, _Step)
        reply = await self._episodes.step(episode, call.tool, call.arguments)
        return JSONResponse(reply.model_dump(mode="json") | reply.picture())

    async def grade(self, request: Request) -> Response:
        self._require_token(request)
        return JSONResponse((await self._episodes.grade(self._episode(request))).model_dump(mode="json"))

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        """MCP over streamable HTTP."""

        async def received() -> Message:
            return unread.pop() if unread else await receive()

        request = Request(scope, receive)
        episode = self._episode(request)
        unread: list[Message] = [{"type": "http.request", "body": await _body(request)}]
        await self._mcp.handle_request({**scope, "episode": episode}, received, send)

    @contextlib.asynccontextmanager
    async def lifespan(self, app: Starlette) -> AsyncIterator[None]:
        async with self._mcp.run(), anyio.create_task_group() as tasks:
            tasks.start_soon(self._episodes.expire_idle)
            yield
            tasks.cancel_scope.cancel()

    async def _tools(self, context: Any, parameters: object) -> types.ListToolsResult:
        episode: Episode = context.request.scope["episode"]
        return types.ListToolsResult(tools=[mcp_tool(tool) for tool in episode.rollout.environment.tools])

    async def _call(self, context: Any, call: types.CallToolRequestParams) -> types.CallToolResult:
        reply = await self._episodes.step(context.request.scope["episode"], call.name, call.arguments)
        return mcp_result(ToolOutput.of(reply))

    def _require_token(self, request: Request) -> None:
        if not bears(request, self._token):
            raise HTTPException(401, NO_TOKEN, {"WWW-Authenticate": "Bearer"})

    def _episode(self, request: Request) -> Episode:
        episode = self._episodes.get(request.path_params["episode"])
        if not (episode and bears(request, episode.agent_token)):
            self._require_token(request)
        if episode is None:
            raise HTTPException(404, "There is no such episode. One is gone once it is graded, or idle for too long.")
        return episode


def application(episodes: Episodes, token: str) -> Starlette:
    routes = _Routes(episodes, token)
    return Starlette(
        routes=[
            Route("/tasks", routes.tasks),
            Route("/episodes", routes.open, methods=["POST"]),
            Route("/episodes/{episode}/step", routes.step, methods=["POST"]),
            Route("/episodes/{episode}/grade", routes.grade, methods=["POST"]),
            Route("/episodes/{episode}/mcp", routes, methods=["POST"]),
        ],
        exception_handlers={HTTPException: _refusal, HarnessError: _refusal},
        lifespan=routes.lifespan,
    )


def _refusal(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return JSONResponse({"error": error.detail}, error.status_code, error.headers)
    return JSONResponse({"error": str(error)}, 500)


async def _body(request: Request) -> bytes:
    body, too_large = bytearray(), HTTPException(413, f"A request may have at most {MAX_REQUEST_BYTES:,} bytes.")
    if int(request.headers.get("content-length", 0)) > MAX_REQUEST_BYTES:
        raise too_large
    try:
        with anyio.fail_after(_BODY_SECONDS):
            async for chunk in request.stream():
                body += chunk
                if len(body) > MAX_REQUEST_BYTES:
                    raise too_large
    except (TimeoutError, ClientDisconnect):
        raise HTTPException(408, f"Send the whole request within {_BODY_SECONDS} seconds.") from None
    return bytes(body)


async def _parsed(request: Request, model: type[_Model]) -> _Model:
    try:
        return model.model_validate_json(await _body(request))
    except ValidationError as error:
        fields = " and ".join(model.model_fields)
        raise HTTPException(400, f"{causes(error)[0][:500]}. Send a JSON object with {fields}.") from None
