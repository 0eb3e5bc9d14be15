"""What a reader is given and what it returns."""

import codecs
import datetime
import io
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import BinaryIO, Literal

import polars as pl

from books import encodings, tables
from books.answers import Answers
from books.dates import DateOrder
from books.mapping import Declared, LinkedName
from books.money import DecimalMark
from books.problems import BadInput, Problem
from books.tables import CREDITS, DEBITS, Language, schema

MAX_FILE_BYTES = 2**31
MAX_UNPACKED_BYTES = 2**32
MAX_FIELD_CHARS = 100_000
BLOCK_BYTES = 2**23
LEFT_OUT = pl.Schema({"line": pl.Int64, "reason": pl.String})
REPORTED = "reported"  # The reason of a row that could not be taken apart.
TOO_LONG = f"a field is over the limit of {MAX_FIELD_CHARS:,} characters"

OPENING_TEXT = (
    r"(?i)^((opening|beginning|starting|initial|conversion) (balances?|entry)|balances? (brought|carried) forward|"
    r"eröffnungsbilanz|saldovortrag|eb-wert|[aà].nouveaux?|report [aà] nouveau|(begin|openings) ?balans|"
    r"ingående balans|inngående balanse|åpningsbalanse)"
)
OPENING_ACCOUNT = r"(?i)opening[ _/-]?(closing[ _-]?)?bal|^equity:(opening|start)|saldenvortr|bilan d.ouverture"

_SPAN = pl.min("date").alias("first"), pl.max("date").alias("last")

TableKind = Literal["ledger", "statement", "payables", "receivables", "balances", "accounts", "parties"]
ColumnMaps = Mapping[TableKind, Mapping[str, str]]


def _columns(table: Mapping[str, tables.Column] | None = None, **more: type[pl.DataType]) -> pl.Schema:
    types = {name: column.dtype for name, column in (table or {}).items()} | more
    return pl.Schema(types | {"file": pl.String, "line": pl.Int64})


# By field of `Export`. A date or amount that could not be read is null, and has a problem.
EXPORT_TABLES = {
    # `voucher` is a number, in the file's order. `voucher_kind` is null unless the file states it.
    "postings": _columns(
        {name: column for name, column in tables.POSTINGS.items() if name not in ("line_no", "currency", "export")},
        voucher=pl.Int64,
    ),
    # As at the start of `date`; without one, of the books. A `natural` amount is positive on the account's usual side.
    "balances": _columns(date=pl.Date, account=pl.String, party=pl.String, amount_cents=pl.Int64, natural=pl.Boolean),
    # `type` may also be balance or result, where the file says no more. `code` is the number in a standard chart.
    "accounts": _columns(tables.ACCOUNTS, code=pl.String, bank_account=pl.String),
    "parties": _columns(number=pl.String, name=pl.String),
    # `statement` numbers them. `cause` says why one cannot be relied on.
    "statements": _columns(
        {name: column for name, column in tables.STATEMENTS.items() if name != "account"},
        statement=pl.Int64,
        bank_account=pl.String,
        currency=pl.String,
        cause=pl.String,
    ),
    "statement_lines": _columns(
        {name: column for name, column in tables.STATEMENT_LINES.items() if name != "account"}, statement=pl.Int64
    ),
    "invoices": _columns(tables.INVOICES),
    "doubts": _columns(date=pl.Date, cause=pl.String),  # Days whose months cannot be used.
    "identities": schema(tables.IDENTITIES),
    **{name: _columns(table) for name, table in tables.LINKED_TABLES.items()},
    "linked_details": _columns(tables.LINKED_DETAILS),
    # See STATED. Without a `last_day`, a figure is of all the file's vouchers. `natural` is as in `balances`.
    "stated": _columns(
        kind=pl.String,
        label=pl.String,
        account=pl.String,
        first_day=pl.Date,
        last_day=pl.Date,
        stated=pl.Int64,
        counted=pl.Int64,
        natural=pl.Boolean,
    ),
}


@dataclass(frozen=True)
class ReadOptions:
    """Answers to what a file may leave open."""

    currency: str | None = None
    decimal_mark: DecimalMark | None = None
    date_order: DateOrder | None = None
    columns: ColumnMaps = field(default_factory=dict)  # The header of each field, by kind of table.
    linked: Mapping[LinkedName, Declared] = field(default_factory=dict)
    encoding: str | None = None
    answers: Answers = field(default_factory=Answers)
    # The export was added before tieout asked such questions. It is read as it was then, and they stop nothing.
    predates_questions: bool = False
    stored_as: str | None = None  # The format that the file had when it was added.


