"""`service_to_billing` on claims that are posted in many ways."""

import datetime
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from random import Random

import polars as pl
import pytest

from faults.generate.batch import certified_task
from faults.injector.mix import Mix
from faults.injector.targets import FaultTarget
from faults.linked.slips import SLIPS
from faults.linked.tasks import linked_targets
from faults.proof.certify import Rejected
from tests.ledgers import KEYED_RANDOM
from tests.linked import agency_month, books_of, certifying

CHART = {
    "Debtors": ("asset", "receivables"),
    "Tax": ("liability", "tax"),
    "Care": ("income", None),
    "Support": ("income", None),
}
RATES = {"Care": 2_835, "Support": 2_110}
DAY = datetime.timedelta(days=1)


@dataclass(frozen=True)
class Habit:
    days: int = 0  # In a batch. Otherwise each claim has its own voucher.
    lines: str = "totals"  # Or `itemised` under the batch's reference, or `keyed` by each claim's own.
    taxed: tuple[str, ...] = ()
    arrears: bool = False
    one_voucher: bool = False  # For all payers together.


HABITS = {
    "one by one, with tax": Habit(taxed=("Care", "Support")),
    "one by one, in arrears": Habit(arrears=True),
    "weekly totals": Habit(7),
    "weekly, itemised": Habit(7, "itemised"),
    "weekly, a line for each key": Habit(7, "keyed", taxed=("Care", "Support")),
    "one service exempt": Habit(10, taxed=("Support",)),
    "all payers together": Habit(7, one_voucher=True),
    "a batch in arrears, with tax": Habit(31, taxed=("Care", "Support"), arrears=True),
}


def agency_like(habit, random):
    """Two payers, each with a case for each service. Every authorisation runs out before its last visits."""
    tables, posted, start = defaultdict(list), defaultdict(list), datetime.date(2025, 4, 1)
    for payer, code in ((payer, code) for payer in ("Ash", "Birch") for code in RATES):
        case, left = f"{payer} {code}", random.randint(14, 17) if habit.arrears else random.randint(34, 37)
        tables["cases"].append({"case": case, "payer": payer})
        tables["rate_cards"].append({"payer": payer, "service": code, "first_day": start, "rate_cents": RATES[code]})
        days = {"first_day": start, "last_day": start + 90 * DAY}
        tables["authorisations"].append({"authorisation": case, "case": case, "service": code, "units": left, **days})
        for visit, offset in enumerate(range(random.randrange(3), 58, 6)):
            key, date, units = f"{case} {visit}", start + offset * DAY, 4
            tables["services"].append({"service_record": key, "authorisation": case, "date": date, "units": units})
            units, left = min(units, left), max(left - units, 0)
            date += -offset % (habit.days or 1) * DAY if not habit.arrears else datetime.timedelta()
            date = date.replace(month=date.month + 1, day=3) if habit.arrears else date
            batch = f"{date} {'' if habit.one_voucher else payer}" if habit.days else None
            if units:
                claim = {"claim": f"Claim {key}", "case": case, "service_record": key, "date": date, "units": units}
                claim |= {"rate_cents": RATES[code], "amount_cents": units * RATES[code]}
                tables["claims"].append(claim | {"batch": None if habit.lines == "keyed" else batch})
                posted[date, batch or claim["claim"]].append((payer, code, claim["amount_cents"], claim["claim"]))
    return books_of(CHART, [(date, lines_of(habit, name, own)) for (date, name), own in posted.items()], **tables)


def lines_of(habit, reference, claims):
    totals, items = Counter(), []
    for payer, code, cents, key in claims:
        tax = (cents * 825 + 5_000) // 10_000 * (code in habit.taxed)
        totals.update({("Debtors", payer): cents + tax, ("Tax", None): -tax})
        if habit.lines == "totals":
            totals[code, None] -= cents
        else:
            items.append((code, payer, -cents, key if habit.lines == "keyed" else reference))
    return [*((*place, cents, reference) for place, cents in totals.items()), *items]


@pytest.mark.parametrize("seed", [0, pytest.param(1, marks=pytest.mark.slow)])
@pytest.mark.parametrize("name", HABITS)
def test_every_kind_is_fair_however_claims_are_posted(name, seed):
    habit, random = HABITS[name], Random(f"{name} {seed}")
    month = agency_month(books=agency_like(habit, random))
    for kind in SLIPS if seed else random.sample(list(SLIPS), 3):
        task, record, _ = next(certifying(month, kind))
        assert task.tables["known_exceptions"].is_empty()
        cards = task.tables["rate_cards"].select("service", "income_account", "tax_millionths").rows()
        assert set(cards) == {(code, code, 82_500 * (code in habit.taxed)) for code in RATES}
        assert task.month.group_by("voucher_id").agg(pl.sum("amount_cents"))["amount_cents"].abs().max() == 0
        assert record.oracle.restores_source and (task.month["amount_cents"] != 0).all()


def test_a_wrong_claim_changes_its_batch_by_its_own_amount_and_tax():
    month = agency_month(books=agency_like(HABITS["a batch in arrears, with tax"], Random(0)))
    task, record, _ = next(certifying(month, "wrong_units"))
    right = record.oracle.reference_submission
    claim = task.tables["claims"].filter(claim_id=record.fault.affected_voucher).row(0, named=True)
    due, billed = right.corrections[0].units * claim["rate_cents"], claim["amount_cents"]
    tax = (due * 825 + 5_000) // 10_000 - (billed * 825 + 5_000) // 10_000
    income = next(code for code, rate in RATES.items() if rate == claim["rate_cents"])
    fix = {line.account: line.amount_cents for line in right.adjustments[0].lines}
    assert fix == {"Debtors": due - billed + tax, income: billed - due, "Tax": -tax}
    assert task.month.height == 8 and task.tables["services"]["date"].max() < task.terms.period_start


def test_a_batch_with_a_claim_that_the_operator_billed_oddly_is_disclosed_and_takes_no_fault():
    books = agency_like(Habit(7), Random(0))
    odd = agency_month(books=books).frames["claims"].filter(pl.col("batch").is_duplicated()).row(0, named=True)
    claims = books.claims.with_columns(units=pl.col("units") + (pl.col("claim") == odd["claim"]))
    month, batch = agency_month(books=replace(books, claims=claims)), books.claims.filter(batch=odd["batch"])
    assert set(batch["service_record"]).isdisjoint(linked_targets(month, KEYED_RANDOM)["wrong_units"])
    task, _, _ = next(certifying(month, "wrong_case"))
    assert task.tables["known_exceptions"].height == batch.height
    assert odd["batch"] not in task.tables["claims"]["reference"]


@pytest.mark.parametrize(
    ("table", "change", "cause"),
    [
        ("claims", pl.col("units") + 1, "no claim of the month bills one service record as"),
        ("claims", pl.col("batch") + "?", "no claim's key or batch is the reference"),
        ("postings", pl.col("party") + "?", "no voucher is the sum of its claims"),
    ],
)
def test_claims_that_give_no_task_give_their_cause(table, change, cause):
    books = agency_like(Habit(7), Random(0))
    month = agency_month(books=replace(books, **{table: getattr(books, table).with_columns(change)}))
    ((kind, (key,)),) = [(kind, keys) for kind, keys in linked_targets(month, KEYED_RANDOM).items() if kind in SLIPS]
    with pytest.raises(Rejected, match=cause):
        certified_task(month, FaultTarget(kind, key, 2), KEYED_RANDOM, Mix())
