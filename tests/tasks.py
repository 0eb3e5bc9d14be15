"""Certified tasks of any level, kind and family, from the synthetic operators' books."""

import tempfile
from functools import cache
from pathlib import Path

from books.synthetic import write_operators
from faults.evidence.month_with_evidence import with_evidence
from faults.generate.batch import certified_task
from faults.injector.folder import TaskWriter
from faults.injector.inject import inject
from faults.injector.mix import FAMILIES, Mix
from faults.injector.targets import FaultTarget, target_vouchers
from faults.kinds import KINDS
from faults.months.month import Origin
from faults.months.scopes import scopes
from faults.proof.certify import Rejected
from tests.ledgers import KEYED_RANDOM, OPERATOR, SHOP, intake_of, month_of


@cache
def wholesaler():
    """Its books have every feature that a fault kind needs."""
    with tempfile.TemporaryDirectory() as folder:
        return intake_of(write_operators(Path(folder))[1].export.read_text().replace(",GBP", ",USD")).books


@cache
def synthetic_month(period="2025-06"):
    return scopes(wholesaler(), period, Origin(OPERATOR, "train", True))[0]


@cache
def case_at(level, kind=None, family=None, period="2025-06"):
    """The task, record and evidence of the first target that certifies. The kind `none` gives a clean month."""
    month, kind = synthetic_month(period), kind or "transposition"
    mix = Mix(families=[family] if family else FAMILIES)
    for variant in range(1, 12, 2):
        for key in target_vouchers(month)[kind] if kind in KINDS else ["0"]:
            try:
                task, record = certified_task(month, FaultTarget(kind, key, level, variant), KEYED_RANDOM, mix)
            except Rejected:
                continue
            return task, record, with_evidence(month, level, variant, KEYED_RANDOM)
    raise AssertionError(f"no {kind} task certifies at level {level}")


def small_case(kind, voucher, text=SHOP, level=1):
    """A task from tiny books, not yet certified, with its record and policy."""
    month = month_of(text)
    return *inject(month, FaultTarget(kind, voucher, level), KEYED_RANDOM), with_evidence(
        month, level, 0, KEYED_RANDOM
    ).policy


def task_at(level, kind=None, family=None):
    return case_at(level, kind, family)[:2]


def folder_at(path, level, kind=None, family=None):
    """Writes the task's folder, and returns its record."""
    task, record, evidence = case_at(level, kind, family)
    TaskWriter().write(task, evidence, path)
    return record
