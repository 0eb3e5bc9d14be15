"""The difficulty gate: each task's stamp, and the tasks that are too easy or too hard."""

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
    min_pass_rate: float = 0.0
    # Where attempts confirmed tasks, the stamps hold those alone, and this holds the rates that chose them.
    chosen_at: dict[str, float] | None = None

    @property
    def too_easy(self) -> list[str]:
        return sorted(task for task, rate in self._rates.items() if rate > self.max_pass_rate)

    @property
    def too_hard(self) -> list[str]:
        return sorted(task for task, rate in self._rates.items() if rate < self.min_pass_rate)

    @property
    def dropped(self) -> list[str]:
        return sorted([*self.too_easy, *self.too_hard])

    @property
    def measured(self) -> int:
        return len(self.stamps.keys() | self._rates.keys())

    @property
    def names(self) -> set[str]:
        return {measured.model for stamp in self.stamps.values() for measured in stamp.models}

    @property
    def _rates(self) -> dict[str, float]:
        return _rates(self.stamps) if self.chosen_at is None else self.chosen_at


def judge(runs: Sequence[Run], settings: Settings) -> Difficulty:
    """A task is as easy as its best result shows: a weak model, or a tight limit, must not make it look hard."""
    choosing, confirming = (_stamps(runs, settings, confirms) for confirms in (False, True))
    return Difficulty(
        max_pass_rate=settings.max_pass_rate,
        min_pass_rate=settings.min_pass_rate,
        stamps=confirming or choosing,
        chosen_at=_rates(choosing) if confirming else None,
    )


def _stamps(runs: Sequence[Run], settings: Settings, confirms: bool) -> dict[str, DifficultyGate]:
    best: dict[str, dict[tuple[str, str], Measurement]] = defaultdict(dict)
    frontier: dict[str, set[str]] = defaultdict(set)
    for run in runs:
        setup, counts = run.setup, run.setup.model in settings.frontier
        for task in run.scored:
            if not (own := run.made(task, confirms=confirms)):
                continue
            new = Measurement(model=setup.name, mode=setup.mode, frontier=counts, attempts=len(own), passed=passes(own))
            old = best[task].get((setup.name, setup.mode), new)
            best[task][setup.name, setup.mode] = max(old, new, key=lambda each: (_rate(each), each.attempts))
            frontier[task] |= {setup.model} if counts else set()
    return {
        task: DifficultyGate(
            frontier_models_tested=len(frontier[task]),
            pass_rate=max(map(_rate, measured.values())),
            models=[measured[key] for key in sorted(measured)],
        )
        for task, measured in sorted(best.items())
    }


def _rates(stamps: dict[str, DifficultyGate]) -> dict[str, float]:
    return {task: stamp.pass_rate or 0 for task, stamp in stamps.items()}


def _rate(measured: Measurement) -> float:
    return measured.passed / measured.attempts
