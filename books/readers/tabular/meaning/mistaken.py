"""Signs that what was taken for a bank's table is something else, or that its cells have slipped."""

import polars as pl

from books.readers.tabular.rows import MONEY, Rows, all_empty

_FEWEST_ROWS = 4  # Two may well be a payment and its return.
_A_JOURNAL = (
    "each day's amounts cancel out, so this seems to be a journal; name its accounts with --column account=HEADER. "
    "If it is a bank's table, give --table statement"
)
_SLIPPED = (
    "this row alone has no balance, and its text ends in an amount; is a cell or a separator missing? "
    "If not, give --ignore-column with the column of balances"
)
_ENTRY_IN_HEADER = "the header holds an amount. If it has lost no line break, give --ignore-column with that column"


def ask_if_mistaken(rows: Rows) -> None:
    """For the entries, with their `amount_cents` and dates."""
    reading, (header_line, header) = rows.reading, rows.layout.header
    if rows.has("balance"):
        for line, text in _slipped(rows.frame):
            reading.ask(line, "balance", _SLIPPED, text)
    elif "statement" not in reading.options.columns and not reading.has_refusals and _cancels_daily(rows.frame):
        reading.ask(header_line, None, _A_JOURNAL)
    if not rows.layout.ignored and pl.Series(header, dtype=pl.String).str.contains(MONEY).any():
        reading.ask(header_line, None, _ENTRY_IN_HEADER)


def _slipped(entries: pl.DataFrame) -> list[tuple[int, str]]:
    """The running balance checks every row but the first and the last."""
    line, text, lacks = pl.col("line"), pl.coalesce("description", "party"), all_empty("balance")
    at_an_end = (line == line.min()) ^ (line == line.max())
    alone = entries.filter(lacks, lacks.sum() == 1, at_an_end, ~pl.col("states_balance"))
    return alone.filter(text.str.contains("[0-9][.,][0-9]{2}$")).select(line, text).rows()


def _cancels_daily(entries: pl.DataFrame) -> bool:
    cents = pl.col("amount_cents")
    return entries.height >= _FEWEST_ROWS and entries.select((cents.sum().over("date") == 0).all()).item()
