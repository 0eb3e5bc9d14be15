"""What a reader is given and what it returns."""

from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import polars as pl
from bs4.dammit import UnicodeDammit

from books.dates import DateOrder
from books.money import DecimalMark
from books.problems import BadInput, Problem, problems_in
from books.tables import ACCOUNTS, CREDITS, DEBITS, IDENTITIES, INVOICES, STATEMENT_LINES, AccountType, schema

MAX_FILE_BYTES = 2**31
MAX_FIELD_CHARS = 100_000
MAX_TURNOVER_CENTS = 2**61  # Keeps every sum, also with a fault added, inside 64 bits.


@dataclass(frozen=True)
class ReadOptions:
    """Answers to what a file may leave open."""

    currency: str | None = None
    decimal_mark: DecimalMark | None = None
    date_order: DateOrder | None = None


@dataclass(frozen=True)
class SourceFile:
    path: Path

    def refuse(self, cause: str, line: int | None = None, value: str | None = None) -> BadInput:
        return BadInput([Problem(str(self.path), line, None, cause, value)])

    @cached_property
    def data(self) -> bytes:
        if not self.path.is_file():
            raise self.refuse("this is not a file" if self.path.exists() else "no such file")
        if self.path.stat().st_size > MAX_FILE_BYTES:
            raise self.refuse(f"the file is over the limit of {MAX_FILE_BYTES // 2**30} GiB; split it by date")
        try:
            return self.path.read_bytes()
        except OSError as error:
            raise self.refuse(f"the file cannot be read: {error.strerror}") from None

    @cached_property
    def text(self) -> str:
        text = self.data and UnicodeDammit(self.data, user_encodings=["utf-8", "windows-1252"]).unicode_markup
        return text.replace("\r\n", "\n").replace("\r", "\n") if text else ""


@dataclass(frozen=True)
class Export:
    format: str
    # voucher (a number, in the file's order), source_id, date, account, party, amount_cents, reference, memo, file and
    # line. A date or amount that could not be read is null, and has a problem.
    postings: pl.DataFrame
    currency: str | None
    files: list[Path]  # The file that was named, then those that it includes.
    problems: list[Problem]
    declared_types: dict[str, AccountType] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    accounts: pl.DataFrame = field(default_factory=schema(ACCOUNTS).to_frame)
    statement_lines: pl.DataFrame = field(default_factory=schema(STATEMENT_LINES).to_frame)
    invoices: pl.DataFrame = field(default_factory=schema(INVOICES).to_frame)
    identities: pl.DataFrame = field(default_factory=schema(IDENTITIES).to_frame)

    @cached_property
    def totals(self) -> dict[str, int]:
        totals = self.postings.select(pl.col("voucher").n_unique().alias("vouchers"), pl.len().alias("lines"))
        return totals.hstack(self.postings.select(DEBITS, CREDITS)).row(0, named=True)


def plain(text: pl.Expr) -> pl.Expr:
    """Text without the widths, spacing and control characters that depend on who typed it. Null if nothing is left."""
    spaced = text.str.normalize("NFKC").str.replace_all(r"[\s\p{Cc}]+", " ")
    return spaced.str.strip_chars().replace("", None)


def voucher_problems(postings: pl.DataFrame) -> list[Problem]:
    """What is wrong with an export's vouchers, in any format."""
    if postings["amount_cents"].cast(pl.Int128).abs().sum() > MAX_TURNOVER_CENTS:
        return problems_in(postings.head(1), None, "the amounts add up to more than tieout can hold", None)
    vouchers = postings.group_by("voucher", maintain_order=True).agg(
        pl.col("file", "line", "source_id").first(),
        last=pl.col("line").last(),
        difference=pl.col("amount_cents").sum(),
        read=(pl.col("amount_cents").is_not_null() & pl.col("date").is_not_null()).all(),
    )
    cause = pl.format(
        "the voucher does not balance: debits less credits are {} cents over lines {} to {}",
        "difference",
        "line",
        "last",
    )
    split = pl.col("source_id").is_not_null() & (pl.sum("difference").over("source_id") == 0)
    cause = pl.when(split).then(cause + "; its other lines have another date").otherwise(cause)
    return problems_in(vouchers.filter("read", pl.col("difference") != 0), None, cause, "source_id")
