import datetime

import polars as pl
from hypothesis import given, settings
from hypothesis import strategies as st

from books.intake.combining import Changes, changes
from tests.books.formats import fec
from tests.ledgers import intake_of


def entry(date, amount, party="Quillon", debit="Expenses:Rent", credit="Assets:Bank"):
    return f"{date} {party}\n  {debit}  ${amount}\n  {credit}\n"


def opening(date, amount):
    return entry(date, amount, "Opening balances", "Assets:Bank", "Equity")


def debits(intake):
    return [cents // 100 for cents in intake.books.postings["amount_cents"] if cents > 0]


def test_identical_vouchers_are_all_kept():
    assert debits(intake_of(entry("2024-01-05", 5) * 3)) == [5, 5, 5]


def test_a_later_export_replaces_the_dates_that_it_covers():
    first = entry("2024-01-05", 1) + entry("2024-02-05", 2) + entry("2024-02-09", 3) + entry("2024-03-05", 4)
    again = entry("2024-02-05", 20) + entry("2024-02-20", 50)
    after = intake_of(first, again)
    assert (debits(after), after.set_aside.height) == ([1, 20, 50, 4], 4)
    assert changes(intake_of(first).books.postings, after.books.postings) == Changes(added=1, changed=1, removed=1)


def test_a_months_vouchers_keep_their_keys_when_an_earlier_month_arrives():
    february = entry("2024-02-05", 2) * 2
    alone, later = (intake_of(*texts).books.postings for texts in ([february], [february, entry("2024-01-05", 1)]))
    assert alone["voucher"].equals(later["voucher"].tail(4))


def test_opening_and_closing_vouchers():
    closing = entry("2024-12-31", 5, "Year end", "Equity:Retained Earnings", "Expenses:Rent")
    postings = intake_of(opening("2024-01-01", 100) + entry("2024-01-05", 5) + closing).books.postings
    assert postings.filter(pl.col("line_no") == 1)["voucher_kind"].to_list() == ["opening", "ordinary", "closing"]


def test_a_restated_opening_is_checked_and_not_booked_again():
    first = opening("2023-01-01", 100) + entry("2023-06-05", 30)
    agreed = intake_of(first, opening("2024-01-01", 70) + entry("2024-01-05", 5))
    assert (debits(agreed), agreed.unusable) == ([100, 30, 5], {})
    assert list(intake_of(first, opening("2024-01-01", 71)).unusable) == ["2024-01"]


def test_an_opening_journal_that_is_posted_late_is_booked_in_the_first_year_and_checked_in_the_next():
    def year(number, opening):
        late = fec([(datetime.date(number, 3, 1), "Solde", [("1920", opening), ("3000", -opening)])])
        return fec([(datetime.date(number, 1, 5), "Loyer", [("6300", 100), ("1920", -100)])]) + late.replace(
            "OD|", "AN|"
        )

    intake = intake_of(year(2023, 900), year(2024, 800))
    assert (debits(intake), intake.unusable) == ([1, 9, 1], {})


def test_an_opening_after_a_closing_is_booked():
    first = opening("2023-01-01", 100) + entry("2023-12-31", 100, "Closing balances", "Equity")
    assert debits(intake_of(first, opening("2024-01-01", 100))) == [100, 100, 100]


def test_a_voucher_that_clears_income_and_expenses_into_equity_is_closing_whatever_it_says():
    transfer = "2024-12-31 Profit\n  Income:Sales  $9\n  Expenses:Rent  $-4\n  Equity:Capital\n"
    paid_by_the_owner = entry("2024-12-31", 4, credit="Equity:Capital")
    postings = intake_of(transfer + paid_by_the_owner).books.postings
    assert postings.filter(line_no=1)["voucher_kind"].to_list() == ["closing", "ordinary"]


@settings(max_examples=10)
@given(st.integers(27, 30), st.integers(1, 99))
def test_an_opening_never_replaces_ordinary_vouchers(day, fee):
    year = opening("2024-01-01", 1000) + entry("2024-06-27", 200) + entry("2024-06-30", fee)
    carried = 800 - fee * (day == 30)
    intake = intake_of(year, opening(f"2024-06-{day}", carried) + entry("2024-07-10", 300))
    assert (debits(intake), intake.unusable) == ([1000, 200, fee, 300], {})


def test_an_opening_replaces_the_one_of_the_same_day():
    intake = intake_of(*(opening("2024-01-01", cents) + entry("2024-01-20", 5) for cents in (1000, 900)))
    assert debits(intake) == [900, 5]
