"""The payment runs of consecutive months: their table, and which payments each close must make."""

from collections.abc import Iterator

import polars as pl

from harness.schema.tables import CONSECUTIVE_TABLES, PAYMENT_RUN
from scenarios.business.records import Voucher
from scenarios.composing.ledger import Ledger
from scenarios.kinds.sequels import payment_run
from scenarios.matters.kind import Matter


def run_at(ledger: Ledger) -> Matter | None:
    """The run at its close. A single month has none."""
    return next((run for run in _runs(ledger) if run.end == ledger.business.end), None)


def run_table(ledger: Ledger) -> dict[str, pl.DataFrame]:
    """With all that was put up so far. The harness takes out what the agent has released."""
    facility = ledger.world.manual.accounts[payment_run.FACILITY].key
    rows = [
        (payment, ledger.ids[bill.key], bill.party.token, bill.reference, bill.gross, bill.through.key, facility)
        for bill, payment in _payments(ledger).items()
    ]
    return {PAYMENT_RUN: pl.DataFrame(rows, CONSECUTIVE_TABLES[PAYMENT_RUN], orient="row")} if rows else {}


def pay_and_hold(run: Matter, ledger: Ledger) -> tuple[list[str], list[str]]:
    """The payments that fall due with it, and those that must wait."""
    payments, held = _payments(ledger), {word.bill for word in payment_run.holds(run.facts)}
    due = {*run.facts.bills, *(word.bill for word in run.facts.standing)} - held
    return sorted(payments[bill] for bill in due), sorted(payments[bill] for bill in held)


def _runs(ledger: Ledger) -> Iterator[Matter]:
    return (m for m in ledger.world.matters if m.kind is payment_run.KIND and m.end <= ledger.business.end)


def _payments(ledger: Ledger) -> dict[Voucher, str]:
    """Their ids follow the journal, so that they say nothing."""
    bills = sorted((bill for run in _runs(ledger) for bill in run.facts.bills), key=lambda bill: ledger.ids[bill.key])
    return {bill: f"P{number:05}" for number, bill in enumerate(bills, 1)}
