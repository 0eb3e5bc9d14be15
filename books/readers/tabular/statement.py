"""A bank's table of entries."""

import re

import polars as pl

from books.dates import is_date
from books.export import Export
from books.readers.tabular.meaning.balance_rows import is_worded, mark_balances, undated_balances
from books.readers.tabular.meaning.mistaken import ask_if_mistaken
from books.readers.tabular.meaning.signs import settle_fees, settle_signs, ties
from books.readers.tabular.meaning.totals import check_totals, explained
from books.readers.tabular.meaning.words import cell_words, header_is
from books.readers.tabular.rows import Rows, all_empty, names_total, undated
from books.readers.tabular.sheet import TOTAL, header_key

_AMOUNTS = ("amount", "debit", "credit")
_LABELS = ("heading", "date", "description", "party", "reference")
_ACCOUNT_NUMBER = re.compile(r"\b[A-Z]{2}[0-9]{2}(?: ?[A-Z0-9]){11,30}\b|\b[0-9]{8,}\b")
_OVERDRAWN = r"(?i)^(.*[0-9]) ?(?:dr|od|[ds])\.?$"
_IN_CREDIT = r"(?i)^(.*[0-9]) ?(?:cr|[ch])\.?$"


def read(rows: Rows) -> Export:
    rows.derive(worded=is_worded())
    _without_text(rows)
    _read_amounts(rows)
    _without_totals(rows)
    rows.leave_out_unbooked("Entries that the bank has not booked are left out.")
    rows.report(all_empty(*_AMOUNTS) & ~pl.col("worded"), "amount", "the amount is missing")
    in_title = _ACCOUNT_NUMBER.search(" ; ".join(cell for cells in rows.title for cell in cells))
    rows.derive(bank_account=pl.col("bank_account").forward_fill().backward_fill())
    mark_balances(rows)
    _whose_accounts(rows, in_title and in_title[0])
    if not rows.reading.has_refusals:
        settle_signs(rows)
        settle_fees(rows)
    stated = rows.frame.filter("states_balance").filter(undated(), pl.col("stated").is_not_null())
    if rows.frame["states_balance"].any():
        rows.keep(~(pl.col("states_balance") & (undated() | pl.col("stated").is_null())), "balance")
    rows.read_dates("date")
    ask_if_mistaken(rows)
    for number, entries in enumerate(rows.frame.partition_by("bank_account")):
        account = entries["bank_account"][0] or (in_title and in_title[0])
        own = stated.filter(bank_account=account) if entries["bank_account"][0] else stated
        _add_statement(rows, number, account, entries, own)
    rows.keep(~pl.col("states_balance"), "balance")
    return rows.reading.export(rows.layout.preset.format)


def _without_text(rows: Rows) -> None:
    """A row with neither an amount nor a date is a heading or a footer. Some banks write "pending" for the date."""
    bare = rows.frame.filter(all_empty(*_AMOUNTS), ~pl.col("worded"))["date"].drop_nulls().unique()
    is_dated = pl.col("date").is_in([text for text in bare if is_date(text)]).fill_null(False)
    rows.leave_out_text(all_empty(*_AMOUNTS) & ~pl.col("worded") & ~is_dated, "balance")
    words = rows.frame.filter(undated())["date"].drop_nulls().unique()
    pending = [word for word in words if header_key(word) in cell_words("not_booked", "statement")]
    rows.derive(unbooked=pl.col("unbooked") | pl.col("date").is_in(pending).fill_null(False))


def _read_amounts(rows: Rows) -> None:
    if rows.has("type") and not rows.has("side"):
        types = set(map(header_key, rows.frame.filter(~undated())["type"].fill_null("").unique()))
        is_unsigned = not rows.frame["amount"].str.contains("[-(]").any()
        if types <= (cell_words("debit") | cell_words("credit") if is_unsigned else {"debit", "credit", "dr", "cr"}):
            rows.derive(side=pl.col("type"))
    other = rows.settle_currency() & ~pl.col("unbooked")
    rows.report(other, "currency", "a statement has one currency; save a file for each", "currency")
    if rows.frame["balance"].str.contains(r"\p{L}\.?$").any():
        rows.derive(balance=pl.col("balance").str.replace(_OVERDRAWN, "-$1").str.replace(_IN_CREDIT, "$1"))
    # These only help to read the amount, so a word in one is no figure.
    is_figure = {name: pl.col(name).str.contains("[0-9#]") for name in ("fee", "settled") if rows.has(name)}
    rows.derive(**{name: pl.when(test).then(name) for name, test in is_figure.items()})
    rows.read_net("balance", *is_figure, unmarked=-1, quiet=pl.col("unbooked"))
    rows.derive(amount_cents=-pl.col("net_cents"))


