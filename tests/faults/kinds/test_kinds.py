from collections import Counter
from contextlib import suppress
from itertools import cycle, islice

import pytest
from scipy.stats import chi2_contingency

from faults.generate.batch import certified_task
from faults.injector.drafting import Unsuitable
from faults.injector.inject import inject
from faults.injector.mix import Mix
from faults.injector.targets import FaultTarget, target_vouchers
from faults.kinds import KINDS
from faults.months.facts import REFUNDS_ACCOUNT
from faults.proof.certify import Rejected
from tests.ledgers import BILL, KEYED_RANDOM, RECEIPT, RENT, SHOP, effect_of, month_of, task_of
from tests.tasks import synthetic_month, task_at

BANK, EXPENSE = "Assets:Bank", "Expenses:Rent"
MORE = """
2024-02-12 Harbour Bank
    Expenses:Bank Fees  $12.00
    Assets:Bank

2024-02-25 Tessaly Tools
    Assets:Equipment  $3,000.00
    Liabilities:Payable

2024-02-29 Power
    Expenses:Utilities  $70.00
    Liabilities:Accrued Expenses

2024-03-03 Quillon Paper
    Expenses:Supplies  $8.00
    Liabilities:Payable
"""


def key(day):
    return f"2024-{day}.0000000"


def shown(task, record, column="amount_cents"):
    return task.tables["journal"].filter(voucher_id=record.fault.affected_voucher)[column].to_list()


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_is_certified_at_its_lowest_level_above_1(kind):
    _, record = task_at(min(set(KINDS[kind].levels) - {1}), kind)
    assert record.fault.kind == kind
    assert record.oracle.restores_source == all(f.kind not in ("paid_twice", "returned_receipt") for f in record.faults)


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS)
def test_no_kind_is_nearly_always_rejected(kind):
    month, level, certified = synthetic_month(), min(set(KINDS[kind].levels) - {1}), 0
    for number, voucher in enumerate(islice(cycle(target_vouchers(month)[kind]), 12)):
        with suppress(Rejected):
            certified_task(month, FaultTarget(kind, voucher, level, 1 + 2 * (number % 6)), KEYED_RANDOM, Mix())
            certified += 1
        if certified == 3:
            return
    pytest.fail(f"only {certified} of 12 tries at {kind} were certified")


@pytest.mark.parametrize(
    ("kind", "voucher", "effect"),
    [
        ("sign_reversal", RENT, {EXPENSE: 170_000, BANK: -170_000}),
        ("duplicate", BILL, {"Expenses:Supplies": -4510, "Liabilities:Payable": 4510}),
        ("duplicate_payment", RENT, {EXPENSE: -85_000, BANK: 85_000}),
        ("paid_twice", RENT, {EXPENSE: -85_000, REFUNDS_ACCOUNT: 85_000}),
        ("omission", RECEIPT, {BANK: 123_000, "Assets:Receivable": -123_000}),
        ("returned_receipt", RECEIPT, {BANK: -123_000, "Assets:Receivable": 123_000}),
        ("unrecorded_bank_item", key("02-12"), {"Expenses:Bank Fees": 1200, BANK: -1200}),
        ("cutoff_late", BILL, {"Expenses:Supplies": 4510, "Liabilities:Payable": -4510}),
        ("cutoff_early", key("03-03"), {"Expenses:Supplies": -800, "Liabilities:Payable": 800}),
        ("accrual_missed", key("02-29"), {"Expenses:Utilities": 7000, "Liabilities:Accrued Expenses": -7000}),
    ],
)
def test_the_fix(kind, voucher, effect):
    assert effect_of(task_of(kind, voucher, SHOP + MORE)[1]) == effect


def test_a_transposition_keeps_the_digits():
    task, record = task_of("transposition", RENT)
    wrong = shown(task, record)[0]
    assert (sorted(str(wrong)), effect_of(record)[EXPENSE]) == (sorted("85000"), 85_000 - wrong)


def test_equipment_is_moved_back_from_an_expense():
    task, record = task_of("capital_expensed", key("02-25"), SHOP + MORE)
    assert effect_of(record) == {"Assets:Equipment": 300_000, shown(task, record, "account")[0]: -300_000}


def test_a_missing_voucher_is_named_by_its_bank_line_or_its_document():
    assert task_of("omission", RENT)[1].fault.records == {"B00001", "D00002"}


def test_a_voucher_is_not_left_out_where_only_next_months_bank_line_would_show_it():
    month = month_of(SHOP + "2024-02-29 Vantrell Foods\n  Assets:Bank  $50\n  Assets:Receivable\n")
    assert inject(month, FaultTarget("omission", key("02-29"), 1), KEYED_RANDOM)[1].fault.kind == "omission"
    with pytest.raises(Unsuitable):
        inject(month, FaultTarget("omission", key("02-29"), 2), KEYED_RANDOM)


def test_a_party_with_two_rules_cannot_be_misclassified_or_omitted():
    found = target_vouchers(month_of(SHOP + "2024-01-25 Orsolt Estates\n  Expenses:Supplies  $1\n  Assets:Bank\n"))
    assert RENT in found["transposition"]
    assert RENT not in found["misclassification"] + found["omission"]


def test_an_opening_voucher_takes_no_fault():
    assert {key for keys in target_vouchers(month_of(period="2024-01")).values() for key in keys} == {
        key("01-20"),
        key("02-03"),
    }


def test_the_figure_says_nothing_of_the_fault():
    """Neither of its kind, nor of its voucher, nor of whether there is one."""
    month, measures = month_of(SHOP + MORE), ("net_result", "cash", "receivables", "payables")
    faults = [("none", "0"), ("duplicate", BILL), ("sign_reversal", RENT), ("sign_reversal", RECEIPT)]
    table = []
    for fault in faults:
        records = (inject(month, FaultTarget(*fault), KEYED_RANDOM, draw=draw)[1] for draw in range(40))
        asked = Counter(record.oracle.measure for record in records)
        assert asked.keys() == set(measures)
        table.append([asked[measure] for measure in measures])
    assert chi2_contingency(table).pvalue > 0.01
