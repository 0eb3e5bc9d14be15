"""The attempts, as an Inspect AI task. Inspect gives the providers, retries, concurrency and transcripts."""

import asyncio
import base64
import re
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import inspect_ai
from inspect_ai.dataset import Sample
from inspect_ai.model import (
    ChatMessage,
    ChatMessageTool,
    ChatMessageUser,
    Content,
    ContentImage,
    ContentText,
    Model,
    ModelOutput,
    ModelUsage,
)
from inspect_ai.scorer import Score, Scorer, Target, mean, scorer
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.tool import ToolCall, ToolInfo, ToolParams
from inspect_ai.util import EarlyStop

from harness.calibration.attempts.modes import ModelEpisode, Observation, prompt
from harness.calibration.attempts.tally import Tally
from harness.calibration.results.runs import Attempt, Limit, Setup, Tokens, Unscored

# How llama.cpp and vLLM say that the context is full. Inspect knows the hosted providers' ways.
_OVERFLOW = re.compile("exceeds the available context size|maximum context length")
_SCORES = ("score", "passed", "reconciliation", "diagnosis", "progress")


class _NotScored(Exception):
    def __init__(self, why: Unscored, cause: str) -> None:
        super().__init__(cause)
        self.why = why


@dataclass
class _Conversation:
    """One attempt. Its episode has a thread of its own, so that a slow tool holds up no other attempt."""

    model: Model
    setup: Setup
    tally: Tally
    state: TaskState
    thread: ThreadPoolExecutor
    tokens: Tokens = Tokens()  # noqa: RUF009 - it is frozen
    turns: int = 0

    async def call(self, work: Callable[..., Any], *arguments: object) -> Any:
        return await asyncio.get_running_loop().run_in_executor(self.thread, work, *arguments)

    async def play(self, episode: ModelEpisode) -> Limit | None:
        """Goes on until the episode ends, the model twice in a row calls no tool, or a limit is reached."""
        tools = [
            ToolInfo(name=tool.name, description=tool.description, parameters=ToolParams(**tool.input_schema))
            for tool in episode.tools
        ]
        self.state.messages = [ChatMessageUser(content=_content(episode.opening))]
        reminded = False
        while True:
            self.state.output = output = await self._generate(tools, episode.pictures_kept)
            if output.stop_reason == "model_length":
                if self.turns == 1:
                    raise _NotScored("too_long", "the task does not fit the model's context")
                return "context"
            self.state.messages.append(output.message)
            if calls := output.message.tool_calls:
                reminded = False
                for call in calls:
                    self.state.messages.append(await self._answer(episode, call))
            elif reminded or not tools:
                return "tokens" if output.stop_reason == "max_tokens" else None
            else:
                reminded = True
                self.state.messages.append(ChatMessageUser(content=prompt("reminder")))
            if episode.done():
                return None
            if self.tokens.total >= self.setup.token_limit:
                return "tokens"
            if self.turns >= self.setup.turn_limit:
                return "turns"

    async def _generate(self, tools: list[ToolInfo], pictures_kept: int) -> ModelOutput:
        if cause := self.tally.stopped:
            raise _NotScored("stopped", cause)
        try:
            output = await self.model.generate(_recent_screenshots(self.state.messages, pictures_kept), tools)
        except Exception as error:
            if not _OVERFLOW.search(_cause(error)):
                raise _NotScored("provider_error", _cause(error)) from error
            output = ModelOutput.from_content(self.setup.name, "", "model_length")
        usage = output.usage or ModelUsage()
        spent = Tokens(
            input=usage.input_tokens,
            output=usage.output_tokens,
            cache_read=usage.input_tokens_cache_read or 0,
            cache_write=usage.input_tokens_cache_write or 0,
        )
        self.tokens, self.turns = self.tokens + spent, self.turns + 1
        self.tally.spend(spent)
        if output.empty or output.stop_reason == "content_filter" or (output.error and output.stop_reason == "unknown"):
            raise _NotScored("provider_error", output.error or "the provider withheld the reply")
        if not spent.total and output.stop_reason != "model_length" and self.tally.cost_limit is not None:
            self.tally.halt("the provider reports no tokens, so the cost limit cannot be kept")
        return output

    async def _answer(self, episode: ModelEpisode, call: ToolCall) -> ChatMessageTool:
        if call.parse_error:
            seen = Observation(call.parse_error)
        else:
            seen = await self.call(episode.step, call.function, call.arguments)
        return ChatMessageTool(content=_content(seen), tool_call_id=call.id, function=call.function)


