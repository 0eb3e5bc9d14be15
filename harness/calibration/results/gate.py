"""The difficulty gate: each task's stamp, and the tasks that are too easy."""

from collections import defaultdict
from collections.abc import Sequence

from harness.calibration.results.figures import passes
from harness.calibration.results.runs import Run
from harness.calibration.settings import Settings
from harness.schema.records import DifficultyGate, Measurement
from harness.schema.submission import Frozen


class Difficulty(Frozen):
    max_pass_rate: float = 1.0
    stamps: dict[str, DifficultyGate] = {}  # Of the tasks that were measured.

    @property
    def dropped(self) -> list[str]:
        return sorted(task for task, stamp in self.stamps.items() if (stamp.pass_rate or 0) > self.max_pass_rate)

    @property
    def names(self) -> set[str]:
        return {measured.model for stamp in self.stamps.values() for measured in stamp.models}


def judge(runs: Sequence[Run], settings: Settings) -> Difficulty:
    """A task is as easy as its best result shows: a weak model, or a tight limit, must not make it look hard."""
    best: dict[str, dict[tuple[str, str], Measurement]] = defaultdict(dict)
    frontier: dict[str, set[str]] = defaultdict(set)
    for run in runs:
        setup, counts = run.setup, run.setup.model in settings.frontier
        for task, own in run.scored.items():
            new = Measurement(model=setup.name, mode=setup.mode, frontier=counts, attempts=len(own), passed=passes(own))
            old = best[task].get((setup.name, setup.mode), new)
            best[task][setup.name, setup.mode] = max(old, new, key=lambda each: (_rate(each), each.attempts))
            frontier[task] |= {setup.model} if counts else set()
    stamps = {
        task: DifficultyGate(
            frontier_models_tested=len(frontier[task]),
            pass_rate=max(map(_rate, measured.values())),
            models=[measured[key] for key in sorted(measured)],
        )
        for task, measured in sorted(best.items())
    }
    return Difficulty(max_pass_rate=settings.max_pass_rate, stamps=stamps)


def _rate(measured: Measurement) -> float:
    return measured.passed / measured.attempts
