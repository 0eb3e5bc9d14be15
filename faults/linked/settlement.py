"""Makes a `cross_tool` task: an invoice whose price change, credit note and settlement are in three systems.

Where a payment of the month settles the invoice, the bank keeps the operator's own amount, and the books show the
higher, printed one. Otherwise the books stay as they are, and a refund that nobody booked is added to the bank.
The price, the credit note and the estimate are each a draw of their own, so that no two sources give the third. Other
invoices get the same papers and are booked at their cost, or get papers that change nothing.
"""

import datetime
from collections import Counter
from dataclasses import replace
from functools import lru_cache
from random import Random
from typing import NamedTuple

import polars as pl

from faults.evidence.bank import BankLine, line_key
from faults.evidence.month_with_evidence import MonthWithEvidence
from faults.injection import Injection, Kind
from faults.injector.drafting import Draft, Unsuitable
from faults.injector.inject import oracle_of, record_of
from faults.injector.linked_kinds import CROSS_TOOL, LINKED_KINDS, SETTLEMENT
from faults.injector.presenting import present, source_books
from faults.injector.targets import FaultTarget
from faults.linked.deals import Deal, deals, payment, raised
from faults.linked.price_changes import PriceChangeEditor
from faults.months.facts import REFUNDS_ACCOUNT
from faults.months.month import Month
from faults.months.vouchers import Posting, Voucher
from faults.policy import CUSTOMER_REFUNDS, PRICE_SENDER
from harness.schema.records import Fault, Record
from harness.schema.submission import Adjustment, Line
from harness.schema.task import Task

REFUNDS_BANK = "Bank account for refunds"
DECOYS = 7  # Every second one keeps its price.
_SIDE_REFUNDS = 2  # The most in a month. A refund that cannot go to the main bank account stands out.
_ADDED = {CUSTOMER_REFUNDS: ("liability", "payables"), REFUNDS_BANK: ("asset", "cash")}
_LINKED_KIND = LINKED_KINDS[SETTLEMENT]
_KIND = Kind(SETTLEMENT, _LINKED_KIND.summary, _LINKED_KIND.needs, lambda *_: False, lambda *_: None)


class _MissedSettlement(NamedTuple):
    total: int  # As printed, and as booked.
    cost: int
    estimate: int  # What was netted or refunded.
    bank: str
    line: str  # The key of the bank line that shows it.
    paying: Voucher | None = None


def targets(month: Month, random: Random) -> dict[str, list[str]]:
    netted = _only_netted(month)
    keys = list({deal.voucher.likeness: key for key, deal in (netted or deals(month)).items()}.values())
    if _is_main_supplied(month) and not netted:
        keys = random.sample(keys, min(_SIDE_REFUNDS, len(keys)))
    return {SETTLEMENT: keys}


def nettings(month: Month) -> tuple[bool, ...]:
    """Tried in turn. A refund serves where a netted payment cannot be had, or would be too plain to see."""
    return (True,) if _only_netted(month) else (True, False)


def _busiest(month: Month, accounts: list[str]) -> str:
    busy = Counter(account for needs in month.needs.values() for account in needs.cash)
    return max(accounts, key=busy.__getitem__, default=REFUNDS_BANK)


def _is_main_supplied(month: Month) -> bool:
    return _busiest(month, month.cash_accounts) in month.facts.supplied_openings


@lru_cache(maxsize=2)
def _only_netted(month: Month) -> dict[str, Deal]:
    """Where the main bank account can take no refund, the deals that have a payment voucher to net instead."""
    if not _is_main_supplied(month):
        return {}
    paid = ((key, deal, payment(deal, month)) for key, deal in deals(month).items())
    return {key: deal for key, deal, paying in paid if paying and paying is not deal.voucher}


def inject(
    scene: MonthWithEvidence, site: FaultTarget, instance_id: str, random: Random, *, netted: bool
) -> tuple[Task, Record]:
    """Raises Unsuitable. If it is not to be `netted`, it is refunded."""
    editor = PriceChangeEditor.of(scene, random)
    deal = editor.invoiced(deals(scene.month)[site.voucher])
    if not (invoice := editor.invoice(deal)):
        raise Unsuitable("the evidence does not suit this fault")
    missed = _netted(editor, deal) if netted else _refunded(editor, deal)
    others = [other for key, other in deals(scene.month).items() if key != site.voucher and editor.invoice(other)]
    for number, other in enumerate(map(editor.invoiced, random.sample(others, min(DECOYS, len(others))))):
        if number % 2:
            editor.leave_price(other)
        else:
            editor.raise_invoice(other, other.total)
    measure = random.choice(scene.month.facts.measures)
    scene = _with_accounts(editor.told(), missed.bank)

    fix = _fix(deal, missed)
    injection, *edits = _injections(deal, missed, fix)
    drafted = Draft(scene, [(_KIND, injection)])
    shown = present(drafted, instance_id, CROSS_TOOL, measure, random, edits)
    papers = [each.key for each in scene.documents(deal.voucher) if each.status == "issued" and each.part_of]
    agreed = scene.tables["messages"].filter(pl.col("body").str.contains(invoice.key), sender=PRICE_SENDER)
    evidence = [invoice.key, *papers, agreed["message_id"][-1], shown.ids[missed.line]]
    fault = Fault(kind=SETTLEMENT, affected_voucher=shown.ids[deal.voucher.key], evidence=evidence)
    oracle = oracle_of(drafted, shown, [fault], source_books(scene.month, measure).figure(shown.unbooked))
    effect = shown.task.net((account, deal.voucher.party, cents) for account, cents in fix.items())
    lines = [Line(account=account, party=party, amount_cents=cents) for (account, party), cents in effect.items()]
    entry = Adjustment(date=scene.month.end, memo=_LINKED_KIND.summary, evidence=evidence, lines=lines)
    right = oracle.reference_submission.model_copy(update={"adjustments": [entry]})
    return shown.task, record_of(scene, shown, [fault], oracle.model_copy(update={"reference_submission": right}))


