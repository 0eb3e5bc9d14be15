"""Which matters of a full close a model gets wrong: by their kind, by their presentation, and by the task's dials."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from statistics import fmean

from harness.calibration.results.figures import wilson
from harness.calibration.results.runs import Attempt, MatterOutcome
from harness.schema.submission import Frozen

PLAIN = "plain"  # In place of a way of presentation, for a matter that has none.
Groups = Callable[[Attempt, MatterOutcome], Iterable[str]]


class Misses(Frozen):
    matters: int
    miss_rate: float  # The mean over matters of each one's share of attempts that got it wrong.
    interval: tuple[float, float]  # At 95% confidence, as is the next.
    tasks: int  # Those that hold these matters.
    score: float  # Of those tasks.
    score_interval: tuple[float, float]


def by_kind(attempts: Sequence[Attempt]) -> dict[str, Misses]:
    return _misses(attempts, lambda _, matter: [matter.kind])


def by_way(attempts: Sequence[Attempt]) -> dict[str, Misses]:
    return _misses(attempts, lambda _, matter: matter.ways or [PLAIN])


def by_dial(attempts: Sequence[Attempt]) -> dict[str, Misses]:
    return _misses(attempts, lambda attempt, _: [f"{dial}={setting}" for dial, setting in attempt.dials or ()])


def _misses(attempts: Sequence[Attempt], groups_of: Groups) -> dict[str, Misses]:
    missed = defaultdict[str, defaultdict[tuple[str, str], list[bool]]](lambda: defaultdict(list))
    scores = defaultdict[str, list[float]](list)
    for attempt in attempts:
        scores[attempt.instance_id].append(attempt.score or 0)
        for matter in attempt.matters:
            for group in groups_of(attempt, matter):
                missed[group][attempt.instance_id, matter.matter_id].append(matter.missed)
    found = {}
    for group, matters in sorted(missed.items()):
        tasks = {task for task, _ in matters}
        rate, score = fmean(map(fmean, matters.values())), fmean(fmean(scores[task]) for task in tasks)
        found[group] = Misses(
            matters=len(matters),
            miss_rate=rate,
            interval=wilson(rate, len(matters)),
            tasks=len(tasks),
            score=score,
            score_interval=wilson(score, len(tasks)),
        )
    return found
