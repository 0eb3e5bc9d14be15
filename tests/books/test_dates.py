import datetime

import polars as pl
import pytest

from books.dates import month_bounds, read_dates


def dates(*texts, order=None):
    read, causes = read_dates(pl.Series(texts, dtype=pl.String), order)
    return [str(date) if date else cause for date, cause in zip(read, causes, strict=True)]


@pytest.mark.parametrize(
    "text",
    [
        *["2024-01-31", "2024/1/31", "20240131", "31.01.2024", "1/31/2024", "1/31/24", "31-Jan-24"],
        *["January 31st, 2024", "Wed, 31 Jan 2024", "2024-01-31T00:00:00", "1/31/2024 12:00 AM"],
    ],
)
def test_spellings(text):
    assert dates(text) == ["2024-01-31"]


def test_one_date_settles_the_order_for_the_file():
    assert dates("01/02/2024", "13/02/2024") == ["2024-02-01", "2024-02-13"]
    assert dates("01/02/2024", "02/13/2024") == ["2024-01-02", "2024-02-13"]


def test_an_unsettled_order_is_asked_for():
    assert "--date-order" in dates("01/02/2024")[0]
    assert "--date-order" in dates("24-01-15")[0]
    assert dates("01/02/2024", order="dmy") == ["2024-02-01"]


def test_bad_dates():
    assert dates("2024-02-30", "soon", "0024-01-01", None) == [*["not a date"] * 3, "the date is missing"]


def test_a_spreadsheets_day_number_is_named():
    assert "save the column as dates" in dates("45292")[0]


def test_month_bounds():
    assert month_bounds("2024-02") == (datetime.date(2024, 2, 1), datetime.date(2024, 2, 29))
