from dataclasses import replace
from random import Random

import polars as pl
import pytest

from faults.auditor.sources import divided
from faults.evidence.month_with_evidence import with_evidence
from faults.evidence.schedules import schedules
from faults.generate.batch import certified_task
from faults.injector.mix import Mix
from faults.injector.targets import FaultTarget, target_vouchers
from faults.months.purposes import purposes_of
from tests.ledgers import HEADER, KEYED_RANDOM, SHOP, month_of

PURPOSES = ["depreciation", "prepayment", "accrual", "capital", "charges", "interest"]
TYPES = ["asset", "asset", "liability", "asset", "expense", "income"]
NO_VOUCHERS = pl.DataFrame(schema={"voucher": pl.String, "account": pl.String, "amount_cents": pl.Int64})


def chart(rows):
    return pl.DataFrame(rows, dict.fromkeys(["account", "name", "type", "role"], pl.String), orient="row")


@pytest.mark.parametrize(
    "names",
    [
        "Accum. Depr. - Van|Ppd Ins|Accr. Utilities|Office Equip.|Bank Charges|Interest Inc",
        "Kumulierte Abschr.|Aktive Rechnungsabgrenzung|Rückstellungen|Fuhrpark|Bankspesen|Zinserträge",
        "Amort. matériel|Charges constatées d'avance|Factures non parvenues|Mobilier|Frais bancaires|Intérêts",
        "Cum. afschr. inventaris|Vooruitbetaalde huur|Nog te betalen kosten|Inventaris|Bankkosten|Rentebaten",
        "Ack avskr inventarier|Förutbetalda hyror|Upplupna kostnader|Datorer|Bankavgifter|Ränteintäkter",
        "Akk. avskr. maskiner|Forskuddsbetalt leie|Påløpte kostnader|Inventar|Bankgebyr|Renteinntekt",
    ],
)
def test_special_accounts_by_name(names):
    rows = [(name, name, kind, None) for name, kind in zip(names.split("|"), TYPES, strict=True)]
    assert purposes_of(chart(rows), NO_VOUCHERS) == dict(zip(names.split("|"), PURPOSES, strict=True))


@pytest.mark.parametrize(
    ("bank", "payables", "numbers"),
    [
        ("512000", "401000", "281830 486000 408100 218300 627000 768000"),
        ("1930", "2440", "1229 1710 2990 1220 6570 8310"),
        ("1920", "2400", "- 1700 2960 1250 7770 8050"),
        ("1200", "1600", "- 0980 0970 0420 4970 2650"),
        ("1800", "3300", "- 1900 3070 0650 6855 7100"),
        ("2800", "3300", "0690 2900 3060 0620 7790 8100"),
        ("1020", "2000", "1529 1300 2300 1520 6940 6950"),
        ("550000", "440000", "- 490000 492000 240000 - 751000"),
    ],
)
def test_special_accounts_by_number(bank, payables, numbers):
    given = [row for row in zip(numbers.split(), TYPES, PURPOSES, strict=True) if row[0] != "-"]
    rows = [(bank, "x", "asset", "cash"), (payables, "x", "liability", "payables")]
    rows += [(number, "x", kind, None) for number, kind, _ in given]
    assert purposes_of(chart(rows), NO_VOUCHERS) == {number: purpose for number, _, purpose in given}


def test_numbers_that_follow_no_national_chart_say_nothing():
    rows = [("1000", "asset", "cash"), ("1300", "asset", None), ("3000", "equity", None), ("4000", "income", None)]
    assert purposes_of(chart([(number, "x", *rest) for number, *rest in rows]), NO_VOUCHERS) == {}


def charged(asset, cost, expense, credited, charge):
    """Bought on 3 January, and charged in January and February."""
    text = f"2024-01-03 Tessaly\n  Assets:{asset}  ${cost}\n  Assets:Bank\n"
    for day in ("01-31", "02-29"):
        text += f"2024-{day} Close\n  Expenses:{expense}  ${charge}\n  Assets:{credited}\n"
    return month_of(SHOP + text)


@pytest.mark.parametrize(
    ("books", "months"),
    [
        (("Equipment", 25_000, "Depreciation", "Accum. Depr.", 416.67), 60),
        (("Equipment", 25_000, "Depreciation", "Accum. Depr.", 600), 36),
        (("Zorblax", 9_000, "Depreciation", "Zorblax", 250), 36),
        (("Prepaid Rent", 1_000, "Rent", "Prepaid Rent", 83.33), 12),
    ],
)
def test_a_schedule_agrees_with_the_books(books, months):
    month = charged(*books)
    policy = with_evidence(month, 2, 0, KEYED_RANDOM).policy
    for seed in range(20):
        due, *idle = schedules(month, 2, policy, Random(seed))
        assert (due.months, f"{due.start_date:%Y-%m}") == (months, "2024-01")
        assert due.start_date.day >= 3
        assert 0.85 * books[1] <= due.amount_cents / 100 <= books[1]
        assert all(row.start_date > month.frames["postings"]["date"].max() for row in idle)


@pytest.mark.parametrize("rounding", ["nearest", "down", "up"])
def test_a_schedule_gives_the_charge_whatever_the_balances(rounding):
    random = Random(rounding)
    for credited in ("Accum. Depr.", "Equipment", "Prepaid Rent") * 4:
        cost, charge = random.choice([0.01, 700, 25_000]), random.choice([0.01, 83.33, 416.67, 5_000])
        month = charged(credited.replace("Accum. Depr.", "Equipment"), cost, "Depreciation", credited, charge)
        policy = replace(with_evidence(month, 1, 0, KEYED_RANDOM).policy, rounding=rounding)
        (row,) = schedules(month, 1, policy, random)
        assert divided(row.amount_cents - row.residual_cents, row.months, rounding) == round(charge * 100)
        assert 0 <= (2024 - row.start_date.year) * 12 + 2 - row.start_date.month < row.months


@pytest.mark.parametrize("kind", ["wrong_party", "untied_subledger"])
def test_a_party_on_the_control_line_alone_is_enough(kind):
    rows = [
        f"{n},2024-02-{n:02},Accounts Receivable,{party},,{n}1.50,\n{n},2024-02-{n:02},Sales,,,,{n}1.50\n"
        for n, party in enumerate(["Vantrell", "Orsolt", "Quillon"], 1)
    ]
    month = month_of(HEADER + "".join(rows))
    task, record = certified_task(month, FaultTarget(kind, target_vouchers(month)[kind][0], 1, 1), KEYED_RANDOM, Mix())
    assert record.certification.answers_found == 1
    assert task.tables["journal"].filter(account="Sales")["party"].is_null().all()
