"""The attempts, as an Inspect AI task. Inspect gives the providers, retries, concurrency and transcripts."""

import asyncio
import logging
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
    Model,
    ModelOutput,
    ModelUsage,
)
from inspect_ai.scorer import Score, Scorer, Target, mean, scorer
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.tool import ToolCall, ToolInfo, ToolParams
from inspect_ai.util import EarlyStop

from harness.calibration.attempts.messages import content_of, recorded, with_recent_pictures
from harness.calibration.attempts.modes import ModelEpisode, Observation, prompt
from harness.calibration.attempts.tally import Tally
from harness.calibration.results.runs import Attempt, Limit, Setup, Tokens, Unscored, matter_outcomes
from harness.calibration.results.trajectories import ModelTrajectory, keep_trajectory
from harness.schema.results import Result

# How llama.cpp and vLLM say that the context is full. Inspect knows the hosted providers' ways.
_OVERFLOW = re.compile("exceeds the available context size|maximum context length")
_CUTS_PROMPTS, _MOST_CHARACTERS_PER_TOKEN = "ollama/", 8  # It gives no error when a prompt is too long.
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
    tokens_read: int = 0  # At the last turn.

    async def call(self, work: Callable[..., Any], *arguments: object) -> Any:
        return await asyncio.get_running_loop().run_in_executor(self.thread, work, *arguments)

    async def play(self, episode: ModelEpisode) -> Limit | None:
        """Goes on until the episode ends, the model twice in a row calls no tool, or a limit is reached."""
        tools = [
            ToolInfo(name=tool.name, description=tool.description, parameters=ToolParams(**tool.input_schema))
            for tool in episode.tools
        ]
        self.state.messages = [ChatMessageUser(content=content_of(episode.opening))]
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
        sent = with_recent_pictures(self.state.messages, pictures_kept)
        try:
            output = await self.model.generate(sent, tools)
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
        if self.setup.model.startswith(_CUTS_PROMPTS) and self._was_cut(sent, spent.total - spent.output):
            raise _NotScored("too_long", "Ollama cut the prompt to fit its context; raise OLLAMA_CONTEXT_LENGTH")
        return output

    def _was_cut(self, sent: Sequence[ChatMessage], tokens_read: int) -> bool:
        """The server read far too few tokens for the text, or no more than it read of an earlier part of it."""
        has_grown = tokens_read > self.tokens_read or sent != self.state.messages
        self.tokens_read, characters = tokens_read, sum(len(message.text) for message in sent)
        return tokens_read > 0 and (not has_grown or characters > _MOST_CHARACTERS_PER_TOKEN * tokens_read)

    async def _answer(self, episode: ModelEpisode, call: ToolCall) -> ChatMessageTool:
        if call.parse_error:
            seen = Observation(call.parse_error)
        else:
            seen = await self.call(episode.step, call.function, call.arguments)
        return ChatMessageTool(content=content_of(seen), tool_call_id=call.id, function=call.function)


def evaluate(
    model: Model,
    setup: Setup,
    wanted: Sequence[tuple[str, int]],
    begin: Callable[[str], AbstractContextManager[ModelEpisode]],
    tally: Tally,
    connections: int,
    logs: Path,
    confirms: bool = False,
) -> None:
    """Makes each wanted attempt, given as a task and its number there. Trajectories are kept beside `logs`."""

    @solver(name=setup.mode)
    def attempting() -> Solver:
        async def solve(state: TaskState, generate: Generate) -> TaskState:
            with ThreadPoolExecutor(1) as thread:
                await _attempt(_Conversation(model, setup, tally, state, thread), begin, logs.parent, confirms)
            return state

        return solve

    samples = [Sample(task, id=f"{task}.{number}", metadata={"instance_id": task}) for task, number in wanted]
    task = inspect_ai.Task(samples, solver=attempting(), scorer=grader(), name="tieout", early_stopping=_Stop(tally))
    logging.getLogger("inspect_ai").addHandler(warnings := _Warnings(tally.say))
    try:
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
    finally:
        logging.getLogger("inspect_ai").removeHandler(warnings)
    if not written or written[0].status == "cancelled":  # Inspect takes Ctrl-C for itself.
        raise KeyboardInterrupt
    if written[0].error:
        tally.halt(written[0].error.message[:300])


async def _attempt(
    talk: _Conversation, begin: Callable[[str], AbstractContextManager[ModelEpisode]], run: Path, confirms: bool
) -> None:
    instance_id, opened = talk.state.metadata["instance_id"], ExitStack()
    outcome: Mapping[str, Any] = {"unscored": "stopped", "cause": "interrupted"}
    try:
        episode = await talk.call(opened.enter_context, begin(instance_id))
        limit = await talk.play(episode)
        result = await talk.call(episode.grade, talk.state.output.completion)
        if result.error:
            raise _NotScored("harness_error", result.error)
        kept = await talk.call(_kept, talk, episode, result, run)
        outcome = {"limit": limit, "cause": result.invalid, **result.model_dump(include=set(_SCORES)), **kept}
        talk.state.metadata["result"] = result.model_dump(mode="json")
    except Exception as error:
        outcome = {"unscored": error.why if isinstance(error, _NotScored) else "harness_error", "cause": _cause(error)}
        raise
    finally:
        attempt = Attempt(instance_id=instance_id, tokens=talk.tokens, turns=talk.turns, confirms=confirms, **outcome)
        talk.tally.add(attempt)
        talk.thread.submit(opened.close)


def _kept(talk: _Conversation, episode: ModelEpisode, result: Result, run: Path) -> dict[str, object]:
    """Writes the trajectory, and gives what the attempt's line says of it and of the task."""
    if not (subject := episode.subject):
        return {}
    messages, pictures = recorded(talk.state.messages)
    trajectory = ModelTrajectory(
        instance_id=subject.record.instance_id,
        model=talk.setup.name,
        mode=talk.setup.mode,
        tools=[*episode.tools],
        messages=messages,
        state=subject.state(),
        result=result,
    )
    return {
        "task_sha256": subject.task_sha256,
        "operator": subject.record.source.operator,
        "dials": subject.record.dials,
        "matters": matter_outcomes(subject.record, result),
        "trajectory": keep_trajectory(run, trajectory, pictures),
    }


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


class _Warnings(logging.Handler):
    """Says each of Inspect's warnings once. One may be that the provider dropped part of the conversation."""

    def __init__(self, say: Callable[[str], None]) -> None:
        super().__init__(logging.WARNING)
        self._say, self._said = say, set[str]()

    def emit(self, record: logging.LogRecord) -> None:
        if record.name.startswith("inspect_ai.model") and (text := record.getMessage()[:300]) not in self._said:
            self._said.add(text)
            self._say(f"Inspect warns: {text}")


def _cause(error: BaseException) -> str:
    """The provider's own words. Inspect wraps them, with the whole request."""
    if isinstance(error, _NotScored):
        return str(error)[:300]
    chain = [error]
    while chain[-1].__cause__:
        chain.append(chain[-1].__cause__)
    spoken = next((each for each in chain if not type(each).__module__.startswith(("inspect_ai", "tenacity"))), error)
    return " ".join(f"{type(spoken).__name__}: {spoken}".split())[:300]
