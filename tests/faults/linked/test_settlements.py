"""`cross_tool` on books of many shapes."""

import datetime
import re
from itertools import islice
from random import Random

import polars as pl
import pytest

from benchmarks.tasks.operators import prepared
from faults.auditor.settlements import audit_settlements
from faults.injector.folder import pages
from faults.injector.linked_kinds import SETTLEMENT
from faults.linked.tasks import linked_targets
from faults.months.facts import REFUNDS_ACCOUNT
from faults.policy import CUSTOMER_REFUNDS, PRICE_SENDER
from harness.schema.task import Task
from tests.ledgers import CORPUS, needs_corpus
from tests.linked import agency_month, books_of, certifying
from tests.linked_shapes import CHART, SHAPES, Shape, month_like, shaped_case
from tests.tasks import KEYED_RANDOM


def reduction_of(task, record):
    """With its tax, worked out as the policy says."""
    documents, invoice = task.tables["documents"].filter(status="issued"), record.fault.evidence[0]
    papers = documents.filter((pl.col("document_id") == invoice) | (pl.col("part_of") == invoice))
    mail = task.tables["messages"].filter(pl.col("body").str.contains(invoice), sender=PRICE_SENDER).sort("date")
    percent, is_note = int(re.findall(r"(\d+) percent", mail["body"][-1])[0]), pl.col("kind") == "credit_note"
    printed, notes = papers.filter(~is_note), papers.filter(is_note)
    total, rate = printed["amount_cents"].sum(), printed["tax_percent"][0]
    tax = (2 * total * rate + 100 + rate) // (200 + 2 * rate) if rate else printed["tax_cents"].sum()
    return [
        (cents * percent + 50) // 100 + notes[column].sum()
        for cents, column in ((total, "amount_cents"), (tax, "tax_cents"))
    ]


@pytest.mark.parametrize("seed", [0, *(pytest.param(seed, marks=pytest.mark.slow) for seed in (1, 2))])
@pytest.mark.parametrize("name", SHAPES)
def test_books_of_any_shape_give_a_task_that_needs_every_source(name, seed):
    shape, bank, netted = SHAPES[name]
    task, record, evidence = shaped_case(name, seed)
    assert record.certification.sources_needed == ["messages", "documents", "bank_lines"]
    assert not record.oracle.restores_source

    (entry,) = record.oracle.reference_submission.adjustments
    fix = {line.account: shape.sign * line.amount_cents for line in entry.lines}
    (reduction, tax), estimate = reduction_of(task, record), fix[bank]
    result, refunds = ("Materials", REFUNDS_ACCOUNT) if shape.sign > 0 else ("Sales", CUSTOMER_REFUNDS)
    expected = {result: tax - reduction, "VAT": -tax, bank: estimate, refunds: reduction - estimate}
    assert fix == {account: cents for account, cents in expected.items() if cents}
    assert 0 < estimate < reduction and bool(tax) == bool(shape.percent)

    policy = pages(task, evidence)["ledger/policy.md"]
    assert refunds in policy and set(re.findall(r"`([A-Z][^`]*)`", policy)) <= task.types.keys()
    if shape.supplied:
        own = task.tables["bank_lines"].filter(account="Bank")["amount_cents"]
        assert sorted(own) == sorted(evidence.month.frames["statement_lines"]["amount_cents"])
        assert record.source.evidence.bank_lines == ("supplied" if netted else "mixed")


def test_the_figure_to_tie_out_is_drawn_as_in_any_other_task():
    month = month_like(Shape("Creditors", 4), Random(0))
    measures = {record.oracle.measure for _, record, _ in islice(certifying(month, SETTLEMENT), 6)}
    assert len(measures) > 1 and measures <= set(month.facts.measures)


def test_the_auditor_finds_no_answer_where_a_second_voucher_is_wrong():
    task, record, evidence = next(certifying(month_like(Shape("Bank"), Random(0)), SETTLEMENT))
    other = min(set(task.month["voucher_id"]) - record.fault.records)
    journal = task.tables["journal"].with_columns(pl.col("amount_cents") * (1 + (pl.col("voucher_id") == other)))
    assert audit_settlements(Task({**task.tables, "journal": journal}), evidence.policy).answers == []


def test_a_voucher_with_two_equal_expenses_takes_no_fault():
    day, lines = datetime.date(2025, 5, 2), [("Materials", 4_000), ("Freight", 4_000), ("Bank", -8_000)]
    books = books_of(CHART, [(day, [(account, None, cents, None) for account, cents in lines])])
    assert linked_targets(agency_month(books=books), KEYED_RANDOM)[SETTLEMENT] == []


@pytest.mark.slow
@needs_corpus
def test_every_public_ledger_with_a_closed_month_gives_a_task(tmp_path):
    listed = pl.read_csv(CORPUS / "expected.tsv", separator="\t").filter(kind="ledger")["file"]
    gives = {}
    for number, file in enumerate(listed):
        books, periods = prepared("Zephrine Works", [CORPUS / file], tmp_path / str(number))
        if periods:
            months = (agency_month(period, books) for period in periods)
            gives[file] = any(case for month in months for case in certifying(month, SETTLEMENT))
    assert len(gives) >= 10 and [file for file, found in gives.items() if not found] == []
