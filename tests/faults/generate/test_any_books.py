"""Books that nobody would keep: whatever they hold, the clean month reconciles and no kind crashes."""

import datetime
from contextlib import suppress
from random import Random

import polars as pl
import pytest

from books.tables import ACCOUNTS, POSTINGS, Books, conform, schema
from faults.evidence.month_with_evidence import with_evidence
from faults.generate.batch import certified_task, is_clean
from faults.injector.folder import TaskWriter
from faults.injector.linked_kinds import SETTLEMENT
from faults.injector.mix import Mix
from faults.injector.targets import FaultTarget, target_vouchers
from faults.kinds import KINDS
from faults.linked.tasks import linked_targets
from faults.months.month import Origin
from faults.months.scopes import scopes
from faults.proof.certify import Rejected
from tests.ledgers import KEYED_RANDOM, OPERATOR

CHART = {
    "asset": {"Bank": "cash", "Till": "cash", "Debtors": "receivables", "Equipment": None, "Prepaid": None},
    "liability": {"Creditors": "payables", "VAT": "tax", "Accrued": None, "Card": None},
    "equity": {"Capital": None},
    "income": {"Sales": None, "Interest": None},
    "expense": {"Rent": None, "Wages": "payroll", "Bank fees": None},
}


def odd_books(random, only=None):
    accounts = [(name, name, kind, role) for kind, names in CHART.items() for name, role in names.items()]
    accounts = [account for account in accounts if not only or account[0] in only]
    currency, rows = random.choice(["USD", "JPY", "KWD"]), []
    dates = sorted(datetime.date(2024, 1, 25) + datetime.timedelta(random.randrange(42)) for _ in range(40))
    for number, date in enumerate(dates):
        amounts = [
            random.choice([0, 1, -1, 500, -500, random.randint(-(10**7), 10**7)])
            for _ in range(random.choice([1, 1, 1, 3]))
        ]
        party, abroad = random.choice([None, "Ash", "Birch"]), random.random() < 0.1
        for line_no, cents in enumerate([*amounts, -sum(amounts)], 1):
            head = f"{date}.{number:07}", "ordinary", line_no, date, random.choice(accounts)[0]
            foreign = (cents * 3 // 2, "EUR") if abroad else (None, None)
            rows.append((*head, party if random.random() < 0.9 else "Cedar", cents, currency, *foreign))
    names = (
        "voucher voucher_kind line_no date account party amount_cents currency foreign_amount_cents foreign_currency"
    )
    postings = pl.DataFrame(rows, {name: schema(POSTINGS)[name] for name in names.split()}, orient="row")
    return Books(conform(postings, schema(POSTINGS)), pl.DataFrame(accounts, schema(ACCOUNTS), orient="row"))


@pytest.mark.parametrize("seed", range(9))
def test_odd_books(seed, tmp_path):
    random, level, certified = Random(seed), seed % 3 + 1, 0
    (month,) = scopes(odd_books(random), "2024-02", Origin(OPERATOR, "train", True))
    evidence = with_evidence(month, level, seed, KEYED_RANDOM)
    assert is_clean(evidence)
    for kind, keys in target_vouchers(month).items():
        if keys and level in KINDS[kind].levels:
            with suppress(Rejected):
                task, _ = certified_task(
                    month, FaultTarget(kind, random.choice(keys), level, seed), KEYED_RANDOM, Mix()
                )
                certified += 1
    assert certified
    TaskWriter().write(task, evidence, tmp_path)


def test_a_settlement_in_odd_books_is_certified_or_rejected():
    certified = 0
    for seed in range(60):
        (month,) = scopes(odd_books(Random(seed), ("Bank", "Rent", "Card")), "2024-02", Origin(OPERATOR, "train", True))
        for key in linked_targets(month, KEYED_RANDOM)[SETTLEMENT][:2]:
            with suppress(Rejected):
                certified_task(month, FaultTarget(SETTLEMENT, key, 2, seed), KEYED_RANDOM, Mix())
                certified += 1
    assert certified
