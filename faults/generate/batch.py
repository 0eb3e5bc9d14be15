"""The unit of work: some targets of one month, injected and certified. It depends on its arguments alone."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from random import Random

from pydantic import BaseModel

from faults.auditor import OutOfSteps, audit
from faults.evidence.month_with_evidence import EVIDENCE_CACHE_SIZE, MonthWithEvidence, with_evidence
from faults.injection import CLOSE
from faults.injector.drafting import Draft, Unsuitable
from faults.injector.folder import TaskWriter
from faults.injector.inject import inject
from faults.injector.linked_kinds import LINKED_KINDS
from faults.injector.mix import Mix
from faults.injector.presenting import present
from faults.injector.targets import FaultTarget
from faults.linked.tasks import linked_task
from faults.months.month import Month
from faults.proof.certify import Rejected, certified
from faults.randomness import KeyedRandom
from harness.schema.records import Record
from harness.schema.task import Task


class TriedTarget(BaseModel):
    """A certified task's record, or the cause of its rejection."""

    kind: str
    record: Record | None = None
    rejection: str | None = None
    skipped: dict[str, str] = {}  # Of a full close: the kinds of matter that it could not take, each with why.


@contextmanager
def _rare_collections() -> Iterator[None]:
    """A task makes tens of thousands of short-lived tuples, which are slow to search for cycles."""
    thresholds = gc.get_threshold()
    gc.set_threshold(200_000)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


@_rare_collections()
def build_batch(
    month: Month, sites: Sequence[FaultTarget], chance: KeyedRandom, mix: Mix, folder: Path
) -> list[TriedTarget]:
    """Leaves each certified task in `folder`, under its id."""
    tried_targets, writer = [], TaskWriter()
    for target in sites:
        try:
            task, record = certified_task(month, target, chance, mix)
        except Rejected as cause:
            tried_targets.append(TriedTarget(kind=target.kind, rejection=str(cause)))
        else:
            writer.write(task, with_evidence(month, target.level, target.variant, chance), folder / record.instance_id)
            tried_targets.append(TriedTarget(kind=target.kind, record=record))
    return tried_targets


def certified_task(month: Month, site: FaultTarget, chance: KeyedRandom, mix: Mix) -> tuple[Task, Record]:
    """Raises Rejected."""
    evidence = with_evidence(month, site.level, site.variant, chance)
    if site.kind in LINKED_KINDS:
        return linked_task(evidence, site, chance)
    if not is_clean(evidence):
        raise Rejected("the auditor finds an exception in the clean month")
    for draw in range(evidence.profile.tries_per_target):
        try:
            task, record = inject(month, site, chance, mix, draw)
            return task, certified(task, record, evidence.policy)
        except (Unsuitable, Rejected) as error:
            cause = str(error)
    raise Rejected(cause)


@lru_cache(maxsize=EVIDENCE_CACHE_SIZE)
def is_clean(scene: MonthWithEvidence) -> bool:
    task = present(Draft(scene), "", CLOSE, scene.month.facts.measures[0], Random(0)).task
    try:
        return audit(task, scene.policy).is_clean
    except OutOfSteps:
        return False