def _without_totals(rows: Rows) -> None:
    """A dated row is a total only if it is the last, is called nothing else, and is the sum of several entries."""
    is_total = undated() & (names_total(*_LABELS) | all_empty(*_LABELS)) & ~pl.col("unbooked") & ~pl.col("worded")
    is_last = (pl.col("line") == pl.col("line").max()) & (pl.len() > 2) & all_empty("balance")
    may_be = is_last & pl.coalesce("description", "party").str.contains(TOTAL + r"\W*$").fill_null(False)
    if (
        rows.frame.filter(undated() | is_last)
        .select((is_total | pl.coalesce("description", "party").str.contains(TOTAL)).any())
        .item()
    ):
        rows.derive(explained=explained(rows, ~is_total & ~may_be & ~pl.col("worded")))
        rows.derive(total=is_total | (may_be & pl.col("explained")))
        check_totals(rows, pl.col("total"), pl.col("explained"), _AMOUNTS)
        rows.keep(~pl.col("total"), "total")


def _whose_accounts(rows: Rows, in_title: str | None) -> None:
    """Under a header such as IBAN, some banks give the account's own number and others the other party's."""
    if not header_is("either_account", rows.key("bank_account")) or "bank_account" in rows.layout.preset.columns:
        return
    numbers = rows.frame["bank_account"].drop_nulls().unique(maintain_order=True)
    as_one = rows.frame.with_columns(bank_account=pl.lit(None, pl.String))
    is_titled = in_title is not None and in_title[0].isalpha()
    if is_titled and in_title and header_key(in_title) not in map(header_key, numbers):
        is_others = True
    elif len(numbers) < 2 or (ties(rows.frame) and not ties(as_one)):
        is_others = False
    elif not (is_others := ties(as_one)):
        cause = (
            "these may be the business's own accounts, or the other parties'. For its own, give --table statement "
            f"--column bank_account=HEADER, and else --ignore-column {rows.layout.fields['bank_account'] + 1}"
        )
        rows.reading.ask(rows.layout.header[0], "bank_account", cause)
    if is_others and not rows.reading.options.predates_questions:  # Its statements are tied by these numbers.
        rows.reading.name("detail", *numbers)
        rows.frame = as_one


def _add_statement(rows: Rows, number: int, account: str | None, entries: pl.DataFrame, stated: pl.DataFrame) -> None:
    rows.reading.name("detail", account)
    entries, opening, closing = _in_order(entries)
    if stated.height and not rows.reading.has_refusals:
        opening, closing = undated_balances(rows, stated, entries, opening, closing)
    first, last = entries.select(first=pl.min("date"), last=pl.max("date")).row(0)
    if first and (period := rows.period) and period[0] <= first and last <= period[1]:
        first, last = period
    rows.reading.extend("statement_lines", entries.filter(~pl.col("states_balance")).with_columns(statement=number))
    rows.reading.add(
        "statements",
        statement=number,
        bank_account=account,
        currency=rows.reading.stated_currency,
        first_day=first,
        last_day=last,
        opening_cents=opening,
        closing_cents=closing,
        line=rows.layout.header[0],
    )


def _in_order(entries: pl.DataFrame) -> tuple[pl.DataFrame, int | None, int | None]:
    """The entries, oldest first, with the opening and closing balances that their running balance gives."""

    def openings(ordered: pl.DataFrame) -> pl.Series:
        return (ordered["stated"] - ordered["amount_cents"].cum_sum()).drop_nulls()

    def disorder(ordered: pl.DataFrame) -> tuple[int, int]:
        return openings(ordered).n_unique(), ordered.select((pl.col("date") < pl.col("date").shift(1)).sum()).item()

    entries = min([entries, entries.reverse()], key=disorder)
    if (implied := openings(entries)).is_empty():
        return entries, None, None
    return entries, implied[0], implied[-1] + entries["amount_cents"].sum()
