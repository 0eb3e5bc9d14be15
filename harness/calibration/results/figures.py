"""What a set of attempts shows. Each task weighs the same, however many of its attempts were scored."""

import math
from collections.abc import Callable, Sequence
from statistics import NormalDist, fmean

from harness.calibration.results.runs import Attempt, Tokens
from harness.calibration.settings import Price
from harness.schema.submission import Frozen

_Z = NormalDist().inv_cdf(0.975)


class Figures(Frozen):
    tasks: int
    attempts: int
    pass_rate: float
    interval: tuple[float, float]  # At 95% confidence.
    pass_at_k: dict[int, float]  # The chance that any of k attempts at a task passes.
    pass_hat_k: dict[int, float]  # The chance that all of them do.
    reconciliation: float
    diagnosis: float
    progress: float
    tokens_per_attempt: float
    cost_per_attempt: float | None
    score: float | None = None  # The mean. Null where an attempt was stored without one.
    score_interval: tuple[float, float] | None = None


def figures(tasks: Sequence[Sequence[Attempt]], price: Price | None) -> Figures | None:
    """`tasks` holds each task's scored attempts. Figures for k are over the tasks that have at least k."""
    if not tasks:
        return None

    def mean(value: Callable[[Attempt], float | None]) -> float:
        return fmean(fmean(value(attempt) or 0 for attempt in own) for own in tasks)

    counts = [(len(own), passes(own)) for own in tasks]
    tries = range(1, max(made for made, _ in counts) + 1)
    attempts, rate = sum(made for made, _ in counts), mean(lambda attempt: attempt.passed)
    spent = sum((attempt.tokens for own in tasks for attempt in own), Tokens())
    score = mean(lambda attempt: attempt.score) if all(a.score is not None for own in tasks for a in own) else None
    return Figures(
        tasks=len(tasks),
        attempts=attempts,
        pass_rate=rate,
        interval=wilson(rate, len(tasks)),
        pass_at_k={k: fmean(1 - all_among(n - c, n, k) for n, c in counts if n >= k) for k in tries},
        pass_hat_k={k: fmean(all_among(c, n, k) for n, c in counts if n >= k) for k in tries},
        reconciliation=mean(lambda attempt: attempt.reconciliation),
        diagnosis=mean(lambda attempt: attempt.diagnosis),
        progress=mean(lambda attempt: attempt.progress),
        tokens_per_attempt=spent.total / attempts,
        cost_per_attempt=spent.cost(price) / attempts if price else None,
        score=score,
        score_interval=None if score is None else wilson(score, len(tasks)),
    )


def passes(attempts: Sequence[Attempt]) -> int:
    return sum(bool(attempt.passed) for attempt in attempts)


def all_among(some: int, attempts: int, k: int) -> float:
    """The chance that k attempts, drawn without replacement, are all among `some` of them."""
    return math.comb(some, k) / math.comb(attempts, k)


def wilson(rate: float, tasks: int) -> tuple[float, float]:
    """Wilson's interval. Attempts at one task are not independent, so the sample's size is the number of tasks."""
    spread = _Z**2 / tasks
    centre = (rate + spread / 2) / (1 + spread)
    half = math.sqrt(spread * rate * (1 - rate) + spread**2 / 4) / (1 + spread)
    return round(centre - half, 12) + 0.0, round(centre + half, 12)
