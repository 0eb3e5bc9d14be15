"""Audits a month in which messages and credit notes change what invoices cost.

It works out each cost, and then tries every voucher that has an invoice's printed total with every bank line that is
left over. A pair is an answer if the whole month is clean once it is set right. Ordinary errors are answers too.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import polars as pl

from faults.auditor import Answer, Audit, Proof, audit
from faults.auditor.sources import rounded
from faults.policy import CREDIT_NOTE, PRICE_SENDER, Policy
from harness.task import Task

_cents = pl.col("amount_cents")


def audit_settlements(task: Task, policy: Policy) -> Audit:
    invoices = list(_settled(task))
    netted = _with_totals(task, {invoice["document_id"]: invoice["cost"] for invoice in invoices})
    first = audit(netted, policy)
    answers, steps = list(first.answers), first.steps
    left = task.tables["bank_lines"].filter(pl.col("line_id").is_in(list(first.unsettled)), items=1)
    for invoice in invoices:
        name, cost, total, bank = (invoice[key] for key in ("document_id", "cost", "amount_cents", "settled_through"))
        payments = left.filter(-_cents >= cost, account=bank).select("line_id", -_cents).rows()
        for voucher, expense in _booked_at(task, total, bank) if payments else ():
            for line, paid in payments:
                own = pl.when(voucher_id=voucher).then(_cents.sign() * paid).otherwise(_cents).alias("amount_cents")
                mended = Task({**netted.tables, "journal": task.tables["journal"].with_columns(own)})
                trial = audit(_with_totals(mended, {name: paid}), policy)
                steps += trial.steps
                if trial.is_clean:
                    fix = [(bank, None, total - paid), (expense, None, cost - total)]
                    effect = task.net([*fix, (policy.refunds_account, invoice["party"], paid - cost)])
                    proof = Proof(frozenset([voucher]), frozenset([name, line, *invoice["papers"]]))
                    answers.append(Answer({frozenset(effect.items()): proof}, frozenset()))
    return Audit(answers, first.unsettled, steps)


def _settled(task: Task) -> Iterator[dict[str, Any]]:
    """Each invoice that has a price change or a credit note, with its `cost` and those `papers`."""
    documents, percents, credits = task.tables["documents"], {}, defaultdict[str, int](int)
    papers = defaultdict(list)
    for name, body in task.tables["messages"].filter(sender=PRICE_SENDER).sort("date")["message_id", "body"].rows():
        invoice = re.findall(r"\bD[0-9]{5,6}\b", body)[0]
        percents[invoice] = int(re.findall(r"([0-9]+) percent", body)[0])
        papers[invoice].append(name)
    for note in documents.filter(kind=CREDIT_NOTE, status="issued").iter_rows(named=True):
        credits[note["part_of"]] += note["amount_cents"]
        papers[note["part_of"]].append(note["document_id"])
    for row in documents.filter(pl.col("document_id").is_in(list(papers))).iter_rows(named=True):
        name, total = row["document_id"], row["amount_cents"]
        cost = total - rounded(Fraction(total * percents.get(name, 0), 100)) - credits[name]
        yield row | {"cost": cost, "papers": papers[name]}


def _with_totals(task: Task, totals: dict[str, int]) -> Task:
    total = pl.col("document_id").replace_strict(totals, default=_cents, return_dtype=pl.Int64) if totals else _cents
    return Task({**task.tables, "documents": task.tables["documents"].with_columns(amount_cents=total)})


def _booked_at(task: Task, total: int, bank: str) -> list[tuple[str, str]]:
    """The two-line vouchers that pay this total from this account, each with the account that it debits."""
    pairs = task.month.filter(pl.len().over("voucher_id") == 2)
    paying = pairs.filter(amount_cents=-total, account=bank)["voucher_id"].implode()
    return pairs.filter(pl.col("voucher_id").is_in(paying), _cents > 0).select("voucher_id", "account").rows()
