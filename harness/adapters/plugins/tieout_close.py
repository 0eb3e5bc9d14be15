"""The taskset `tieout-close`, for verifiers.

verifiers runs tools in a process of their own. So the episodes are held by the harness's HTTP server, in a thread of
the process that scores them, and the tools get only each episode's own token.
"""

import base64
import json
import secrets
import threading
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import httpx
import verifiers.v1 as vf
from mcp import types
from verifiers.v1.harnesses.null import NullHarness

from harness.adapters.tasks import OWN_TRANCHE, opened, prompt, split_of
from harness.environment import MAX_STEPS, Environment, ToolSchema
from harness.runner.stdio_tools import ToolOutput, mcp_result, mcp_tool
from harness.schema.results import HarnessError
from harness.server import access
from harness.server.episodes import Episodes
from harness.server.routes import application

__all__ = ["CloseEnv", "CloseTaskset", "ToolsOnly"]
_TOKEN = secrets.token_hex(32)
_METRICS = ("passed", "reconciliation", "diagnosis", "progress")


@cache
def _server(tranche: Path, graders: Path | None) -> str:
    """Its URL. The trainer decides how many episodes are open."""
    listener, url = access.listen("127.0.0.1", 0)
    app = application(Episodes(opened(tranche, graders), most=10**6), _TOKEN)
    threading.Thread(target=access.run, args=(app, listener), daemon=True).start()
    return url


async def _post(url: str, token: str, body: object = None) -> Any:
    # The server is on loopback, so it needs neither a proxy nor certificates, which are slow to load.
    async with httpx.AsyncClient(timeout=None, trust_env=False, verify=False) as client:
        response = await client.post(url, json=body, headers={"Authorization": f"Bearer {token}"})
    if response.is_error:
        raise HarnessError(response.text)
    return response.json()


class CloseState(vf.State):
    url: str = ""
    agent_token: str = ""
    tools: list[ToolSchema] = []
    done: bool = False


class CloseTools(vf.Toolset[vf.SharedToolsetConfig, CloseState]):
    TOOL_PREFIX = None

    def register(self, server: Any) -> None:
        server.list_tools, server.call_tool = self._with_state(self.list_tools), self._with_state(self.call_tool)

    async def list_tools(self) -> list[types.Tool]:
        return [mcp_tool(tool) for tool in self.state.tools]

    async def call_tool(self, name: str, arguments: dict[str, Any], context: object = None) -> types.CallToolResult:
        reply = await _post(f"{self.state.url}/step", self.state.agent_token, {"tool": name, "arguments": arguments})
        png, self.state.done = base64.b64decode(reply.pop("png", "")), reply["done"]
        text = json.dumps(
            {key: value for key, value in reply.items() if value}, ensure_ascii=False, separators=(",", ":")
        )
        return mcp_result(ToolOutput(text, reply["error"] is not None, reply["done"], png))


class CloseTaskConfig(vf.TaskConfig):
    tranche: Path = OWN_TRANCHE
    graders: Path | None = None
    max_steps: int = MAX_STEPS


class CloseConfig(vf.TasksetConfig):
    split: str = "train"
    task: CloseTaskConfig = CloseTaskConfig()


class CloseTask(vf.Task[vf.TaskData, CloseState, CloseTaskConfig]):
    async def setup(self, trace: vf.Trace, runtime: vf.Runtime) -> None:
        episodes = f"{_server(self.config.tranche, self.config.graders)}/episodes"
        made = await _post(episodes, _TOKEN, {"instance_id": self.data.id, "max_steps": self.config.max_steps})
        trace.state.url, trace.state.agent_token = f"{episodes}/{made['episode']}", made["agent_token"]
        trace.state.tools = [ToolSchema(**tool) for tool in made["tools"]]

    @vf.stop
    async def episode_over(self, trace: vf.Trace) -> bool:
        return bool(trace.state.done)

    @vf.reward
    async def close_score(self, trace: vf.Trace) -> float:
        result = await _post(f"{trace.state.url}/grade", _TOKEN)
        if result["error"]:
            raise HarnessError(result["error"])
        trace.record_metrics({name: float(result[name]) for name in _METRICS})
        return float(result["score"])


class CloseTaskset(vf.Taskset[CloseTask, CloseConfig]):
    @classmethod
    def toolsets(cls, config: CloseConfig) -> list[vf.Toolset]:
        return [CloseTools(vf.SharedToolsetConfig())]

    def load(self) -> Iterator[CloseTask]:
        config = self.config.task
        tranche = opened(config.tranche, config.graders)
        for record in split_of(tranche, self.config.split):
            opening = Environment(tranche.task_folder(record.instance_id), config.max_steps).reset()
            yield CloseTask(vf.TaskData(id=record.instance_id, prompt=prompt(opening)), config)


class ToolsOnly(NullHarness):
    """The default would give the model a shell, on the machine that holds the answers."""


class CloseEnvConfig(vf.SingleAgentEnvConfig):
    agent: vf.AgentConfig = vf.AgentConfig(runtime=vf.SubprocessConfig())  # The default is a hosted sandbox.


class CloseEnv(vf.SingleAgentEnv, vf.Env[CloseEnvConfig]):
    pass


if __name__ == "__main__":
    CloseTools.run()
