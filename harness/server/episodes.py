"""The open episodes. Only the server's event loop calls this, and the work itself runs in threads."""

import secrets
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

import anyio
from starlette.exceptions import HTTPException

from harness.environment import Reply
from harness.options import IDLE_SECONDS, MAX_EPISODES
from harness.rollout import Rollout
from harness.schema.results import HarnessError, Result
from harness.schema.state import State
from harness.tranche import Tranche

_T = TypeVar("_T")
_THREADS = 128  # Most wait for a SQL worker, and must leave room for the calls that need none.


@dataclass
class Episode:
    rollout: Rollout
    name: str = field(default_factory=lambda: secrets.token_hex(16))
    agent_token: str = field(default_factory=lambda: secrets.token_hex(32), repr=False)
    last_used: float = field(default_factory=time.monotonic)
    turn: anyio.Lock = field(default_factory=anyio.Lock)  # So that a flood of calls to one episode takes one thread.


class Episodes:
    def __init__(
        self,
        tranche: Tranche,
        most: int = MAX_EPISODES,
        idle_seconds: float = IDLE_SECONDS,
        keep: Callable[[State, Result], None] = lambda state, result: None,
    ) -> None:
        """`keep` is given each episode that is graded."""
        self.tranche, self._most, self._idle_seconds, self._keep = tranche, most, idle_seconds, keep
        self._open: dict[str, Episode] = {}
        self._opening = 0
        self._threads = anyio.CapacityLimiter(_THREADS)
        self._readers = anyio.CapacityLimiter(4)  # Each thread that reads tables keeps memory of its own.

    async def open(self, instance_id: str, max_steps: int) -> Episode:
        try:
            self.tranche.gradable_task(instance_id)
        except HarnessError:
            raise HTTPException(404, "There is no such task here. GET /tasks lists them.") from None
        if len(self._open) + self._opening >= self._most:
            raise HTTPException(429, f"{self._most:,} episodes are open. Grade some, or raise --max-episodes.")
        self._opening += 1
        try:
            rollout = await anyio.to_thread.run_sync(
                Rollout, self.tranche, instance_id, max_steps, limiter=self._readers
            )
        finally:
            self._opening -= 1
        episode = Episode(rollout)
        self._open[episode.name] = episode
        return episode

    def get(self, name: str) -> Episode | None:
        return self._open.get(name)

    async def step(self, episode: Episode, tool: str, arguments: Mapping[str, Any] | None) -> Reply:
        return await self._in_turn(episode, lambda: episode.rollout.step(tool, arguments))

    async def grade(self, episode: Episode) -> Result:
        def graded() -> Result:
            result = episode.rollout.grade()
            if first:
                self._keep(episode.rollout.environment.state, result)
            return result

        first = self._open.pop(episode.name, None)
        return await self._in_turn(episode, graded)

    async def expire_idle(self) -> None:
        """Runs for as long as the server does."""
        while True:
            await anyio.sleep(min(self._idle_seconds / 4, 10))
            since = time.monotonic() - self._idle_seconds
            self._open = {name: e for name, e in self._open.items() if e.last_used > since or e.turn.locked()}

    async def _in_turn(self, episode: Episode, work: Callable[[], _T]) -> _T:
        async with episode.turn:
            done = await anyio.to_thread.run_sync(work, limiter=self._threads)
            episode.last_used = time.monotonic()
            return done
