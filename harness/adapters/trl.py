"""For TRL's `GRPOTrainer`: give it `train_dataset=dataset()` and `environment_factory=environments()`."""

import inspect
import io
import json
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from datasets import Dataset
from PIL import Image

from harness.adapters.tasks import OWN_TRANCHE, opened, prompt, split_of, without_picture
from harness.environment import MAX_STEPS, ToolSchema
from harness.rollout import Rollout
from harness.tranche import Tranche

_TYPES = {"string": str, "integer": int, "boolean": bool, "array": list, "object": dict}


def dataset(tranche: Path | str = OWN_TRANCHE, split: str = "train", graders: Path | str | None = None) -> Dataset:
    """A row for each task. The environment adds the brief to its prompt."""
    empty = [{"role": "user", "content": ""}]
    own = opened(tranche, graders)
    names = (record.instance_id for record in split_of(own, split))
    return Dataset.from_list([{"prompt": empty, "instance_id": n, "environment": _tool_sets(own)[0][n]} for n in names])


def environments(
    tranche: Path | str = OWN_TRANCHE,
    graders: Path | str | None = None,
    max_steps: int = MAX_STEPS,
    pictures: bool = False,
) -> dict[str, type]:
    """One for each set of tools that the tasks offer. With `pictures`, the model must take images."""

    class Close:
        """TRL offers every public method as a tool, except `reset` and `get_reward`."""

        def reset(self, instance_id: str, **row: object) -> str:
            self._rollout = Rollout(opened(tranche, graders), instance_id, max_steps)
            return prompt(self._rollout.opening)

        def get_reward(self) -> float | None:
            """None, which TRL leaves out, if the harness failed."""
            return self._rollout.grade().score

        def _call(self, tool: str, arguments: dict[str, object]) -> object:
            reply = self._rollout.step(tool, arguments)
            if not (pictures and reply.png):
                return without_picture(reply)
            image = Image.open(io.BytesIO(reply.png)).convert("RGB")
            return [{"type": "text", "text": reply.text()}, {"type": "image", "image": image}]

    sets = _tool_sets(opened(tranche, graders))[1]
    return {name: type(name, (Close,), {tool.name: _method(tool) for tool in tools}) for name, tools in sets.items()}


@cache
def _tool_sets(tranche: Tranche) -> tuple[dict[str, str], dict[str, tuple[ToolSchema, ...]]]:
    """The name of each task's set of tools, and the sets by name."""
    names, sets = {}, {}
    for record in tranche.unpacked():
        tools = Rollout(tranche, record.instance_id).environment.tools
        names[record.instance_id] = name = f"{record.family}_with_{len(tools)}_tools"
        sets[name] = tools
    return names, sets


def _method(tool: ToolSchema) -> Callable[..., object]:
    """TRL reads a tool's schema from its signature and docstring. What a type cannot say goes in the docstring."""

    def method(self: Any, /, **arguments: object) -> object:
        return self._call(tool.name, arguments)

    parameters, lines = [inspect.Parameter("self", inspect.Parameter.POSITIONAL_ONLY)], []
    for name, schema in tool.input_schema["properties"].items():
        shape = schema.get("anyOf", [schema])[0]
        default = inspect.Parameter.empty if name in tool.input_schema.get("required", ()) else None
        kind = _TYPES[shape["type"]]
        parameters.append(inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=kind))
        details = {key: shape[key] for key in ("enum", "format", "items", "properties") if key in shape}
        about = [schema.get("description", name.replace("_", " ")), *([json.dumps(details)] if details else [])]
        lines.append(f"    {name}: {'. '.join(about)}")
    method.__name__, method.__doc__ = tool.name, "\n".join([tool.description, "", "Args:", *lines])
    method.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters[1:]}
    method.__dict__["__signature__"] = inspect.Signature(parameters)
    return method
