import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from books.money import read_amounts


def amounts(*texts, currency=None, mark=None):
    return read_amounts(pl.Series(texts, dtype=pl.String), currency, mark)


@pytest.mark.parametrize(
    ("text", "cents"),
    [
        ("1,234.50", 123450),
        ("1.234,50", 123450),
        ("1\u202f234,5", 123450),
        ("1'234.50", 123450),
        ("1,23,456.00", 12345600),
        ("$1,000", 100000),
        ("-$5.00", -500),
        ("$-5.00", -500),
        ("($5.00)", -500),
        ("5.00-", -500),
        ("\u22125,00 €", -500),
        ("EUR 12", 1200),
        (".5", 50),
        ("12.3400", 1234),
        ("$ -", 0),
        ("9999999999999.99", 999999999999999),
    ],
)
def test_spellings(text, cents):
    assert amounts(text).cents.to_list() == [cents]


@pytest.mark.parametrize(
    ("texts", "cause"),
    [
        (["10.005", "1.00"], "part of a cent"),
        (["0.125"], "part of a cent"),
        (["1.234"], "--decimal-mark"),
        (["1,50", "2.50", "3.50"], "decimal mark is '.'"),
        (["1e3"], "not an amount"),
        (["--5"], "not an amount"),
        (["(5"], "not an amount"),
        (["1,2,3"], "not an amount"),
        (["10 ABCD"], "commodities"),
        (["10000000000000"], "at most 13 digits"),
    ],
)
def test_what_cannot_be_read_exactly_has_a_cause_and_no_value(texts, cause):
    read = amounts(*texts)
    assert read.cents[0] is None
    assert cause in read.causes[0]


def test_the_rest_of_the_file_or_the_caller_settles_the_decimal_mark():
    assert amounts("1.234", "2,50").cents.to_list() == [123400, 250]
    assert amounts("1.234", mark=",").cents.to_list() == [123400]


def test_currencies_with_no_and_three_decimals():
    assert amounts("¥1,200").cents.to_list() == [1200]
    assert amounts("0.125 KWD").cents.to_list() == [125]


def test_a_dollar_sign_fits_any_dollar_but_a_second_currency_is_refused():
    assert amounts("$5", "5 CAD").currency == "CAD"
    assert "second currency" in amounts("$5", "€5").causes[1]


@given(st.lists(st.integers(-(10**14), 10**14), min_size=1), st.sampled_from([",.", ".,", " ,", "'."]))
def test_any_amounts_come_back_exactly(values, marks):
    texts = [
        f"{'-' * (v < 0)}{abs(v) // 100:,}.{abs(v) % 100:02}".translate(str.maketrans(",.", marks)) for v in values
    ]
    assert amounts(*texts).cents.to_list() == values
