"""For SkyRL-Gym. Importing this registers the environment `tieout`, and `rows` gives a dataset for it."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import skyrl_gym
from pydantic_core import from_json
from skyrl_gym.envs.base_text_env import BaseTextEnv

from harness.adapters.tasks import OWN_TRANCHE, opened, page, prompt, split_of, without_picture
from harness.environment import MAX_STEPS
from harness.rollout import Rollout

NAME = "tieout"
_CALL = re.compile(r"<tool_call>(.*?)(?:</tool_call>|\Z)", re.DOTALL)  # A stop string may take the last tag away.
_MALFORMED = json.dumps({"error": "A call is one JSON object, with name and arguments."})
_Messages = list[dict[str, str]]


def rows(
    tranche: Path | str = OWN_TRANCHE, split: str = "train", graders: Path | str | None = None
) -> list[dict[str, object]]:
    """One for each task. The environment adds the brief to its prompt."""
    own = opened(tranche, graders)
    shared = {"env_class": NAME, "tranche": str(own.folder.resolve()), "graders": str(own.graders.resolve())}
    empty = [{"role": "user", "content": ""}]
    return [{"prompt": empty, "instance_id": record.instance_id, **shared} for record in split_of(own, split)]


class CloseEnv(BaseTextEnv):
    """Text only. The last step has the reward: once the close is finished, no tool is called, or the turns run out."""

    def __init__(self, env_config: object = None, *, extras: Mapping[str, Any]) -> None:
        super().__init__()
        self.max_turns = extras.get("max_turns", MAX_STEPS)
        self._rollout = Rollout(opened(extras["tranche"], extras["graders"]), extras["instance_id"])

    def init(self, messages: _Messages) -> tuple[_Messages, dict[str, object]]:
        tools = "\n".join(tool.model_dump_json(exclude={"read_only"}) for tool in self._rollout.environment.tools)
        text = f"{prompt(self._rollout.opening)}\n{page('text_tools')}\n{tools}"
        return [*(message for message in messages if message["content"]), {"role": "user", "content": text}], {}

    def step(self, action: str) -> dict[str, object]:
        self.turns += 1
        replies = [self._reply(call) for call in _CALL.findall(action)]
        if not replies or self._rollout.done or self.turns >= self.max_turns:
            return {"observations": [], "reward": self._rollout.reward(), "done": True, "metadata": {}}
        text = "\n".join(f"<tool_response>{reply}</tool_response>" for reply in replies)
        return {"observations": [{"role": "user", "content": text}], "reward": 0.0, "done": False, "metadata": {}}

    def _reply(self, text: str) -> str:
        try:
            call = from_json(text.encode(errors="replace"))
        except ValueError:
            return _MALFORMED
        if not isinstance(call, dict) or not isinstance(call.get("name"), str):
            return _MALFORMED
        return without_picture(self._rollout.step(call["name"], call.get("arguments")))


skyrl_gym.register(id=NAME, entry_point=f"{__name__}:CloseEnv")
