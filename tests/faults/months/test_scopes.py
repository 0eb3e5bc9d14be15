import datetime
from random import Random

import polars as pl
import pytest

from faults.generate.batch import certified_task
from faults.injector.mix import Mix
from faults.injector.presenting import source_books
from faults.injector.targets import FaultTarget, target_vouchers
from faults.months.month import Month, Origin, UnusableMonth
from faults.months.scopes import scopes
from tests.ledgers import HEADER, KEYED_RANDOM, OPERATOR, SHOP, intake_of, month_of
from tests.tasks import synthetic_month, wholesaler

ORIGIN = Origin(OPERATOR, "train", True)


def test_the_journal_holds_history_and_the_first_days_after():
    dates = month_of().frames["postings"]["date"]
    assert (dates.min(), dates.max()) == (datetime.date(2024, 1, 1), datetime.date(2024, 3, 2))


def test_history_gives_way_to_the_limit_and_goes_into_the_opening_balances():
    month = month_of(max_lines=14)
    assert month.frames["postings"]["date"].min() == datetime.date(2024, 1, 20)
    assert month.frames["opening_balances"]["amount_cents"].to_list() == [500_000, -500_000]


def test_a_long_month_is_cut_into_scopes_of_whole_vouchers():
    whole, parts = synthetic_month(), scopes(wholesaler(), "2025-06", ORIGIN, max_lines=100)
    assert [(part.facts.scope, part.facts.scopes) for part in parts] == [(1, 3), (2, 3), (3, 3)]
    assert [v for part in parts for v in part.vouchers.values()] == list(whole.vouchers.values())
    assert source_books(parts[-1], "cash").closing_balances == source_books(whole, "cash").closing_balances
    for part in parts:
        task, record = certified_task(
            part, FaultTarget("transposition", target_vouchers(part)["transposition"][0], 3), KEYED_RANDOM, Mix()
        )
        assert task.tables["journal"].height <= 100
        assert record.source.scope == part.facts.scope


def test_a_voucher_longer_than_a_task_makes_its_month_unusable():
    with pytest.raises(UnusableMonth, match="--max-lines"):
        month_of(SHOP + "2024-02-21 x\n" + "  Expenses:Rent  $1\n" * 12 + "  Assets:Bank\n", max_lines=10)


def test_only_figures_that_make_sense_are_asked_for():
    assert month_of().facts.measures == ["net_result", "cash", "receivables", "payables"]
    assert month_of(SHOP + "2024-02-21 x\n  Zorblax  $1\n  Assets:Bank\n").facts.measures[0] == "cash"
    with pytest.raises(UnusableMonth, match="no ordinary voucher"):
        month_of(HEADER + "1,2024-02-01,Zorblax,,,1,\n1,2024-02-01,Quux,,,,1\n")


def test_a_stored_month_reads_back(tmp_path):
    (month := month_of()).write(tmp_path / "month")
    again = Month.read(tmp_path / "month")
    assert (again.facts, again.vouchers) == (month.facts, month.vouchers)


@pytest.mark.parametrize("parties", [1, 40])
def test_a_thousand_vouchers_on_one_bank_account_with_prices_that_repeat(parties):
    random, rows = Random(1), []
    for number in range(1000):
        head, party = f"{number},2024-02-{1 + number * 29 // 1000:02}", f"Shop {random.randrange(parties)}"
        amount = random.choice([9.99, 25, 49.5]) if number % 4 == 0 else random.randrange(100, 10**5) / 100
        rows += [f"{head},Expenses:Supplies,{party},,{amount},", f"{head},Assets:Bank,{party},,,{amount}"]
    (month,) = scopes(intake_of(HEADER + "\n".join(rows)).books, "2024-02", ORIGIN)
    for level in (2, 3):
        target = FaultTarget("transposition", target_vouchers(month)["transposition"][500], level)
        task, record = certified_task(month, target, KEYED_RANDOM, Mix(families=["bank_reconciliation"]))
        large = task.tables["bank_lines"].filter(pl.col("items") > 4)
        assert set(large["line_id"]) == set(task.tables["remittances"]["line_id"])
        assert sum(len(match.vouchers) for match in record.oracle.reference_submission.matches) > 750
