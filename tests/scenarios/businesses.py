"""Synthetic businesses for the tests of the full close, and small records for exact examples."""

import datetime
import hashlib
from collections import Counter
from dataclasses import replace
from decimal import Decimal
from functools import cache
from random import Random

import polars as pl

from books.synthetic.business import Business as Simulated
from books.synthetic.business import simulate
from books.tables import ACCOUNTS, POSTINGS, Books, conform, schema
from faults.months.month import Origin
from faults.randomness import KeyedRandom
from scenarios.business.business import Business
from scenarios.business.chart import accounts_by_purpose
from scenarios.business.records import Line, Party, Voucher, netted
from scenarios.business.spine import cut_spine
from scenarios.manual.parameters import Manual

CHANCE = KeyedRandom(b"tests")
ORIGIN = Origin("OP_0123456789abcdef", "train", synthetic=True)
LANGUAGES = {"en": "USD", "de": "EUR", "fr": "EUR", "nl": "EUR", "sv": "EUR", "no": "EUR"}
_TYPES = {"Assets": "asset", "Liabilities": "liability", "Equity": "equity", "Income": "income", "Expenses": "expense"}
_ROLES = {"Checking": "cash", "Savings": "cash", "Accounts Payable": "payables", "Accounts Receivable": "receivables"}
_ROLES |= {"VAT": "tax", "Salaries": "payroll", "Payroll Tax": "payroll"}


def _token(kind, text):
    return f"{kind}_{hashlib.sha256(text.encode()).hexdigest()[:16]}" if text else None


@cache
def books(currency="USD"):
    """A year, as de-identification leaves it. Books in euros have VAT."""
    vat = 20 * (currency != "USD")
    _, vouchers = simulate(Simulated("en_US", currency, "Consulting", 4, 7, 5, 12, seed=1, vat=vat), 2025)
    rows = [
        {
            "voucher": f"{voucher.date}.{number:07}",
            "voucher_kind": "ordinary" if number else "opening",
            "date": voucher.date,
            "account": ":".join(part for part in account.split(":") if not part.endswith(" Bank")),
            "party": _token("PARTY", voucher.party),
            "amount_cents": cents,
            "currency": currency,
            "reference": _token("REF", voucher.reference),
            "memo": voucher.memo.split()[0] if voucher.memo.startswith(("Rent", "Payment", "Salary")) else None,
        }
        for number, voucher in enumerate(vouchers)
        for account, cents in voucher.lines
    ]
    chart = [
        {"account": key, "name": key, "type": _TYPES[key.split(":")[0]], "role": _ROLES.get(key.split(":")[-1])}
        for key in sorted({row["account"] for row in rows})
    ]
    frames = (pl.DataFrame(each, infer_schema_length=None) for each in (rows, chart))
    return Books(*(conform(frame, schema(table)) for frame, table in zip(frames, (POSTINGS, ACCOUNTS), strict=True)))


@cache
def spine(language="en", period="2025-11", months=1):
    return cut_spine(books(LANGUAGES[language]), period, ORIGIN, language, 5000, months)


@cache
def business(language="en", period="2025-11", months=1):
    return Business.of(spine(language, period, months), CHANCE)


ACCOUNT = accounts_by_purpose(Counter(), "en")
PARTY, OTHER = Party("PARTY_1", "Brenwick Ltd"), Party("PARTY_2", "Halvmoor Ltd")
on = datetime.date.fromisoformat


def manual(**parameters):
    """Give each limit, figure or method that the example depends on."""
    drawn = Manual.draw(ACCOUNT, 10_000, Random(0))
    assert parameters.keys() <= {*drawn.limits, *drawn.figures, *drawn.methods}
    return replace(
        drawn,
        limits={name: parameters.get(name, usual) for name, usual in drawn.limits.items()},
        figures={name: Decimal(str(parameters.get(name, usual))) for name, usual in drawn.figures.items()},
        methods={name: parameters.get(name, usual) for name, usual in drawn.methods.items()},
    )


def voucher(date, party=PARTY, reference="R-10001", **cents):
    """Each keyword is the purpose of an account: voucher("2025-03-10", software=1200, payables=-1200)."""
    lines = tuple(Line(ACCOUNT[purpose], party, amount) for purpose, amount in cents.items())
    return Voucher(date, on(date), lines, reference)


def balances(lines):
    """By the purpose of each account, or by purpose and party's name where there are several parties."""
    purposes, lines = {account: purpose for purpose, account in ACCOUNT.items()}, netted(lines)
    several = len({line.party for line in lines}) > 1
    return {(purposes[a], party.name) if several else purposes[a]: cents for a, party, cents in lines}
