"""Audits a month in which messages and credit notes change what invoices cost.

It works out each cost. Then, for each invoice that is booked at its printed total, it tries every bank line that is
left over, as a netted payment and as a refund. One is an answer if nothing else is wrong. Ordinary errors count too.
"""

import datetime
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from typing import Any, NamedTuple

import polars as pl

from faults.auditor import Answer, Audit, Proof, audit
from faults.auditor.rulebook import net_of
from faults.auditor.sources import divided
from faults.policy import CREDIT_NOTE, CUSTOMER_REFUNDS, PRICE_SENDER, Policy
from harness.schema.tables import DOCUMENT_SIGNS, RESULT_TYPES
from harness.schema.task import Task

_PRICED = ("amount_cents", "tax_cents", "tax_percent")


class Invoice(NamedTuple):
    head: dict[str, Any]  # Its row in `documents`, or that of its first part.
    total: int  # As printed.
    tax: int
    reduction: int  # By the price change and the credit notes, with tax.
    tax_reduction: int
    papers: list[str]
    percent: int = 0

    @property
    def sign(self) -> int:
        return DOCUMENT_SIGNS[self.head["kind"]]


class _Voucher(NamedTuple):
    date: datetime.date
    party: str | None
    net: dict[str, int]


def audit_settlements(task: Task, policy: Policy) -> Audit:
    invoices = list(reduced_invoices(task))
    vouchers = _vouchers(task, {invoice.head["party"] for invoice in invoices})
    first = audit(at_cost(task, invoices), policy)
    found, steps = defaultdict[frozenset[Any], list[Proof]](list), first.steps
    for invoice in invoices:
        booked, party = list(_booking(invoice, vouchers, task, policy)), invoice.head["party"]
        for line, estimate, lines in _estimates(invoice, booked, vouchers, first.unsettled, task) if booked else ():
            others = at_cost(task, (other for other in invoices if other is not invoice))
            trial = audit(Task({**others.tables, "bank_lines": lines}), policy)
            steps += trial.steps
            refunds = policy.refunds_account if invoice.sign > 0 else CUSTOMER_REFUNDS
            for name, account, tax_account in booked if trial.is_clean else ():
                fix = [(line["account"], estimate), (refunds, invoice.reduction - estimate)]
                fix += [(account, invoice.tax_reduction - invoice.reduction), (tax_account, -invoice.tax_reduction)]
                effect = task.net((each, party, invoice.sign * cents) for each, cents in fix)
                proof = Proof(frozenset([name]), frozenset([line["line_id"], *invoice.papers]))
                found[frozenset(effect.items())].append(proof)
    answers = [Answer({effect: _joined(proofs)}, frozenset()) for effect, proofs in found.items()]
    return Audit([*first.answers, *answers], first.unsettled, steps)


def _joined(proofs: list[Proof]) -> Proof:
    records, evidence = (name for p in proofs for name in p.records), (name for p in proofs for name in p.evidence)
    return Proof(frozenset(records), frozenset(evidence))


def reduced_invoices(task: Task) -> Iterator[Invoice]:
    """Each one that a price change or a credit note reduces."""
    percents, mail, attached = {}, defaultdict(list), defaultdict(list)
    for name, _, sender, _, body in sorted(task.tables["messages"].rows(), key=lambda row: row[1]):
        if sender == PRICE_SENDER:
            invoice, stated = re.findall(r"\bD[0-9]{5,6}\b", body)[0], re.search(r"([0-9]+) percent", body)
            percents[invoice] = int(stated[1]) if stated else 0
            mail[invoice].append(name)
    documents = [row for row in task.tables["documents"].rows(named=True) if row["status"] == "issued"]
    for row in documents:
        attached[row["part_of"]].append(row)
    for head in documents:
        name = head["document_id"]
        notes, percent = [row for row in attached[name] if row["kind"] == CREDIT_NOTE], percents.get(name, 0)
        if not (notes or percent):
            continue
        total = head["amount_cents"] + sum(row["amount_cents"] for row in attached[name] if row not in notes)
        tax = divided(total * rate, 100 + rate) if (rate := head["tax_percent"]) else head["tax_cents"]
        reduction = divided(total * percent, 100) + sum(note["amount_cents"] for note in notes)
        tax_reduction = divided(tax * percent, 100) + sum(note["tax_cents"] for note in notes)
        papers = [name, *mail[name], *(row["document_id"] for row in attached[name])]
        yield Invoice(head, total, tax, reduction, tax_reduction, papers, percent)


