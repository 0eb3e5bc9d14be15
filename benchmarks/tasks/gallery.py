"""Writes docs/gallery.md: one certified task of each kind from the synthetic books, with its evidence and its fix."""

import re
import tempfile
from collections.abc import Iterator, Sequence
from importlib import import_module
from pathlib import Path

import polars as pl

from benchmarks.tasks.operators import KEYED_RANDOM, operator_token, prepared
from books.synthetic import write_operators
from faults.evidence.documents import money_text
from faults.generate.batch import certified_task
from faults.injection import Kind
from faults.injector.mix import Mix
from faults.injector.targets import FaultTarget, target_vouchers
from faults.kinds import KINDS
from faults.months.month import Month, Origin
from faults.months.scopes import scopes
from faults.proof.certify import Rejected
from harness.schema.records import Record
from harness.schema.tables import CONTROL_ROLES, RECORD_IDS
from harness.schema.task import Task

PATH = Path(__file__).parents[2] / "docs" / "gallery.md"
PERIOD = "2025-06"
_INTRODUCTION = """# Gallery of faults

One certified task of each kind, from the synthetic wholesaler's books, at level 2 if it has the kind. Each shows the
vouchers at fault, the evidence that proves it, and the fix. Amounts are debit positive, and tokens are shortened.
`python -m benchmarks.tasks.gallery` writes this page. [Tasks](tasks.md) explains the rules.
"""
_LEFT_OUT = ("line_no", "memo", "voucher_kind", "description", "status")


def page() -> str:
    with tempfile.TemporaryDirectory() as folder:
        operator = write_operators(Path(folder))[1]
        books, _ = prepared(operator.name, [operator.export], Path(folder))
    (month,) = scopes(books, PERIOD, Origin(operator_token(operator.name), "train", True))
    sections = ("\n\n".join(_section(kind, *_example(kind, month))) for kind in KINDS.values())
    return re.sub(r"(_[0-9a-f]{4})[0-9a-f]{12}", r"\1", "\n".join([_INTRODUCTION, "\n\n".join(sections), ""]))


def _example(kind: Kind, month: Month) -> tuple[Task, Record]:
    for variant in range(1, 20, 2):
        for key in target_vouchers(month)[kind.name]:
            try:
                return certified_task(
                    month, FaultTarget(kind.name, key, min(set(kind.levels) - {1}), variant), KEYED_RANDOM, Mix()
                )
            except Rejected:
                continue
    raise Rejected(f"no {kind.name} task is certified")


def _section(kind: Kind, task: Task, record: Record) -> Iterator[str]:
    fault, currency = record.fault, task.terms.currency
    yield f"## `{kind.name}`"
    yield f"{import_module(kind.applies.__module__).__doc__} It needs {kind.needs}."
    for table, (column, _) in RECORD_IDS.items():
        names = [*fault.records, *(() if table == "journal" else fault.evidence)]
        if (rows := task.tables[table].filter(pl.col(column).is_in(names))).height:
            shown = [c for c in rows if c.name not in _LEFT_OUT and any(c) and set(c) != {currency}]
            yield _table([c.name for c in shown], pl.DataFrame(shown).rows(), currency)
    lines = record.oracle.reference_submission.adjustments[0].lines
    parties = [f" for {p.party}" if p.party and task.roles[p.account] in CONTROL_ROLES else "" for p in lines]
    amounts = [f"{money_text(p.amount_cents, currency)} to {p.account}" for p in lines]
    fix = "; ".join(map(str.__add__, amounts, parties))
    yield f"**Name** {' or '.join(sorted(fault.records))}. **Book** {fix}."


def _table(names: Sequence[str], rows: Sequence[Sequence[object]], currency: str) -> str:
    def cell(name: str, value: object) -> str:
        return money_text(value, currency) if name.endswith("_cents") and isinstance(value, int) else str(value or "")

    cells = [[name.removesuffix("_cents") for name in names], ["---"] * len(names)]
    cells += [list(map(cell, names, row)) for row in rows]
    return "\n".join(f"| {' | '.join(row)} |" for row in cells)


if __name__ == "__main__":
    PATH.write_text(page(), "utf-8")
