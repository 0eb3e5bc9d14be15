"""Certified tasks of the linked families, from the synthetic service business."""

import tempfile
from functools import cache
from pathlib import Path

import polars as pl

from books.export import ReadOptions
from books.intake.combining import Layer, combine
from books.mapping import Declared
from books.readers import read_export
from books.synthetic.service import DECLARED, write_service_business
from books.tables import ACCOUNTS, BOOK_TABLES, POSTINGS, Books, conform, schema
from deid.key import Key
from deid.ledger import deidentify
from deid.tokens import Vault
from faults.evidence.month_with_evidence import with_evidence
from faults.generate.batch import certified_task
from faults.injector.folder import TaskWriter
from faults.injector.mix import Mix
from faults.injector.targets import FaultTarget
from faults.linked.tasks import linked_targets
from faults.months.month import Origin
from faults.months.scopes import scopes
from faults.proof.certify import Rejected
from tests.ledgers import KEYED_RANDOM, OPERATOR, operator_of


@cache
def agency():
    """Its intake, and its books once they are de-identified."""
    options = ReadOptions("USD", linked={name: Declared(**each) for name, each in DECLARED.items()})
    with tempfile.TemporaryDirectory() as folder:
        exports = [read_export(path, options) for path in write_service_business(Path(folder), 2025)[1]]
    assert [problem for export in exports for problem in export.problems] == []
    operator = operator_of(*exports)
    intake = combine([Layer(f"export{n}", 1, export) for n, export in enumerate(exports)], operator.chart(), "USD")
    return intake, deidentify(intake.books, operator, Vault(Key(bytes(32)), OPERATOR))


def agency_month(period="2025-05", books=None):
    return scopes(books or agency()[1], period, Origin(OPERATOR, "train", True))[0]


def certifying(month, kind):
    """The task, record and evidence of each target that certifies."""
    for key in linked_targets(month, KEYED_RANDOM)[kind]:
        try:
            yield (
                *certified_task(month, FaultTarget(kind, key, 2, 1), KEYED_RANDOM, Mix()),
                with_evidence(month, 2, 1, KEYED_RANDOM),
            )
        except Rejected:
            continue


@cache
def linked_case(kind):
    return next(certifying(agency_month(), kind))


def linked_folder(path, kind):
    """Writes the task's folder, and returns the task and its record."""
    task, record, evidence = linked_case(kind)
    TaskWriter().write(task, evidence, path)
    return task, record


def books_of(chart, vouchers, **tables):
    """`chart` gives each account's type and role. A voucher is a date and lines of account, party, cents, reference."""
    rows = [
        (f"{date}.{number:07}", "ordinary", line_no, date, "USD", *line)
        for number, (date, lines) in enumerate(sorted(vouchers, key=lambda voucher: voucher[0]))
        for line_no, line in enumerate((line for line in lines if line[2]), 1)
    ]
    names = ["voucher", "voucher_kind", "line_no", "date", "currency", "account", "party", "amount_cents", "reference"]
    postings = pl.DataFrame(rows, {name: schema(POSTINGS)[name] for name in names}, orient="row")
    accounts = pl.DataFrame([(name, name, *own) for name, own in chart.items()], schema(ACCOUNTS), orient="row")
    frames = {name: conform(pl.DataFrame(rows), schema(BOOK_TABLES[name])) for name, rows in tables.items()}
    return Books(conform(postings, schema(POSTINGS)), accounts, **frames)
