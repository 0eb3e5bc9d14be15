"""Default-deny: a piece of text stays only if a rule here allows it, and its neighbours do not make it suspect."""

import polars as pl

from books.vocabulary import vocabulary
from deid.names import matches

# The gaps that can stand inside each of these.
IN_A_NAME = r"^[ &+'-]*$|^\. ?$"
IN_A_NUMBER = r"^[ ()./+#*-]*$"
_IN_A_DATE = r"^[ ,./#-]*$"

_shape, _piece, _lower = pl.col("shape"), pl.col("piece"), pl.col("lower")
_denied, _unnamed = pl.col("denied"), pl.col("token").is_null()
_word, _numeric = _shape == "word", _shape.is_in(["number", "code", "amount", "date"])
_count = _lower.str.contains(r"^[0-9]{1,3}$|^[0-9]{1,2}(st|nd|rd|th|\.[0-9])$")
_account_code = _lower.str.contains(r"^([0-9][.-]?){1,6}$") & (_lower.str.count_matches(r"\.") < 3)
_quarter = _lower.str.contains(r"^[qh][1-4]$")


def before(test: pl.Expr, gaps: str) -> pl.Expr:
    """Whether the previous piece passes the test, across one of these gaps. Each text's end piece passes none."""
    return (test & (_shape != "end")).shift(1, fill_value=False) & pl.col("gap").str.contains(gaps)


def _after(test: pl.Expr, gaps: str) -> pl.Expr:
    return (test & pl.col("gap").str.contains(gaps)).shift(-1, fill_value=False)


def _beside(test: pl.Expr, gaps: str) -> pl.Expr:
    return before(test, gaps) | _after(test, gaps)


def with_verdicts(frame: pl.DataFrame, name_parts: list[str], years: range, accounts: bool) -> pl.DataFrame:
    """Adds `denied` to pieces: true for each that is no known name and may not stay."""
    known = vocabulary()
    phrases = matches(frame, pl.DataFrame({"key": sorted(known.phrases)}), "lower", " ")
    frame = _with_allowances(frame, name_parts, years, accounts)

    # A name-like word needs a phrase or a day to vouch for it, and they do so only while they stay themselves.
    dated = _lower.is_in(known.named_months) & _beside(pl.col("small") & _unnamed & ~_denied, _IN_A_DATE)
    frame = frame.with_columns(denied=_unnamed & (_spaced_number() | (_proper_noun() & pl.lit(not accounts))))
    while True:
        gone = frame.filter(_denied | ~_unnamed)["row"].implode()
        whole = phrases.filter(~pl.col("row").is_in(gone).any().over("start", "length"))["row"].implode()
        unvouched = ~pl.col("alone") & ~pl.col("row").is_in(whole) & ~dated
        denied = frame.select(_denied | (_unnamed & (unvouched | _rest_of_a_denial()))).to_series()
        if denied.equals(frame["denied"]):
            return frame
        frame = frame.with_columns(denied)


def _with_allowances(frame: pl.DataFrame, name_parts: list[str], years: range, accounts: bool) -> pl.DataFrame:
    """`alone` pieces need nothing to vouch for them, `small` ones are counts and years, and `code` is an account's."""
    known = vocabulary()
    frame = frame.with_columns(
        month=_lower.is_in(known.months | known.named_months),
        in_span=_lower.str.extract("([0-9]{4})")
        .cast(pl.Int64)
        .is_between(years.start, years.stop - 1)
        .fill_null(False),
        code=pl.lit(accounts) & pl.col("text").is_first_distinct() & _account_code,
    )
    month, in_span, code = pl.col("month"), pl.col("in_span"), pl.col("code")
    period = month | _quarter | _lower.is_in(["year", "quarter"]) | (_count & before(month, _IN_A_DATE))
    year = _lower.str.contains("^[0-9]{4}$") & in_span & before(period, _IN_A_DATE)
    # A running balance would give a fault away, and a birthday can be written as an amount is.
    private = before(_lower.is_in(["balance", "bal", "birthday"]), "")
    return frame.with_columns(
        small=(_count | year) & ~code,
        alone=(_lower.is_in(known.standalone) & ~_lower.is_in(name_parts))
        | _shape.is_in(["end", "possessive"])
        | (~private & ((_shape == "amount") | ((_shape == "date") & in_span) | _count | year))
        | _quarter
        | code,
    )


def _spaced_number() -> pl.Expr:
    """A short number beside another is a group of a phone, card or account number."""
    day_and_year = before(pl.col("month"), _IN_A_DATE) & _after(pl.col("small") & pl.col("in_span"), _IN_A_DATE)
    return _count & pl.col("small") & _beside(_numeric & ~_quarter, IN_A_NUMBER) & ~day_and_year


def _proper_noun() -> pl.Expr:
    """Capitals in the middle of a sentence: "lunch at Clean Kitchen", or "phone Bill"."""
    known = vocabulary()
    titled, plain = _word & _piece.str.contains(r"^\p{Lu}\p{Ll}"), _word & (_piece == _lower)
    naming = ~_lower.is_in((known.generic | known.grammar) - known.firm_words) & ~pl.col("month")
    in_a_run = _beside(titled & ~_lower.is_in(known.grammar), "^ (& )?$") & plain.any().over("text")
    return titled & naming & (in_a_run | (~pl.col("alone") & before(plain, "^ $")))


def _rest_of_a_denial() -> pl.Expr:
    """What touches a denied piece may be the rest of it: Station in "12 Station Xyz", or the day of a birth date."""
    known = vocabulary()
    capitalised = (_piece != _lower) & ~_lower.is_in(known.terms)
    name_like = _word & (capitalised | _lower.is_in(known.guarded) | pl.col("month") | ~pl.col("alone"))
    number = _denied & _numeric
    day_and_month = _lower.str.contains(r"^[0-3]?[0-9]\.(0[1-9]|1[0-2])$") & _beside(_denied, _IN_A_DATE)
    between_numbers = _numeric & before(number, IN_A_NUMBER) & _after(number, IN_A_NUMBER)
    return (
        (name_like & _beside(_denied & _word, IN_A_NAME))
        | (pl.col("month") & _beside(number, _IN_A_DATE))
        | (pl.col("small") & _beside(_denied, _IN_A_DATE))
        | day_and_month
        | between_numbers
    )
