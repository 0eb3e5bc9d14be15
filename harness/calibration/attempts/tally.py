"""A run in progress: what it has spent, and whether it must stop."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field

from harness.calibration.results.runs import Attempt, Tokens
from harness.calibration.settings import Price

ERRORS_IN_A_ROW = 10
_SECONDS_BETWEEN_NEWS = 10


@dataclass
class Tally:
    wanted: int
    spent: Tokens
    price: Price | None
    cost_limit: float | None
    keep: Callable[[Attempt], None]
    say: Callable[[str], None]
    made: list[Attempt] = field(default_factory=list)
    _halted: str | None = None
    _said_at: float = field(default_factory=time.monotonic)

    @property
    def stopped(self) -> str | None:
        """Why no further request may be sent."""
        if self.price and self.cost_limit is not None and self.spent.cost(self.price) >= self.cost_limit:
            return self._halted or "the cost limit is reached"
        return self._halted

    def halt(self, cause: str) -> None:
        self._halted = self._halted or cause

    def spend(self, tokens: Tokens) -> None:
        self.spent += tokens

    def add(self, attempt: Attempt) -> None:
        self.keep(attempt)
        self.made.append(attempt)
        latest = self.made[-ERRORS_IN_A_ROW:]
        if sum(each.unscored in ("provider_error", "harness_error") for each in latest) == ERRORS_IN_A_ROW:
            self.halt(f"{ERRORS_IN_A_ROW} attempts in a row ended in an error")
        if time.monotonic() - self._said_at > _SECONDS_BETWEEN_NEWS:
            self._said_at = time.monotonic()
            self.say(f"{len(self.made):,} of {self.wanted:,} attempts made, with {self.spent.total:,} tokens")