@dataclass(frozen=True)
class SourceFile:
    path: Path
    legacy_encoding: str | None = None  # Of a file that states none.
    encoding: str | None = None  # Where the user gives it. Only a byte-order mark goes before it.
    is_strict: bool = True  # Whether text that does not fit the encoding is refused.

    def refuse(self, cause: str, line: int | None = None, value: str | None = None) -> BadInput:
        return BadInput([Problem(str(self.path), line, None, cause, value)])

    def open(self) -> BinaryIO:
        if not self.path.is_file():
            raise self.refuse("this is not a file" if self.path.exists() else "no such file")
        if self.path.stat().st_size > MAX_FILE_BYTES:
            raise self.refuse(f"the file is over the limit of {MAX_FILE_BYTES // 2**30} GiB; split it by date")
        try:
            return self.path.open("rb")
        except OSError as error:
            raise self.refuse(f"the file cannot be read: {error.strerror}") from None

    @cached_property
    def start(self) -> bytes:
        with self.open() as file:
            return file.read(2**18) + file.readline(2**18)

    @cached_property
    def codec(self) -> str:
        given = encodings.marked(self.start) or self.encoding or encodings.stated(self.start)
        return given or self.legacy_encoding or encodings.DEFAULT

    @cached_property
    def head(self) -> str:
        """Enough of the text to recognise the format by."""
        try:  # It may end in the middle of a character.
            text = codecs.getincrementaldecoder(self.codec)(self._errors).decode(self.start)
        except UnicodeError:
            raise self._undecodable() from None
        return text.replace("\r\n", "\n").replace("\r", "\n")

    @cached_property
    def text(self) -> str:
        return "".join(self.blocks())

    def blocks(self) -> Iterator[str]:
        """The text, in pieces of whole lines."""
        line = 1
        try:
            with io.TextIOWrapper(self.open(), self.codec, self._errors) as file:
                while block := file.read(BLOCK_BYTES) + file.readline():
                    if self.is_strict and (garbled := encodings.garbled_line(block, self.codec)) is not None:
                        cause = f"this line is garbled in {self.codec}; mend it, or give the file's own --encoding"
                        raise self.refuse(cause, line + garbled)
                    line += block.count("\n")
                    yield block
        except UnicodeError:
            raise self._undecodable() from None

    def lines(self) -> Iterator[tuple[int, str]]:
        texts = (text for block in self.blocks() for text in block.removesuffix("\n").split("\n"))
        for number, text in enumerate(texts, 1):
            if len(text) > MAX_FIELD_CHARS:
                raise self.refuse(f"the line is over the limit of {MAX_FIELD_CHARS:,} characters", number)
            yield number, text

    @property
    def _errors(self) -> str:
        return "strict" if self.is_strict else "replace"

    def _undecodable(self) -> BadInput:
        line = None
        with io.TextIOWrapper(self.open(), self.codec, "replace") as file, suppress(UnicodeError):
            line = next((number for number, text in enumerate(file, 1) if "\ufffd" in text), None)
        advice = "save the file as UTF-8, or give an export's own encoding, as in --encoding windows-1252"
        return self.refuse(f"the text is not in {self.codec}; {advice}", line)


