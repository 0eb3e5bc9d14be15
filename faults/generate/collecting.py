"""Tries targets in batches until enough tasks are certified. What runs the batches is the caller's choice."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import accumulate, pairwise
from pathlib import Path

from faults.generate.batch import TriedTarget, build_batch
from faults.generate.cut import TargetIndex
from faults.generate.plan import OperatorMonth, Plan, Slice, slice_length
from faults.injector.linked_kinds import LINKED_KINDS
from faults.injector.mix import DEFAULT_LEVELS, FAMILIES, KIND_NAMES, Mix
from faults.injector.targets import FaultTarget
from faults.kinds import KINDS
from faults.months.month import Month
from faults.profiles import FAMILY_PROFILES, LEVEL_PROFILES
from faults.randomness import KeyedRandom
from harness.schema.records import CLEAN_MONTH, Record

PATIENCE = 200  # Rejections in a row after which a kind is given up at a level.


@dataclass(frozen=True)
class Batch:
    """The unit of work. Its result depends only on the files under `month` and on `key`."""

    month: Path
    sites: list[FaultTarget]
    chance: KeyedRandom
    mix: Mix

    @property
    def key(self) -> object:
        return self.chance.digest("unit").hex(), self.sites, self.mix.model_dump(include={"kinds", "families"})

    def run(self, folder: Path) -> list[TriedTarget]:
        """Leaves each certified task in `folder`, under its id."""
        return build_batch(Month.read(self.month), self.sites, self.chance, self.mix, folder)


# Gives each batch's folder and attempts, in order.
RunBatches = Callable[[Sequence[Batch]], Iterable[tuple[Path, list[TriedTarget]]]]


@dataclass
class CollectedTasks:
    tasks: list[tuple[Record, Path]] = field(default_factory=list)
    rejections: Counter[str] = field(default_factory=Counter)
    skipped: list[str] = field(default_factory=list)  # Kinds and levels that gave too few tasks, each with why.


@dataclass
class _Quotas:
    """Takes targets from the plan, and keeps count of what became of them."""

    months: Mapping[OperatorMonth, Path]
    plan: Plan
    keyed_random: KeyedRandom
    run: RunBatches
    found: CollectedTasks = field(default_factory=CollectedTasks)
    counts: defaultdict[int, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))  # By level and kind.
    failing: Counter[tuple[int, str]] = field(default_factory=Counter)  # Rejections in a row.
    tried: Counter[str] = field(default_factory=Counter)
    certified: set[str] = field(default_factory=set)

    def fill(self, level: int, mix: Mix, quota: int, clean: int = 0) -> None:
        """Adds tasks until the level has `quota` in all, `clean` of them without a fault, or its targets run out."""
        counts = self.counts[level]
        while (short := quota - counts.total()) > 0:
            # Both sorts are tried in one round, so that they share their evidence.
            faultless = self._take(level, {CLEAN_MONTH: 1}, min(clean - counts[CLEAN_MONTH], short))
            if not (slices := faultless + self._take(level, mix.weights(level), short - len(faultless))):
                return
            room = {True: len(faultless), False: short - len(faultless)}  # For clean tasks, and for others.
            batches = [Batch(self.months[s.month] / str(s.scope), s.sites, self.keyed_random, mix) for s in slices]
            for folder, tried_targets in _run_grouped_by_evidence(batches, self.run):
                for tried in tried_targets:
                    self._note(level, tried)
                    if tried.record and room[tried.kind == CLEAN_MONTH]:
                        room[tried.kind == CLEAN_MONTH] -= 1
                        counts[tried.kind] += 1
                        self.found.tasks.append((tried.record, folder / tried.record.instance_id))

    def _take(self, level: int, weights: Mapping[str, float], count: int) -> list[Slice]:
        """A kind that keeps failing gives up its turn, or a small tranche would wait for it."""
        kept = {kind: weight for kind, weight in weights.items() if self.failing[level, kind] < PATIENCE}
        progress = self.counts[level] + Counter({kind: self.failing[level, kind] // 2 for kind in kept})
        return self.plan.take(level, kept, count, progress)

    def _note(self, level: int, tried: TriedTarget) -> None:
        self.tried[tried.kind] += 1
        if tried.record:
            self.failing[level, tried.kind] = 0
            self.certified.add(tried.kind)
        else:
            self.failing[level, tried.kind] += 1
            self.found.rejections[f"{tried.kind} rejected: {tried.rejection}"] += 1


def collect_tasks(
    months: Mapping[OperatorMonth, Path], wanted: int, mix: Mix, chance: KeyedRandom, run: RunBatches
) -> CollectedTasks:
    """Quotas are filled with certified tasks only. Where a kind or the clean months run out, other kinds make up."""
    index = cache(lambda month: TargetIndex.read(months[month]))
    state = _Quotas(months, Plan(months, index, slice_length(wanted), chance), chance, run)
    found, counts = state.found, state.counts
    quotas = shared_out(wanted, mix.chosen_levels or DEFAULT_LEVELS)
    clean = shared_out(int(wanted * mix.clean_share + 1e-9), quotas)
    for family in mix.families if mix.each_family else ():
        alone, level = mix.model_copy(update={"families": [family]}), FAMILY_PROFILES[family].usual_level
        state.fill(level, alone, min(counts[level].total() + 1, quotas.get(level, 0)))
    for level, quota in quotas.items():
        state.fill(level, mix, quota, clean[level] if mix.families_for(CLEAN_MONTH, level) else 0)
        if (built := counts[level].total()) < quota:
            then = "" if mix.chosen_levels else "; other levels make up for it where they can"
            found.skipped.append(f"level {level}: these books give {built} of {quota} fair tasks{then}")
    for level in () if mix.chosen_levels else _levels_that_make_up():
        state.fill(level, mix, counts[level].total() + wanted - len(found.tasks))
    certified = state.certified.union(fault.kind for record, _ in found.tasks for fault in record.faults)
    targets = _target_counts(months, index)
    found.skipped += _unsupported(targets, mix)
    found.skipped += _unused(sum(targets.values(), Counter()), state.tried, certified, mix)
    return found


def _levels_that_make_up() -> list[int]:
    """Those of the default mix come first."""
    levels = (level for level, profile in LEVEL_PROFILES.items() if profile.makes_up_shortfall)
    return sorted(levels, key=lambda level: level not in DEFAULT_LEVELS)


def _run_grouped_by_evidence(batches: Sequence[Batch], run: RunBatches) -> list[tuple[Path, list[TriedTarget]]]:
    """Runs batches that share their evidence one after another, and gives the results in the order asked for."""
    order = sorted(range(len(batches)), key=lambda n: (batches[n].month, batches[n].sites[0].variant))
    results = dict(zip(order, run([batches[n] for n in order]), strict=True))
    return [results[n] for n in range(len(batches))]


def shared_out(total: int, weights: Mapping[int, float]) -> dict[int, int]:
    marks = [round(total * mark / (sum(weights.values()) or 1)) for mark in accumulate(weights.values(), initial=0)]
    return dict(zip(weights, (high - low for low, high in pairwise(marks)), strict=True))


def _target_counts(
    months: Iterable[OperatorMonth], index: Callable[[OperatorMonth], TargetIndex]
) -> dict[str, Counter[str]]:
    """By operator and kind."""
    targets = defaultdict[str, Counter[str]](Counter)
    for month in months:
        for scope in index(month).scopes:
            targets[month[0]].update({kind: len(keys) for kind, keys in scope.items()})
    return targets


def _unsupported(targets: Mapping[str, Counter[str]], mix: Mix) -> Iterator[str]:
    """Most operators have no linked tables, so the kinds that need them are named only when they were asked for."""
    needs = {name: kind.needs for name, kind in KINDS.items()} | {name: k.needs for name, k in LINKED_KINDS.items()}
    asked = len(mix.families) < len(FAMILIES) and any(FAMILY_PROFILES[f].has_linked_tables for f in mix.families)
    linked = [
        name for name, kind in LINKED_KINDS.items() if asked or not FAMILY_PROFILES[kind.family].has_linked_tables
    ]
    for name in mix.kinds or [*KINDS, *linked]:
        if lacking := [operator for operator, counts in targets.items() if not counts[name]]:
            whom = ", ".join(lacking) if len(lacking) <= 2 else f"{len(lacking)} operators"
            yield f"{name} is skipped for {whom}: no voucher of the months used can take it; it needs {needs[name]}"


def _unused(targets: Counter[str], tried: Counter[str], certified: set[str], mix: Mix) -> Iterator[str]:
    """The kinds that the books support, and that gave no task all the same."""
    absent = [name for name in mix.kinds or KIND_NAMES if targets[name] and name not in certified]
    for name in absent:
        if tried[name]:
            yield f"{name} fits the books, but gave no fair task (places: {targets[name]:,}, tries: {tried[name]:,})"
    if untried := [name for name in absent if not tried[name]]:
        yield f"possible, but not tried at this number of tasks, levels and families: {', '.join(untried)}"
