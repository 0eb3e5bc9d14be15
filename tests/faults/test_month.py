import datetime

import pytest

from faults.month import Month, UnusableMonth
from tests.ledgers import HEADER, SHOP, month_of

DAY = datetime.date.fromisoformat


def test_the_evidence_of_a_small_month():
    frames = month_of().frames
    assert frames["bank_lines"].select("date", "amount_cents", "description").rows() == [
        (DAY("2024-02-05"), -85000, "Payment Orsolt Estates"),
        (DAY("2024-02-20"), 123000, "Deposit Vantrell Foods A-1001"),
    ]
    assert frames["documents"].select("kind", "amount_cents", "settled_through").rows() == [
        ("income", 123000, "Assets:Receivable"),
        ("expense", 85000, "Assets:Bank"),
        ("expense", 4510, "Liabilities:Payable"),
    ]
    assert frames["coding_rules"].drop("rule_id").rows() == [
        ("Orsolt Estates", "document", "Expenses:Rent"),
        ("Quillon Paper", "document", "Expenses:Supplies"),
        ("Vantrell Foods", "bank_line", "Assets:Receivable"),
        ("Vantrell Foods", "document", "Income:Sales"),
    ]


def test_the_journal_holds_the_month_before_and_the_first_days_after():
    dates = month_of().frames["postings"]["date"]
    assert (dates.min(), dates.max()) == (DAY("2024-01-01"), DAY("2024-03-02"))


def test_history_gives_way_to_the_line_limit_and_moves_into_the_opening_balances():
    month = month_of(max_lines=14)
    assert (month.frames["postings"].height, month.facts.journal_start) == (12, "2024-01-02")
    assert month.frames["opening_balances"].rows() == [
        ("Assets:Bank", None, 500000),
        ("Equity:Opening Balances", None, -500000),
    ]
    with pytest.raises(UnusableMonth, match="--max-lines"):
        month_of(max_lines=9)


def test_only_figures_that_the_chart_supports_are_offered():
    assert month_of().facts.measures == ["net_result", "cash", "receivables", "payables"]
    assert month_of(SHOP + "2024-02-21 x\n  Zorblax  $1\n  Assets:Bank\n").facts.measures[0] == "cash"
    with pytest.raises(UnusableMonth, match=r"operator\.toml"):
        month_of(HEADER + "1,2024-02-01,Zorblax,,,1,\n1,2024-02-01,Quux,,,,1\n")


def test_a_month_comes_back_from_disk(tmp_path):
    month = month_of()
    month.write(tmp_path / "month")
    again = Month.read(tmp_path / "month")
    assert (again.facts, again.origin, again.vouchers) == (month.facts, month.origin, month.vouchers)