def evaluate(
    model: Model,
    setup: Setup,
    wanted: Sequence[tuple[str, int]],
    begin: Callable[[str], AbstractContextManager[ModelEpisode]],
    tally: Tally,
    connections: int,
    logs: Path,
) -> None:
    """Makes each wanted attempt, given as a task and its number there."""

    @solver(name=setup.mode)
    def attempting() -> Solver:
        async def solve(state: TaskState, generate: Generate) -> TaskState:
            with ThreadPoolExecutor(1) as thread:
                await _attempt(_Conversation(model, setup, tally, state, thread), begin)
            return state

        return solve

    samples = [Sample(task, id=f"{task}.{number}", metadata={"instance_id": task}) for task, number in wanted]
    task = inspect_ai.Task(samples, solver=attempting(), scorer=grader(), name="tieout", early_stopping=_Stop(tally))
    written = inspect_ai.eval(
        task,
        model=model,
        log_dir=str(logs),
        display="none",
        log_level="error",
        fail_on_error=False,
        max_samples=connections,
        log_realtime=False,
        log_header_only=True,
        ctl_server=False,
    )
    if not written or written[0].status == "cancelled":  # Inspect takes Ctrl-C for itself.
        raise KeyboardInterrupt
    if written[0].error:
        tally.halt(written[0].error.message[:300])


async def _attempt(talk: _Conversation, begin: Callable[[str], AbstractContextManager[ModelEpisode]]) -> None:
    instance_id, opened = talk.state.metadata["instance_id"], ExitStack()
    outcome: Mapping[str, Any] = {"unscored": "stopped", "cause": "interrupted"}
    try:
        episode = await talk.call(opened.enter_context, begin(instance_id))
        limit = await talk.play(episode)
        result = await talk.call(episode.grade, talk.state.output.completion)
        if result.error:
            raise _NotScored("harness_error", result.error)
        outcome = {"limit": limit, "cause": result.invalid, **result.model_dump(include=set(_SCORES))}
        talk.state.metadata["result"] = result.model_dump(mode="json")
    except Exception as error:
        outcome = {"unscored": error.why if isinstance(error, _NotScored) else "harness_error", "cause": _cause(error)}
        raise
    finally:
        talk.tally.add(Attempt(instance_id=instance_id, tokens=talk.tokens, turns=talk.turns, **outcome))
        talk.thread.submit(opened.close)


@scorer(metrics={name: [mean()] for name in _SCORES})
def grader() -> Scorer:
    async def score(state: TaskState, target: Target) -> Score:
        return Score(value={name: float(state.metadata["result"][name]) for name in _SCORES})

    return score


@dataclass
class _Stop:
    """Inspect's protocol for passing over the attempts that have not begun."""

    tally: Tally

    async def start_task(self, task: object, samples: object, epochs: int) -> str:
        return "limits"

    async def schedule_sample(self, id: str | int, epoch: int) -> EarlyStop | None:
        return EarlyStop(id=id, epoch=epoch, reason=self.tally.stopped) if self.tally.stopped else None

    async def complete_sample(self, id: str | int, epoch: int, scores: object) -> None:
        pass

    async def complete_task(self) -> dict[str, Any]:
        return {}


def _content(seen: Observation) -> str | list[Content]:
    if seen.png is None:
        return seen.text
    image = ContentImage(image=f"data:image/png;base64,{base64.b64encode(seen.png).decode()}")
    return [ContentText(text=seen.text), image] if seen.text else [image]


def _recent_screenshots(messages: Sequence[ChatMessage], kept: int) -> list[ChatMessage]:
    shown = [
        at for at, message in enumerate(messages) if any(isinstance(c, ContentImage) for c in message.content_list)
    ]
    old = set(shown[:-kept])
    return [
        message.model_copy(update={"content": f"{message.text}\n(screenshot removed)"}) if at in old else message
        for at, message in enumerate(messages)
    ]


def _cause(error: BaseException) -> str:
    """The provider's own words. Inspect wraps them, with the whole request."""
    if isinstance(error, _NotScored):
        return str(error)[:300]
    chain = [error]
    while chain[-1].__cause__:
        chain.append(chain[-1].__cause__)
    spoken = next((each for each in chain if not type(each).__module__.startswith(("inspect_ai", "tenacity"))), error)
    return " ".join(f"{type(spoken).__name__}: {spoken}".split())[:300]
