import polars as pl

from faults.inject import Site, sites
from tests.ledgers import BILL, RECEIPT, RENT, SHOP, effect_of, month_of, task_of

COFFEE = "2024-02-11 Hobbin\n  Expenses:Supplies  $4.50\n  Assets:Bank\n"


def shown(task, record):
    return task.month.filter(voucher_id=record.fault.affected_voucher).select("account", "amount_cents").rows()


def test_transposition():
    task, record = task_of("transposition", RENT)
    (_, wrong), _ = shown(task, record)
    assert wrong in (58000, 80500)
    assert effect_of(record) == {"Expenses:Rent": 85000 - wrong, "Assets:Bank": wrong - 85000}


def test_duplicate_accepts_either_copy():
    task, record = task_of("duplicate", BILL)
    assert record.fault.records == set(task.month.filter(amount_cents=4510)["voucher_id"]) == {"V00005", "V00006"}
    assert effect_of(record) == {"Expenses:Supplies": -4510, "Liabilities:Payable": 4510}


def test_duplicate_of_a_voucher_with_a_true_twin_accepts_all_three():
    assert len(task_of("duplicate", "2024-02-11.0000000", SHOP + COFFEE * 2)[1].fault.records) == 3


def test_omission_is_named_by_its_unmatched_evidence_and_leaves_no_gap():
    task, record = task_of("omission", RECEIPT)
    assert record.fault.records == {"B00002"}
    assert effect_of(record) == {"Assets:Bank": 123000, "Assets:Receivable": -123000}
    assert task.tables["journal"]["voucher_id"].unique().sort().to_list() == [f"V0000{n}" for n in range(1, 7)]
    assert task_of("omission", RENT)[1].fault.records == {"B00001", "D00002"}


def test_misclassification():
    task, record = task_of("misclassification", RENT)
    assert shown(task, record) == [("Expenses:Supplies", 85000), ("Assets:Bank", -85000)]
    assert effect_of(record) == {"Expenses:Rent": 85000, "Expenses:Supplies": -85000}


def test_a_party_with_two_accounts_takes_no_fault_that_needs_the_rule():
    month = month_of(SHOP + "2024-01-25 Orsolt Estates\n  Expenses:Supplies  $1\n  Assets:Bank\n")
    assert [site for site in sites(month) if site.voucher == RENT] == [
        Site("transposition", RENT),
        Site("duplicate", RENT),
    ]


def test_only_ordinary_vouchers_take_faults_or_enter_the_result():
    assert {site.voucher for site in sites(month_of(period="2024-01"))} == {"2024-01-20.0000000"}


def test_the_figure_is_that_of_the_clean_books_whatever_the_fault():
    clean = {
        "net_result": 123000 - 85000 - 4510,
        "cash": 500000 - 1000 - 85000 + 123000,
        "receivables": 0,
        "payables": 4510,
    }
    oracles = [task_of(site.kind, site.voucher)[1].oracle for site in sites(month_of())]
    assert {(oracle.measure, oracle.expected_cents) for oracle in oracles} == set(clean.items())


def test_nothing_but_the_journal_differs_between_tasks_and_no_evidence_holds_a_voucher_id():
    first, second = task_of("omission", RENT)[0].tables, task_of("duplicate", BILL)[0].tables
    assert {name for name in first if not first[name].equals(second[name])} == {"journal", "close"}
    assert [name for name, table in first.items() if table.select(pl.col("^voucher.*$")).width] == ["journal"]
