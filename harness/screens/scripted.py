"""Records the reference solution of a task, through screens or through tools."""

from functools import partial
from pathlib import Path

from harness.environment import Environment
from harness.grader import grade_state
from harness.records import Record
from harness.screens.browser import Browser
from harness.screens.computer import Computer
from harness.screens.demonstrator import DEMONSTRATOR, demonstrate
from harness.screens.recorder import Recorder
from harness.screens.trajectory import Trajectory
from harness.task import Task


def record_screens(task: Path, record: Record, to: Path, browser: Browser, seed: int = 0) -> Trajectory:
    recorder = Recorder(to, partial(grade_state, Task.read(task), record), DEMONSTRATOR, "screens", seed)
    environment = Environment(task)
    environment.reset()
    with Computer(environment, seed, browser, recorder) as computer:
        demonstrate(computer, record.oracle.reference_submission)
    return recorder.close(environment.state)
