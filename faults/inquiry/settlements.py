"""The inquiry into a month with price changes: the invoice that is booked at its printed total, and its bank line."""

import polars as pl

from faults.auditor.settlements import Invoice, audit_settlements, reduced_invoices
from faults.inquiry.sums import Unexplained, lines_of, sums_for
from faults.policy import CREDIT_NOTE, Policy
from harness.schema.inquiry import Inquiry, Lead, Pairing, Rules, Working
from harness.schema.task import Task


def inquiry(task: Task, policy: Policy) -> Inquiry:
    answers = audit_settlements(task, policy).answers
    if len(answers) != 1 or len(answers[0].errors) != 1:
        raise Unexplained
    ((effect, proof),) = answers[0].errors.items()
    invoices, lines = list(reduced_invoices(task)), lines_of(dict(effect))
    banked = task.tables["bank_lines"].filter(pl.col("line_id").is_in(list(proof.evidence)))
    invoice = next((each for each in invoices if each.papers[0] in proof.evidence), None)
    if invoice is None or banked.is_empty():
        raise Unexplained
    workings = _workings(invoice, task)
    known = [invoice.reduction, invoice.tax_reduction, invoice.total, banked["amount_cents"][0]]
    cash_first = sorted(lines, key=lambda line: task.roles[line.account] != "cash")
    lead = Lead(
        sort="settlement",
        record=min(proof.records),
        left_over=(min(proof.records), invoice.papers[0], banked["line_id"][0]),
        support=tuple(invoice.papers[1:]),
        cited=invoice.papers[0],
        parties=tuple(filter(None, [invoice.head["party"]])),
        workings=(*workings, *sums_for((line.amount_cents for line in cash_first), known)),
        lines=lines,
    )
    rules = Rules(tuple(filter(None, [policy.charges_account, policy.interest_account])), policy.capital_account)
    return Inquiry(rules, [lead], [_at_cost(each, task) for each in invoices if each is not invoice])


def _at_cost(invoice: Invoice, task: Task) -> Pairing:
    """A reduced invoice whose voucher books its cost."""
    cost = Working("{} - {}", (invoice.total, invoice.reduction), invoice.total - invoice.reduction)
    booked = task.month.filter(pl.col("amount_cents").abs() == cost.result, pl.col("date") >= invoice.head["date"])
    name, *papers = invoice.papers
    owners = tuple(booked["voucher_id"].head(1))
    return Pairing("documents", (name,), owners, tuple(papers), (*_workings(invoice, task), cost))


def _workings(invoice: Invoice, task: Task) -> list[Working]:
    """Of its printed total, its tax, and what comes off each."""
    rows = task.tables["documents"].filter(pl.col("document_id").is_in(invoice.papers))
    notes, parts = rows.filter(kind=CREDIT_NOTE), rows.filter(pl.col("kind") != CREDIT_NOTE)["amount_cents"]
    found = [Working(" + ".join(["{}"] * len(parts)), tuple(parts), invoice.total)] if len(parts) > 1 else []
    if rate := invoice.head["tax_percent"]:
        found.append(Working(f"round({{}} * {rate} / (100 + {rate}))", (invoice.total,), invoice.tax))
    form = f"round({{}} * {invoice.percent} / 100)" + " + {}" * notes.height
    found.append(Working(form, (invoice.total, *notes["amount_cents"]), invoice.reduction))
    return found + ([Working(form, (invoice.tax, *notes["tax_cents"]), invoice.tax_reduction)] if invoice.tax else [])