def _netted(editor: PriceChangeEditor, deal: Deal) -> _MissedSettlement:
    if not (paying := editor.pay_alone(deal)):
        raise Unsuitable("no bank line of the month pays it alone")
    cost = deal.total - editor.random.randint(deal.total // 100, deal.total // 9)
    total = editor.raise_invoice(deal, cost)
    line = next(line for line in editor.lines if line.legs and line.legs[0].voucher.key == paying.key)
    return _MissedSettlement(total, cost, total - deal.total, line.account, line.key, paying)


def _refunded(editor: PriceChangeEditor, deal: Deal) -> _MissedSettlement:
    """It goes to the busiest bank account, but never onto a statement that the operator supplied."""
    random, month, cost = editor.random, editor.scene.month, editor.lower_cost(deal)
    estimate = random.randint((deal.total - cost) // 2, (deal.total - cost) * 9 // 10)
    derived = [account for account in month.cash_accounts if account not in month.facts.supplied_openings]
    bank, first = _busiest(month, derived), max(editor.notes[0].date, deal.voucher.date)
    date = min(first + datetime.timedelta(days=random.randint(1, 7)), month.end)
    kind, key = "deposit" if deal.sign > 0 else "payment", line_key(random)
    editor.lines.append(BankLine(date, key, bank, deal.sign * estimate, kind, deal.voucher.party, None, ()))
    return _MissedSettlement(deal.total, cost, estimate, bank, key)


def _fix(deal: Deal, missed: _MissedSettlement) -> dict[str, int]:
    """By account."""
    fix = deal.shares(missed.cost - missed.total, deal.tax_on(missed.cost) - deal.tax_on(missed.total))
    owed = missed.total - missed.cost - missed.estimate
    refunds = REFUNDS_ACCOUNT if deal.sign > 0 else CUSTOMER_REFUNDS
    return fix | {missed.bank: deal.sign * missed.estimate, refunds: deal.sign * owed}


def _injections(deal: Deal, missed: _MissedSettlement, fix: dict[str, int]) -> list[Injection]:
    """The invoice's voucher and, if another one pays it, that one. An account between the two keeps its balance."""
    voucher, shown, edits, beyond = deal.voucher, deal.voucher, [], Counter(fix)
    if missed.paying and deal.through:
        rise = deal.sign * missed.estimate
        shares = deal.shares(missed.estimate, deal.tax_on(missed.total) - deal.tax)
        shown = raised(voucher, shares | {deal.through: -rise})
        beyond.update(shares | {missed.bank: -rise})
        if missed.paying is not voucher:
            edits = [Injection(missed.paying, (raised(missed.paying, {deal.through: rise, missed.bank: -rise}),))]
    lines = tuple(Posting(account, voucher.party, cents, None, None) for account, cents in beyond.items())
    return [Injection(voucher, (shown,), unbooked=(replace(voucher, lines=lines),)), *edits]


def _with_accounts(evidence: MonthWithEvidence, bank: str) -> MonthWithEvidence:
    """The chart gains the account for what customers are owed and, where a refund needs one, a bank account."""
    month, labels = _month_with(evidence.month, bank == REFUNDS_BANK), evidence.labels
    accounts = month.frames["accounts"].select(evidence.tables["accounts"].columns).sort("account")
    if labels.bank_lines == "supplied" and bank not in month.facts.supplied_openings:
        labels = labels.model_copy(update={"bank_lines": "mixed"})
    tables = evidence.tables | {"accounts": accounts}
    return replace(evidence, month=month, bank=replace(evidence.bank, month=month), labels=labels, tables=tables)


@lru_cache(maxsize=2)
def _month_with(month: Month, has_bank: bool) -> Month:
    names = [name for name in _ADDED if has_bank or name != REFUNDS_BANK]
    added = pl.DataFrame([(n, n, *_ADDED[n]) for n in names], ["account", "name", "type", "role"], orient="row")
    own = month.frames["accounts"].filter(~pl.col("account").is_in(names))
    return replace(month, frames={**month.frames, "accounts": pl.concat([own, added], how="diagonal")})
