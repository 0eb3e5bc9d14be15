"""An OpenEnv server of a tranche's tasks, for the bearer of TIEOUT_SERVE_TOKEN."""

import argparse
import random
import sys
from pathlib import Path
from typing import Any

from openenv.core.env_server import Environment, Observation, State, create_fastapi_app
from openenv.core.env_server.mcp_types import CallToolAction, CallToolObservation, ListToolsObservation, Tool
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from harness import options
from harness.adapters.tasks import OWN_TRANCHE, prompt, split_of
from harness.environment import MAX_STEPS
from harness.rollout import Rollout
from harness.schema.results import HarnessError
from harness.server import access
from harness.tranche import Tranche

# OpenEnv has a reward only in a step's observation, so a trainer that stops early needs a step that ends the episode.
_END = Tool(name="end_episode", description="Ends the episode as it stands.", input_schema={"type": "object"})


class Opened(Observation):
    instance_id: str
    prompt: str
    tools: list[Tool]


class CloseEnvironment(Environment):
    SUPPORTS_CONCURRENT_SESSIONS = True

    def __init__(self, tranche: Tranche) -> None:
        super().__init__()
        self._tranche = tranche
        self._rollout: Rollout | None = None
        self._episode_id: str | None = None

    def reset(
        self,
        seed: int | None = None,
        episode_id: str | None = None,
        instance_id: str | None = None,
        split: str = "train",
        max_steps: int = MAX_STEPS,
    ) -> Opened:
        """Of the task named, or else of the one that the seed picks from the split."""
        instance_id = instance_id or random.Random(seed).choice(split_of(self._tranche, split)).instance_id
        self._rollout, self._episode_id = Rollout(self._tranche, instance_id, max_steps), episode_id
        return Opened(instance_id=instance_id, prompt=prompt(self._rollout.opening), tools=self._tools())

    def step(self, action: Any, timeout_s: float | None = None) -> Observation:
        if not isinstance(action, CallToolAction):
            return ListToolsObservation(tools=self._tools())
        if self._rollout is None:
            raise HarnessError("Call reset() first, on the same WebSocket.")
        was_over, result = self._rollout.done, None
        if action.tool_name == _END.name:
            self._rollout.grade()
        else:
            reply = self._rollout.step(action.tool_name, action.arguments)
            result = reply.model_dump(mode="json", exclude_defaults=True) | reply.picture()
        done = self._rollout.done
        reward = self._rollout.reward() if done and not was_over else 0.0  # Once, since trainers add rewards up.
        return CallToolObservation(tool_name=action.tool_name, result=result, done=done, reward=reward)

    @property
    def state(self) -> State:
        steps = self._rollout.environment.state.step if self._rollout else 0
        return State(episode_id=self._episode_id, step_count=steps)

    def _tools(self) -> list[Tool]:
        """Before a reset, those of the first task."""
        rollout = self._rollout or Rollout(self._tranche, self._tranche.unpacked()[0].instance_id)
        return [*(Tool(**tool.model_dump(exclude={"read_only"})) for tool in rollout.environment.tools), _END]


def application(tranche: Tranche, token: str, max_episodes: int) -> ASGIApp:
    app = create_fastapi_app(
        lambda: CloseEnvironment(tranche),
        CallToolAction,
        CallToolObservation,
        max_concurrent_envs=max_episodes,
        reset_observation_cls=Opened,
    )

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        allowed = scope["type"] == "lifespan" or access.bears(HTTPConnection(scope), token)
        await (app if allowed else JSONResponse({"error": access.NO_TOKEN}, 401))(scope, receive, send)

    return guarded


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m harness.adapters.openenv", description=__doc__)
    parser.add_argument("tranche", type=Path, nargs="?", default=OWN_TRANCHE, help="default: the harness's own")
    options.graders(parser)
    options.listener(parser)
    args = parser.parse_args()
    try:
        tranche = Tranche(args.tranche, args.graders)
        app = application(tranche, access.token_from_environment(), args.max_episodes)
        listener, url = access.listen(args.host, args.port)
    except HarnessError as error:
        print(error, file=sys.stderr)
        return 2
    print(f"Serving {len(tranche.unpacked()):,} tasks at {url}", file=sys.stderr, flush=True)
    access.run(app, listener)
    return 0


if __name__ == "__main__":
    sys.exit(main())
