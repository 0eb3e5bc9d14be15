"""What a model's attempts say of it: a logistic regression of each miss on the matter's kind and the task's dials."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from statistics import fmean
from typing import get_args

import numpy as np
from numpy.typing import NDArray

from harness.calibration.results.runs import Attempt
from harness.schema.dials import Dials, Guidance, Scatter, Size

Vector = NDArray[np.float64]
# What is assumed before any attempt, as the mean and the spread of a term in the log odds of a miss.
_ANY_MATTER, _A_KIND, _A_DIAL = (-4.0, 3.0), (0.0, 1.8), (0.2, 0.5)
_STEPS = 50


@dataclass(frozen=True)
class Beliefs:
    kinds: Sequence[str]
    terms: Vector  # Of any matter, then of each dial, then of each kind.
    doubts: Vector  # The spread of each.
    finishes: float  # The chance to pass when no matter is missed. A wrong figure or a stray entry also fails a task.

    def miss_rate(self, kind: str, dials: Dials) -> float:
        return float(_chance(_row(self.kinds, kind, dials) @ self.terms))

    def pass_rate(self, matters: Mapping[str, float], dials: Dials) -> float:
        """Of a task with so many matters of each kind."""
        return self.finishes * math.prod((1 - self.miss_rate(kind, dials)) ** n for kind, n in matters.items())

    def guessed_hardness(self, random: Random) -> dict[str, float]:
        """One plausible term for each kind. A kind that was seldom tried may come out at either end."""
        own = slice(-len(self.kinds), None)
        terms = zip(self.kinds, self.terms[own], self.doubts[own], strict=True)
        return {kind: random.gauss(term, doubt / 2) for kind, term, doubt in terms}


def learn(attempts: Iterable[Attempt], kinds: Sequence[str]) -> Beliefs:
    misses, finished = defaultdict[tuple[object, str, str, Dials], list[bool]](list), [True]
    for attempt in attempts:
        if attempt.dials and attempt.matters:
            task = attempt.instance_id, attempt.task_sha256
            for matter in attempt.matters:
                misses[task, matter.matter_id, matter.kind, attempt.dials].append(matter.missed)
            finished += [] if any(matter.missed for matter in attempt.matters) else [bool(attempt.passed)]
    totals = defaultdict[tuple[str, Dials], Vector](lambda: np.zeros(2))
    for (_, _, kind, dials), missed in misses.items():
        # Attempts at one matter are not independent, so four of them count as two.
        totals[kind, dials] += math.sqrt(len(missed)) * np.array([1, fmean(missed)])

    priors = [_ANY_MATTER, *[_A_DIAL] * len(_turned(Dials())), *[_A_KIND] * len(kinds)]
    rows = np.array([_row(kinds, kind, dials) for kind, dials in totals]).reshape(-1, len(priors))
    tried, wrong = np.array([*totals.values()]).reshape(-1, 2).T
    means, spreads = np.array(priors).T
    terms = means
    for _ in range(_STEPS):  # Newton's method, in steps that are short enough to be safe.
        rates = _chance(rows @ terms)
        curvature = (rows.T * (tried * rates * (1 - rates))) @ rows + np.diag(spreads**-2)
        step = np.linalg.solve(curvature, rows.T @ (wrong - tried * rates) - (terms - means) / spreads**2)
        terms = terms + step / max(1, np.abs(step).max())
        if np.abs(step).max() < 1e-6:
            break
    return Beliefs(kinds, terms, np.sqrt(np.diag(np.linalg.inv(curvature))), fmean(finished))


def _chance(log_odds: Vector) -> Vector:
    return np.asarray(1 / (1 + np.exp(-log_odds)))


def _row(kinds: Sequence[str], kind: str, dials: Dials) -> Vector:
    return np.array([1, *_turned(dials), *(each == kind for each in kinds)], dtype=float)


def _turned(dials: Dials) -> list[float]:
    """How far each dial is from the standard preset, in about one step of its own."""
    return [
        get_args(Size).index(dials.size) - 1,
        math.log(dials.months),
        get_args(Guidance).index(dials.guidance) - 1,
        2 * dials.inferred - 1,
        get_args(Scatter).index(dials.scatter) - 1,
        math.sqrt(dials.presentation / Dials().presentation) - 1,
        dials.rare_cues / 12,
    ]