@dataclass(frozen=True)
class Export:
    format: str
    currency: str | None
    files: list[Path]  # The file that was named, then those that it includes.
    problems: list[Problem]
    notes: list[str] = field(default_factory=list)
    language: Language | None = None  # What the format suggests.
    chart: str | None = None  # The national chart of accounts, where the format or the file names one.
    period: tuple[datetime.date, datetime.date] | None = None  # The days that the file says it covers.
    postings: pl.DataFrame = field(default_factory=EXPORT_TABLES["postings"].to_frame)
    balances: pl.DataFrame = field(default_factory=EXPORT_TABLES["balances"].to_frame)
    accounts: pl.DataFrame = field(default_factory=EXPORT_TABLES["accounts"].to_frame)
    parties: pl.DataFrame = field(default_factory=EXPORT_TABLES["parties"].to_frame)
    statements: pl.DataFrame = field(default_factory=EXPORT_TABLES["statements"].to_frame)
    statement_lines: pl.DataFrame = field(default_factory=EXPORT_TABLES["statement_lines"].to_frame)
    invoices: pl.DataFrame = field(default_factory=EXPORT_TABLES["invoices"].to_frame)
    doubts: pl.DataFrame = field(default_factory=EXPORT_TABLES["doubts"].to_frame)
    identities: pl.DataFrame = field(default_factory=EXPORT_TABLES["identities"].to_frame)
    cases: pl.DataFrame = field(default_factory=EXPORT_TABLES["cases"].to_frame)
    authorisations: pl.DataFrame = field(default_factory=EXPORT_TABLES["authorisations"].to_frame)
    services: pl.DataFrame = field(default_factory=EXPORT_TABLES["services"].to_frame)
    claims: pl.DataFrame = field(default_factory=EXPORT_TABLES["claims"].to_frame)
    rate_cards: pl.DataFrame = field(default_factory=EXPORT_TABLES["rate_cards"].to_frame)
    case_messages: pl.DataFrame = field(default_factory=EXPORT_TABLES["case_messages"].to_frame)
    linked_details: pl.DataFrame = field(default_factory=EXPORT_TABLES["linked_details"].to_frame)
    stated: pl.DataFrame = field(default_factory=EXPORT_TABLES["stated"].to_frame)
    encoding: str | None = None  # Where the user gave it.
    header: str | None = None  # A table's headers. An answer about one table holds for the next with the same.
    rows_read: int | None = None  # Of a table. Each of its other rows that holds anything is left out, or reported.
    left_out: pl.DataFrame = field(default_factory=LEFT_OUT.to_frame)

    @property
    def kind(self) -> Literal["ledger", "statement"]:
        return "statement" if self.statements.height and self.postings.is_empty() else "ledger"

    @property
    def refusals(self) -> list[Problem]:
        """The problems that keep the file from being added."""
        return [problem for problem in self.problems if not problem.tolerable]

    @cached_property
    def totals(self) -> dict[str, int]:
        """Of the postings."""
        counts = pl.col("voucher").n_unique().alias("vouchers"), pl.len().alias("lines")
        wide = self.postings.select("voucher", pl.col("amount_cents").cast(pl.Int128))  # Too large a sum must not wrap.
        return wide.select(*counts, DEBITS, CREDITS).row(0, named=True)

    @cached_property
    def opens(self) -> pl.Series:
        """Whether each posting is of an opening voucher, as the file states or words it."""
        names = pl.concat(
            [
                self.postings["account"].unique().to_frame().with_columns(name="account"),
                self.accounts["account", "name"],
            ]
        )
        accounts = names.filter(pl.col("name").str.contains(OPENING_ACCOUNT))["account"]
        says = pl.any_horizontal(
            pl.col("party", "memo").str.contains(OPENING_TEXT), pl.col("account").is_in(accounts.implode())
        )
        opening = pl.col("voucher").filter(pl.coalesce(pl.col("voucher_kind") == "opening", says)).implode()
        return self.postings.select(pl.col("voucher").is_in(opening)).to_series()

    @cached_property
    def opens_between(self) -> tuple[datetime.date, datetime.date] | None:
        """The days whose opening vouchers this export replaces, if it has one of its own."""
        return self.postings.select(*_SPAN).row(0) if self.opens.any() else None

    @cached_property
    def covers(self) -> tuple[datetime.date, datetime.date] | None:
        """The days whose postings this export replaces. An opening voucher says nothing of its own day's others."""
        first, last = self.postings["date"].filter(~self.opens).to_frame().select(*_SPAN).row(0)
        if first is None:
            return None
        return self.period if self.period and self.period[0] <= first and last <= self.period[1] else (first, last)


def plain(frame: pl.DataFrame, *columns: str) -> pl.DataFrame:
    """Text without the widths, spacing and control characters that depend on who typed it. Null if nothing is left."""
    tidied = []
    for texts in frame.select(columns or pl.col(pl.String)):
        # Most text is plain already, and finding the rest costs far less than rewriting all.
        if len(untidy := texts.str.contains("[^ -~¿-ÿ]|  |^ | $|^$").arg_true()):
            spaced = texts.gather(untidy).str.normalize("NFKC").str.replace_all(r"[\s\p{Cc}]+", " ")
            tidied.append(texts.clone().scatter(untidy, spaced.str.strip_chars().replace("", None)))
    return frame.with_columns(tidied)
