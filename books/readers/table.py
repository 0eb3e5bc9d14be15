"""The plain table: one posting a row, headed voucher,date,account,party,memo,debit,credit."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import polars as pl

from books.dates import read_dates
from books.export import MAX_FIELD_CHARS, Export, ReadOptions, SourceFile, plain
from books.money import currencies_of, read_amounts
from books.problems import BadInput, Problem, problems_in

REQUIRED = ("voucher", "date", "account", "party", "memo", "debit", "credit")
OPTIONAL = ("reference", "currency")
_SEPARATORS = ",;\t|"
_HEADER_WITHIN = 50  # lines
_BATCH = 100_000  # rows


@dataclass(frozen=True)
class _Header:
    line: int
    separator: str
    names: list[str]


def recognises(source: SourceFile) -> bool:
    return _find_header(source) is not None


def read(source: SourceFile, options: ReadOptions) -> Export:
    header = _find_header(source)
    assert header is not None
    if missing := [name for name in REQUIRED if name not in header.names]:
        raise source.refuse(f"the header lacks: {', '.join(missing)}", header.line)
    if twice := [name for name in (*REQUIRED, *OPTIONAL) if header.names.count(name) > 1]:
        raise source.refuse(f"the header has more than one column named: {', '.join(twice)}", header.line)

    rows, problems = _cells(source, header)
    rows = rows.filter(~pl.all_horizontal(pl.col(name).str.to_lowercase().eq_missing(name) for name in REQUIRED))
    stated = [code for sign in rows["currency"].drop_nulls().head(1) for code in currencies_of(sign)]
    amounts = read_amounts(
        pl.concat([rows["debit"], rows["credit"]]), options.currency or next(iter(stated), None), options.decimal_mark
    )
    for side, offset in (("debit", 0), ("credit", rows.height)):
        causes = amounts.causes.slice(offset, rows.height)
        problems += problems_in(rows.with_columns(cause=causes), side, pl.col("cause"), side)
        cents = pl.when(causes.is_null()).then(amounts.cents.slice(offset, rows.height).fill_null(0))
        rows = rows.with_columns(cents.alias(f"{side}_cents"))
    others = [sign for sign in rows["currency"].drop_nulls().unique() if amounts.currency not in currencies_of(sign)]
    cause = "not the currency of these books; a second currency is not supported"
    problems += problems_in(rows.filter(pl.col("currency").is_in(others)), "currency", cause, "currency")

    rows, layout_problems = _without_layout(rows)
    rows, voucher_problems = _into_vouchers(rows, options)
    postings = rows.select(
        *("voucher", "source_id", "date"),
        pl.first("account").over(pl.col("account").str.to_lowercase()),  # A spreadsheet ignores case.
        "party",
        (pl.col("debit_cents") - pl.col("credit_cents")).alias("amount_cents"),
        *("reference", "memo", "file", "line"),
    )
    unread = [str(n) for n, name in enumerate(header.names, 1) if name and name not in (*REQUIRED, *OPTIONAL)]
    notes = [f"These columns are not read, and are never delivered: {', '.join(unread)}."] if unread else []
    problems += layout_problems + voucher_problems
    return Export("table", postings, amounts.currency, [source.path], problems, notes=notes)


def _find_header(source: SourceFile) -> _Header | None:
    """The first line that names most of the columns. Anything above it is a title."""
    for number, line in enumerate(source.text[:MAX_FIELD_CHARS].split("\n")[:_HEADER_WITHIN], 1):
        for separator in _SEPARATORS:
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
            names = [cell.strip().lower() for cell in cells]
            if len(set(names) & set(REQUIRED)) >= 4:
                return _Header(number, separator, names)
    return None


def _cells(source: SourceFile, header: _Header) -> tuple[pl.DataFrame, list[Problem]]:
    """The known columns as plain text, with null for an empty cell, beside each row's place."""
    file, width = str(source.path), len(header.names)
    known = {name: header.names.index(name) for name in (*REQUIRED, *OPTIONAL) if name in header.names}
    problems = []

    def numbered() -> Iterator[tuple[int, list[str]]]:
        lines = islice(io.StringIO(source.text), header.line, None)
        reader = csv.reader(lines, delimiter=header.separator, skipinitialspace=True, strict=True)
        line = header.line + 1
        try:
            for cells in reader:
                if len(cells) > width and "".join(cells[width:]).strip():
                    cause = "more cells than the header has; put quotes round text that holds the separator"
                    problems.append(Problem(file, line, None, cause, header.separator.join(cells)))
                elif cells:
                    yield line, cells + [""] * (width - len(cells))
                line = header.line + reader.line_num + 1
        except csv.Error as error:
            cause = "a quote is out of place or never closed"
            if "limit" in str(error):
                cause = f"a cell is over {csv.field_size_limit():,} characters, or its quote is never closed"
            raise BadInput([Problem(file, line, None, cause)]) from None

    schema = pl.Schema({"line": pl.Int64, **dict.fromkeys(known, pl.String)})
    frames, rows = [pl.DataFrame(schema=schema)], numbered()
    while batch := list(islice(rows, _BATCH)):
        columns = {name: [cells[index] for _, cells in batch] for name, index in known.items()}
        frames.append(pl.DataFrame({"line": [line for line, _ in batch], **columns}, schema))
    return pl.concat(frames).with_columns(
        plain(pl.col(*known)),
        *(pl.lit(None, pl.String).alias(name) for name in OPTIONAL if name not in known),
        file=pl.lit(file),
    ), problems


