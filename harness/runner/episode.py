"""One agent on one task: copy the task, offer the tools, run the agent, grade what it did."""

import os
import stat
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from harness.environment import Environment
from harness.runner.logged_tools import replay
from harness.runner.sandbox import Limits, Workplace, run_sandboxed, run_unsandboxed
from harness.runner.tool_socket import offered
from harness.schema.results import HarnessError, Result
from harness.schema.state import State
from harness.tranche import MAX_SUBMISSION_BYTES, Tranche, parse_answer


def run_episode(
    tranche: Tranche,
    instance_id: str,
    agent: Path,
    limits: Limits,
    sandbox: bool = True,
    mounts: Sequence[Path] = (),
    environment: Environment | None = None,
) -> tuple[Result, State]:
    """A recorder may give its own `environment` of the same task."""
    environment = environment or Environment(tranche.gradable_task(instance_id))
    if not agent.is_file() or not os.access(agent, os.X_OK):
        raise HarnessError(f"{agent} is not an executable file.")
    for mount in mounts:
        if not mount.exists():
            raise HarnessError(f"{mount} does not exist, so it cannot be mounted.")

    environment.reset()
    with tempfile.TemporaryDirectory(prefix="tieout-", ignore_cleanup_errors=True) as scratch:
        place = Workplace(agent.resolve(), Path(scratch, "task"), Path(scratch, "tools"))
        environment.lay_out(place.task)
        shared, secrets = [mount.absolute() for mount in mounts], [tranche.folder, tranche.graders]
        run = run_sandboxed(place, limits, shared, secrets) if sandbox else run_unsandboxed(place, limits)
        with offered(environment, place.tools) as offer, run as left:
            answer = None if left is None else read_answer(left / "submission.json")
            offer.wait = left is not None  # Once the time is up, no call can change the result.

    if left is None:
        stopped = f"the agent was stopped after {limits.seconds:g} seconds"
        result, state = Result(instance_id=instance_id, invalid=stopped), offer.state
    else:
        result, state = _graded(tranche, environment, answer), environment.state
    return result.model_copy(update={"sandbox": "bubblewrap" if sandbox else "none"}), state


def grade_logged(tranche: Tranche, instance_id: str, calls: Path, submission: Path) -> Result:
    """Of an agent that had the tools in its own container."""
    environment = Environment(tranche.gradable_task(instance_id))
    environment.reset()
    replay(environment, calls)
    return _graded(tranche, environment, read_answer(submission))


def host_episode(tranche: Tranche, instance_id: str, folder: Path, seconds: float) -> tuple[Result, State]:
    """For an agent that someone else starts in `folder`. It waits until that has finished the close with the tools."""
    environment = Environment(tranche.gradable_task(instance_id))
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise HarnessError(f"{folder} is not empty. Give a new or empty folder.")
    if folder.resolve().is_relative_to(tranche.folder.resolve()):
        raise HarnessError("Give a folder that is outside the tranche.")
    environment.reset()
    environment.lay_out(folder)
    deadline = time.monotonic() + seconds
    with offered(environment, folder / "tools"):
        while not environment.done and time.monotonic() < deadline:
            time.sleep(0.2)
    result = _graded(tranche, environment, read_answer(folder / "submission.json"))
    return result.model_copy(update={"sandbox": "none"}), environment.state


def _graded(tranche: Tranche, environment: Environment, answer: bytes | None) -> Result:
    """The work done with tools, or the file in its place if that work is unfinished."""
    state = environment.state
    if answer is None and not state.step:
        return Result(instance_id=state.instance_id, invalid="the agent used no tool and left no submission.json")
    if answer is not None and state.decision is None:
        submission = parse_answer(answer, state.instance_id)
        if isinstance(submission, Result):
            return submission
        environment.submit(submission)
    return tranche.grade_state(environment.state)


def read_answer(path: Path) -> bytes | None:
    try:
        # A link would be followed outside the sandbox, and a pipe would never end.
        with open(path, "rb", opener=lambda name, flags: os.open(name, flags | os.O_NOFOLLOW | os.O_NONBLOCK)) as file:
            return file.read(MAX_SUBMISSION_BYTES + 1) if stat.S_ISREG(os.fstat(file.fileno()).st_mode) else None
    except OSError:
        return None