def at_cost(task: Task, invoices: Iterable[Invoice]) -> Task:
    """The task as if these invoices had been printed at their cost, with their tax as an amount."""
    documents = task.tables["documents"]
    ids, amounts, taxes, rates = (documents[name].to_list() for name in ("document_id", *_PRICED))
    for invoice in invoices:
        at = ids.index(invoice.head["document_id"])
        amounts[at], taxes[at], rates[at] = amounts[at] - invoice.reduction, invoice.tax - invoice.tax_reduction, None
    columns = {name: pl.Series(name, new, pl.Int64) for name, new in zip(_PRICED, (amounts, taxes, rates), strict=True)}
    return Task({**task.tables, "documents": documents.with_columns(**columns)})


def _vouchers(task: Task, parties: Collection[str | None]) -> dict[str, _Voucher]:
    """The month's, of these parties."""
    lines, vouchers = defaultdict(list), {}
    for name, *row in task.month["voucher_id", "date", "account", "party", "amount_cents"].rows():
        lines[name].append(row)
    for name, rows in lines.items():
        named = {party for _, _, party, _ in rows} - {None}
        if (party := named.pop() if len(named) == 1 else None) in parties:
            net = net_of(tuple((account, party, cents) for _, account, _, cents in rows))
            vouchers[name] = _Voucher(rows[0][0], party, net)
    return vouchers


def _booking(
    invoice: Invoice, vouchers: dict[str, _Voucher], task: Task, policy: Policy
) -> Iterator[tuple[str, str, str]]:
    """Each voucher that may book its printed total, with the accounts that a change in cost and in tax would go to."""
    head = invoice.head
    for name, voucher in vouchers.items():
        if voucher.party != head["party"] or not 0 <= (voucher.date - head["date"]).days <= policy.document_days:
            continue
        net = {account: invoice.sign * cents for account, cents in voucher.net.items()}
        costs = [account for account in net if task.types[account] in RESULT_TYPES]
        taxes = [account for account in net if task.roles[account] == "tax" and account not in costs]
        amounts = sum(net[account] for account in (*costs, *taxes)), sum(net[account] for account in taxes)
        if costs and amounts == (invoice.total, invoice.tax) and head["settled_through"] in (None, *net):
            yield name, max(costs, key=net.__getitem__), max(taxes or costs, key=net.__getitem__)


def _estimates(
    invoice: Invoice,
    booked: list[tuple[str, str, str]],
    vouchers: dict[str, _Voucher],
    unsettled: Collection[str],
    task: Task,
) -> Iterator[tuple[dict[str, Any], int, pl.DataFrame]]:
    """Each bank line that could show the estimate, with that amount, and the bank as it would be without it."""
    bank, party, through = task.tables["bank_lines"], invoice.head["party"], invoice.head["settled_through"]
    own = {name for name, *_ in booked}
    paying = [
        voucher
        for name, voucher in vouchers.items()
        if name in unsettled and voucher.party == party and through in voucher.net
        if name in own or (len(voucher.net) == 2 and voucher.net[through] == invoice.sign * invoice.total)
    ]
    for line in bank.filter(pl.col("line_id").is_in(list(unsettled)), items=1).iter_rows(named=True):
        if line["party"] not in (None, party):
            continue
        is_own, cents = pl.col("line_id") == line["line_id"], line["amount_cents"]
        if 0 < invoice.sign * cents < invoice.reduction:
            yield line, abs(cents), bank.filter(~is_own)
        for gross in {voucher.net.get(line["account"], 0) for voucher in paying} - {0}:
            if 0 < (estimate := invoice.sign * (cents - gross)) < invoice.reduction:
                yield line, estimate, bank.with_columns(pl.col("amount_cents") + is_own * (gross - cents))
