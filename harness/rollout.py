"""One episode as a trainer holds it: the environment, and a grade that ends it."""

import threading
from collections.abc import Mapping

from harness.environment import MAX_STEPS, Environment, Reply
from harness.schema.results import HarnessError, Result
from harness.tranche import Tranche


class Rollout:
    """Nothing can change once it is graded, so a grade is never a hint."""

    def __init__(self, tranche: Tranche, instance_id: str, max_steps: int = MAX_STEPS) -> None:
        self.environment = Environment(tranche.gradable_task(instance_id), max_steps)
        self.opening = self.environment.reset()
        self._tranche = tranche
        self._lock = threading.Lock()
        self._failure: str | None = None
        self._result: Result | None = None

    def step(self, tool: str, arguments: Mapping[str, object] | None = None) -> Reply:
        """A failure of the harness ends the episode. The result tells its cause, and the agent is not told."""
        with self._lock:
            if not (self._result or self._failure):
                try:
                    return self.environment.step(tool, arguments)
                except Exception as error:  # noqa: BLE001 - a trainer would show it to the model, and score 0
                    self._failure = f"A tool failed: {error!r}"
            cause = "The harness failed." if self._failure else "The episode is over."
            return Reply(step=self.environment.state.step, error=cause, done=True)

    @property
    def done(self) -> bool:
        return bool(self._result or self._failure) or self.environment.done

    def grade(self) -> Result:
        """Ends the episode as it stands."""
        with self._lock:
            if self._failure:
                self._result = Result.failure(self.opening.instance_id, self._failure)
            self._result = self._result or self._tranche.grade_state(self.environment.state)
            return self._result

    def reward(self) -> float:
        """The score, for a trainer that has no word for "not graded"."""
        result = self.grade()
        if result.score is None:
            raise HarnessError(f"{result.instance_id} was not graded. {result.error}")
        return result.score
