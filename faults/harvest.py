"""Tries sites in batches until enough tasks are certified. What runs the batches is the caller's choice."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from faults.batch import Attempt, build_batch
from faults.chance import Chance
from faults.inject import Site, sites
from faults.kinds import KINDS
from faults.mix import Mix
from faults.month import Month
from faults.plan import OperatorMonth, Plan
from harness.records import Record

BATCH = 50  # sites


@dataclass(frozen=True)
class Batch:
    """The unit of work. Its result depends only on the files under `month` and on `key`."""

    month: Path
    sites: list[Site]
    chance: Chance

    @property
    def key(self) -> object:
        return self.chance.digest("unit").hex(), self.sites

    def run(self, folder: Path) -> list[Attempt]:
        """Leaves each certified task in `folder`, under its id."""
        return build_batch(Month.read(self.month), self.sites, self.chance, folder)


# Gives each batch's folder and attempts, in order.
RunBatches = Callable[[Sequence[Batch]], Iterable[tuple[Path, list[Attempt]]]]


@dataclass
class Harvest:
    tasks: list[tuple[Record, Path]] = field(default_factory=list)
    kinds: Counter[str] = field(default_factory=Counter)
    rejections: Counter[str] = field(default_factory=Counter)
    skipped: list[str] = field(default_factory=list)  # Kinds that the books cannot support, each with why.


def harvest(months: Mapping[OperatorMonth, Path], wanted: int, mix: Mix, chance: Chance, run: RunBatches) -> Harvest:
    plan = Plan(KINDS, months, lambda key: sites(Month.read(months[key])), chance)
    found = Harvest()
    while picks := plan.take(wanted - len(found.tasks), found.kinds):
        batches = [
            Batch(months[key], taken[start : start + BATCH], chance)
            for key, taken in picks.items()
            for start in range(0, len(taken), BATCH)
        ]
        for folder, attempts in run(batches):
            for attempt in attempts:
                if attempt.record:
                    found.tasks.append((attempt.record, folder / attempt.record.instance_id))
                    found.kinds[attempt.kind] += 1
                else:
                    found.rejections[f"{attempt.kind} rejected: {attempt.rejection}"] += 1
    if wanted >= len(KINDS):
        found.skipped = [f"{k}: no voucher in these books gives a fair task" for k in KINDS if not found.kinds[k]]
    return found