def _without_layout(rows: pl.DataFrame) -> tuple[pl.DataFrame, list[Problem]]:
    """Sets aside rows that post nothing. A closing total row must agree with the postings."""
    no_amount = pl.col("debit").is_null() & pl.col("credit").is_null()
    label = pl.concat_str("voucher", "date", "account", "party", "memo", separator=" ", ignore_nulls=True)
    undated = ~pl.col("date").fill_null("").str.contains("[0-9]")
    names_total = label.str.contains(r"(?i)^((grand |sub-?)?totals?|sum)\b")
    unlabelled_last = (label == "") & (pl.col("line") == pl.col("line").filter(~no_amount).max())
    total_only = pl.col("account").is_null() | pl.col("account").str.contains(r"(?i)^(grand |sub-?)?totals?:?$")
    rows = rows.with_columns(total=undated & total_only & (names_total | unlabelled_last) & ~no_amount, label=label)
    postings = rows.filter(~pl.col("total"), ~(no_amount & pl.col("account").is_null()))

    problems = problems_in(postings.filter(pl.col("account").is_null()), "account", "the account is missing", None)
    grand = rows.filter("total", pl.col("line") > (postings["line"].max() or 0)).tail(1)
    if rows["total"].sum() == 1 or (grand.height and re.match("(?i)grand", grand["label"][0])):
        for side in ("debit", "credit"):
            cents = pl.col(f"{side}_cents")
            if not postings[f"{side}_cents"].has_nulls():
                differs = grand.filter(pl.col(side).is_not_null(), cents != postings[f"{side}_cents"].sum())
                problems += problems_in(differs, side, "the total row differs from the sum of the rows", side)
    return postings, problems


def _into_vouchers(rows: pl.DataFrame, options: ReadOptions) -> tuple[pl.DataFrame, list[Problem]]:
    """Rows with the same voucher number and date are one voucher, so numbers may start again each year or month."""
    continues = pl.col("date").is_null() | (pl.col("date") == pl.col("date").forward_fill().shift(1))
    inherited = pl.col("voucher").is_null() & continues.fill_null(False)
    rows = rows.with_columns(run=(~inherited).cum_sum())
    rows = rows.with_columns(source_id=pl.col("voucher").first().over("run"))
    rows = rows.with_columns(written=pl.col("date").forward_fill().over(pl.col("source_id").rle_id()))
    dates, causes = read_dates(rows["written"], options.date_order)
    rows = rows.with_columns(date=dates, cause=causes)

    problems = problems_in(rows, "date", pl.col("cause"), "written")
    problems += problems_in(rows.filter(pl.col("source_id").is_null()), "voucher", "the voucher is missing", None)
    number = pl.col("line").first().over("source_id", "date")
    # One unreadable date would otherwise make the rest of its voucher look unbalanced as well.
    date = pl.when(pl.col("cause").is_null().all().over("source_id")).then("date")
    return rows.with_columns(voucher=number, date=date).sort("voucher", "line"), problems
