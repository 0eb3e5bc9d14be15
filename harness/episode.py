"""One agent on one task: copy the task, run the agent, grade what it left."""

import os
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

from harness.results import Result
from harness.sandbox import run_sandboxed, run_unsandboxed
from harness.tranche import MAX_SUBMISSION_BYTES, HarnessError, Tranche


def run_episode(
    tranche: Tranche, instance_id: str, agent: Path, seconds: float, sandbox: bool = True, mounts: Sequence[Path] = ()
) -> Result:
    if instance_id not in tranche.records:
        raise HarnessError("This tranche has no such task. Its ids are in tasks/instances.jsonl.")
    if not agent.is_file() or not os.access(agent, os.X_OK):
        raise HarnessError(f"{agent} is not an executable file.")
    for mount in mounts:
        if not mount.exists():
            raise HarnessError(f"{mount} does not exist, so it cannot be mounted.")

    with tempfile.TemporaryDirectory(prefix="tieout-episode-", ignore_cleanup_errors=True) as scratch:
        # Plain copies: links and file times would show which file the injector wrote.
        folder = Path(scratch, "task")
        shutil.copytree(tranche.task_folder(instance_id), folder, copy_function=shutil.copyfile)
        folder.chmod(0o700)
        if sandbox:
            shared = [mount.absolute() for mount in mounts]
            in_time = run_sandboxed(agent.resolve(), folder, seconds, shared, [tranche.folder, tranche.graders])
        else:
            in_time = run_unsandboxed(agent.resolve(), folder, seconds)

        if not in_time:
            result = Result(instance_id=instance_id, invalid=f"the agent was stopped after {seconds:g} seconds")
        elif (answer := read_answer(folder / "submission.json")) is None:
            result = Result(instance_id=instance_id, invalid="the agent left no readable file submission.json")
        else:
            result = tranche.grade(answer, instance_id)
    return result.model_copy(update={"sandbox": "bubblewrap" if sandbox else "none"})


def read_answer(path: Path) -> bytes | None:
    try:
        # A link would be followed outside the sandbox, and a pipe would never end.
        if path.is_symlink() or not path.is_file():
            return None
        with path.open("rb") as file:
            return file.read(MAX_SUBMISSION_BYTES + 1)
    except OSError:
        return None
