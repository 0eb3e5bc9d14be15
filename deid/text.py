"""Default-deny rewriting of free text: a piece stays only if a rule here says so, and all else becomes a token."""

import polars as pl

from books.vocabulary import vocabulary
from deid.names import Names, matches
from deid.pieces import pieces
from deid.tokens import Vault

_shape, _lower = pl.col("shape"), pl.col("lower")
_JOINS = r"^[ &+'-]*$|^\. ?$"  # The gaps that can stand inside a name, an address or a spaced number.
_JOINS_NUMBERS = r"^[ ()./+#*-]*$"


def rewrite(texts: pl.Series, names: Names, vault: Vault, years: range, *, accounts: bool = False) -> pl.Series:
    """`years` are those that the books span. In `accounts`, a short leading number is the account's code, and stays."""
    distinct = texts.drop_nulls().unique(maintain_order=True)
    if distinct.is_empty():
        return texts
    frame = _with_known_names(pieces(distinct), names)
    frame = _with_verdicts(frame, names, years, accounts)
    return texts.replace(distinct, _render(frame, vault)).replace("", None)


def _with_known_names(frame: pl.DataFrame, names: Names) -> pl.DataFrame:
    """Adds the `token` of the longest known name that covers each piece, and where that `mention` starts."""
    longest = (
        matches(frame, names.keys, "key", "")
        .sort("length", "start", descending=[True, False])
        .unique("row", keep="first")
        .select("row", "token", mention="start")
    )
    return frame.with_columns(row=pl.int_range(pl.len())).join(longest, on="row", how="left", maintain_order="left")


def _before(test: pl.Expr, gaps: str) -> pl.Expr:
    """Whether the previous piece passes the test, across one of these gaps. Each text's end piece passes none."""
    return (test & (_shape != "end")).shift(1, fill_value=False) & pl.col("gap").str.contains(gaps)


def _beside(test: pl.Expr, gaps: str) -> pl.Expr:
    return _before(test, gaps) | (test & pl.col("gap").str.contains(gaps)).shift(-1, fill_value=False)


def _with_verdicts(frame: pl.DataFrame, names: Names, years: range, accounts: bool) -> pl.DataFrame:
    """Adds `denied`, for each piece that is no known name and may not stay."""
    known = vocabulary()
    unnamed, denied = pl.col("token").is_null(), pl.col("denied")
    month = _lower.is_in(known.months | known.named_months)
    named_month = _lower.is_in(known.named_months)
    in_span = _lower.str.extract(r"([0-9]{4})").cast(pl.Int64).is_between(years.start, years.stop - 1).fill_null(False)
    count = _lower.str.contains(r"^[0-9]{1,3}$|^[0-9]{1,2}(st|nd|rd|th|\.[0-9])$")
    quarter = _lower.str.contains(r"^[qh][1-4]$")
    period = month | quarter | _lower.is_in(["year", "quarter"]) | (count & _before(month, "^[ .]*$"))
    year = (_shape == "number") & (_lower.str.len_chars() == 4) & in_span & _before(period, "^[ ,./-]*$")
    first = pl.col("text").is_first_distinct()
    code = pl.lit(accounts) & first & _lower.str.contains(r"^([0-9][.-]?){1,6}$")
    balance = _before(_lower.is_in(["balance", "bal"]), "")  # A running balance would give a fault away.

    phrases = matches(frame, pl.DataFrame({"key": sorted(known.phrases)}), "lower", " ")
    frame = frame.with_columns(
        counts=count | year,
        code=code,
        alone=(_lower.is_in(known.standalone) & ~_lower.is_in(names.parts))
        | _shape.is_in(["end", "possessive"])
        | ((_shape == "amount") & ~balance)
        | ((_shape == "date") & in_span)
        | (count | year | quarter | code),
        phrased=pl.col("row").is_in(phrases["row"].implode()),
    )
    dated = named_month & _beside(pl.col("counts") & unnamed & ~denied, "^[ ,./-]*$")
    frame = frame.with_columns(denied=unnamed & ~pl.col("alone") & ~pl.col("phrased") & ~named_month)
    frame = frame.with_columns(denied=denied | (unnamed & named_month & ~dated))

    # What touches an unknown piece may be the rest of it: Maple in "12 Maple Xyz", or the last group of a phone number.
    numeric = _shape.is_in(["number", "code", "amount", "date"])
    capitalised = (pl.col("piece") != _lower) & ~_lower.is_in(known.terms)
    name_like = capitalised | _lower.is_in(known.guarded) | month | ~pl.col("alone")
    in_a_number = count & ~pl.col("code") & _beside(numeric & ~quarter, _JOINS_NUMBERS)
    frame = frame.with_columns(denied=denied | (unnamed & in_a_number))
    for _ in range(2):
        by_a_word = _beside(denied & (_shape == "word"), _JOINS)
        with_a_name = (_shape == "word") & name_like & by_a_word
        with_a_date = month & _beside(denied & numeric, "^[ ,./-]*$")
        with_a_number = pl.col("counts") & ~pl.col("code") & _beside(denied, "^[ ,.#-]*$")
        frame = frame.with_columns(denied=denied | (unnamed & (with_a_name | with_a_date | with_a_number)))

    # A phrase or a day vouches for a name-like word only while it stays whole itself.
    gone = frame.filter(denied | ~unnamed)["row"].implode()
    whole = phrases.filter(~pl.col("row").is_in(gone).any().over("start", "length"))["row"].implode()
    return frame.with_columns(denied=denied | (unnamed & ~pl.col("alone") & ~pl.col("row").is_in(whole) & ~dated))


def _render(frame: pl.DataFrame, vault: Vault) -> pl.Series:
    """Neighbouring denied pieces become one token, which hides how many words a name has."""
    denied = pl.col("denied")
    continues = (denied & _before(denied, f"{_JOINS}|{_JOINS_NUMBERS}")) | (
        pl.col("mention") == pl.col("mention").shift(1)
    ).fill_null(False)
    runs = (
        frame.with_columns(run=(~continues).cum_sum())
        .group_by("run", maintain_order=True)
        .agg(pl.first("text", "gap", "piece", "token", "denied"), pl.col("key").str.join(" "))
    )
    has_digit = pl.col("key").str.contains(r"\p{N}")
    unknown = runs.select(
        reference=pl.when(denied & has_digit).then("key"), words=pl.when(denied & ~has_digit).then("key")
    )
    token = pl.coalesce("token", vault.tokens("REF", unknown["reference"]), vault.tokens("TEXT", unknown["words"]))
    runs = runs.with_columns(token=token)

    # A token never touches a letter or digit, and no text starts as a spreadsheet formula does.
    tokenised = pl.col("token").is_not_null()
    touches = (tokenised | tokenised.shift(1)) & (pl.col("gap") == "") & ~pl.col("piece").str.starts_with("'")
    gap = pl.when(touches).then(pl.lit(" ")).otherwise("gap")
    return (
        runs.select("text", out=gap + pl.coalesce("token", "piece"))
        .group_by("text", maintain_order=True)
        .agg(pl.col("out").str.join(""))["out"]
        .str.replace_all(" +", " ")
        .str.replace(r"^[-+= ]+", "")
        .str.strip_chars()
    )
