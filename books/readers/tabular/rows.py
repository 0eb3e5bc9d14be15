"""A table's rows under the names of their fields, and the steps that tables of every kind share."""

import datetime
import re
from dataclasses import dataclass

import polars as pl

from books.dates import names_a_day, period_in, read_dates
from books.money import currencies_of, read_amounts
from books.problems import problems_in
from books.readers.reading import Reading
from books.readers.tabular.meaning.words import cell_words
from books.readers.tabular.presets import Layout
from books.readers.tabular.sheet import TOTAL, header_key

_PRINTED = re.compile(r"(?i)generated|printed|exported|created|downloaded|run (on|date)|erstellt|gedruckt")
_SPOILT = r"^(#(N/A|NV|[A-Z/0]+[!?])|[0-9][.,][0-9]+E\+[0-9]+)$"
MONEY = r"^[-+(]?\p{Sc}?[0-9]{1,3}([ .,']?[0-9]{3})*[.,][0-9]{2}\)?$"
_BALANCE = r"(?i)balance|saldo|kontostand|solde"
_SIDE_SUFFIX = r"(?i)^(.*[0-9]) ?(dr|cr|[dcsh])\.?$"


@dataclass
class Rows:
    reading: Reading
    layout: Layout
    title: list[list[str]]  # The rows above the header.
    frame: pl.DataFrame  # `file`, `line`, and each field as plain text, null where it is empty or has no column.

    def has(self, *fields: str) -> bool:
        return all(name in self.layout.fields for name in fields)

    def key(self, field: str) -> str:
        """The field's header, as it is compared. Empty if it has no column."""
        return self.layout.keys[self.layout.fields[field]] if self.has(field) else ""

    @property
    def title_lines(self) -> list[str]:
        """Less those that say when the report was made."""
        return [line for cells in self.title if not _PRINTED.search(line := " ".join(cells))]

    @property
    def period(self) -> tuple[datetime.date, datetime.date] | None:
        """A line with a day goes first, since a name such as "May Studio 2020" can pass for a month."""
        lines = sorted(self.title_lines, key=lambda line: not names_a_day(line))
        return next(filter(None, (period_in(line, self.reading.options.date_order) for line in lines)), None)

    def derive(self, **columns: pl.Expr | pl.Series) -> None:
        self.frame = self.frame.with_columns(**columns)

    def keep(self, test: pl.Expr, reason: str = "layout") -> None:
        """`reason` says what the other rows are."""
        kept = self.frame.select(test.fill_null(False)).to_series()
        if not kept.all():
            self.reading.leave_out(reason, self.frame["line"].filter(~kept).to_list())
            self.frame = self.frame.filter(kept)

    def leave_out_text(self, test: pl.Expr, *figures: str) -> None:
        """Headings and footers. An amount in one, outside the columns for `figures`, shows a row that has slipped."""
        if (lines := self.frame.filter(test)).is_empty():
            return
        texts = [name for name in self.layout.fields if name not in (*figures, "heading", "account", "reference")]
        slipped = pl.coalesce(pl.when(pl.col(name).str.contains(MONEY)).then(name) for name in texts)
        cause = "an amount stands outside the columns for amounts; has a line break or a separator cut this row?"
        found = lines.filter(~names_total(*texts) & ~pl.coalesce(texts).str.contains(_BALANCE))
        for line, value in found.select("line", value=slipped).drop_nulls().rows():
            self.reading.ask(line, None, cause, value)
        self.keep(~test, "text")

    def leave_out_unbooked(self, note: str) -> None:
        if self.layout.preset.kind == "ledger" and self.reading.options.predates_questions:
            return  # Its lines were counted when it was added.
        if self.frame["unbooked"].any():
            self.reading.notes.append(note)
            self.reading.name("party", *self.frame.filter("unbooked")["party"].unique(maintain_order=True))
            self.keep(~pl.col("unbooked"), "not booked")

    def report(self, test: pl.Expr, column: str | None, cause: str | pl.Expr, value: str | None = None) -> None:
        self.reading.problems += problems_in(self.frame.filter(test), column, cause, value)

    def report_spoilt(self, field: str) -> None:
        codes = self.frame[field]
        if codes.str.starts_with("#").any() or codes.str.contains("E+", literal=True).any():
            cause = "a spreadsheet has put an error or a rounded number in place of this code; save the column as text"
            self.report(pl.col(field).str.contains(_SPOILT), field, cause, field)

    def settle_currency(self) -> pl.Expr:
        """Takes the currency that most rows name, and gives the test for the rows that name another."""
        self.derive(currency=pl.col("currency").str.strip_prefix("CURRENCY::"))
        counts = self.frame["currency"].drop_nulls().value_counts().sort("count", "currency", descending=True)
        signs = counts["currency"].to_list()
        stated = [code for sign in [*signs[:1], self.layout.currency or ""] for code in currencies_of(sign)]
        given = self.reading.options.currency
        self.reading.stated_currency = given if given in stated or not stated else stated[0]
        self.reading.stated_currency = self.reading.stated_currency or self.layout.preset.currency
        return pl.col("currency").is_in([s for s in signs if self.reading.stated_currency not in currencies_of(s)])

    def read_amounts(self, *fields: str, quiet: pl.Expr | None = None) -> None:
        """Adds FIELD_cents: 0 where the cell is empty, and null where it cannot be read."""
        texts = pl.concat([self.frame[name] for name in fields])
        currency = self.reading.stated_currency or self.reading.options.currency
        amounts = read_amounts(texts, currency, self.reading.options.decimal_mark)
        self.reading.stated_currency = amounts.currency
        for index, name in enumerate(fields):
            cents, causes = (
                s.slice(index * self.frame.height, self.frame.height) for s in (amounts.cents, amounts.causes)
            )
            self.derive(**{f"{name}_cents": pl.when(causes.is_null()).then(cents.fill_null(0))})
            if causes.count():
                failed = self.frame.with_columns(cause=causes).filter(True if quiet is None else ~quiet)
                self.reading.problems += problems_in(failed, name, pl.col("cause"), name)

    def read_dates(self, *fields: str, required: bool = True) -> None:
        """Together, since they share their order of day and month. Only the first can be required."""
        texts, height = pl.concat([self.frame[name] for name in fields]), self.frame.height
        dates, causes = read_dates(texts, self.reading.options.date_order)
        for index, name in enumerate(fields):
            rows = self.frame.with_columns(cause=causes.slice(index * height, height))
            failed = rows.filter(pl.col(name).is_not_null() | (required and index == 0))
            self.reading.problems += problems_in(failed, name, pl.col("cause"), name)
            self.derive(**{name: dates.slice(index * height, height)})

    def read_net(self, *others: str, quiet: pl.Expr | None = None, unmarked: int = 1) -> None:
        """Adds `net_cents`, debit positive. An amount that names no side is taken `unmarked` times."""
        if self.has("debit", "credit"):
            self.read_sides("debit", "credit", *others, quiet=quiet)
        else:
            self.read_signed(*others, needs_side=self.has("side"), quiet=quiet, unmarked=unmarked)

    def read_sides(self, debit: str, credit: str, *others: str, quiet: pl.Expr | None = None) -> None:
        """Some tables write every amount of one side as negative. That sign only repeats the column."""
        self.read_amounts(debit, credit, *others, quiet=quiet)
        debits, credits = pl.col(f"{debit}_cents"), pl.col(f"{credit}_cents")
        negative = self.frame.select(*((side <= 0).all() & (side < 0).any() for side in (debits, credits))).row(0)
        balances = self.layout.preset.kind != "statement" and self.frame.select((debits - credits).sum()).item() == 0
        if negative[0] != negative[1] and not balances:
            side = "debit" if negative[0] else "credit"
            self.reading.notes.append(f"Every {side} is written as negative, so that sign is not taken for a reversal.")
            debits, credits = (-debits, credits) if negative[0] else (debits, -credits)
        self.derive(net_cents=debits - credits)

    def read_signed(self, *others: str, needs_side: bool, quiet: pl.Expr | None = None, unmarked: int = 1) -> None:
        suffixed = pl.col("amount").str.extract_groups(_SIDE_SUFFIX).struct
        if self.frame["amount"].str.contains(_SIDE_SUFFIX).any():
            self.derive(amount=pl.coalesce(suffixed[0], "amount"), side=pl.coalesce("side", suffixed[1]))
        self.read_amounts("amount", *others, quiet=quiet)
        side, cents, marks = pl.col("side"), pl.col("amount_cents"), self.frame["side"].drop_nulls().unique()
        debits = [mark for mark in marks if header_key(mark) in cell_words("debit") or mark in ("1", "+1")]
        credits = [mark for mark in marks if header_key(mark) in cell_words("credit") or mark == "-1"]
        undated_total = undated() & all_empty("account")
        wrong = ~side.is_in(debits + credits) | (side.is_null() & needs_side & (cents != 0) & ~undated_total)
        self.report(wrong if quiet is None else wrong & ~quiet, "side", "neither debit nor credit", "side")
        # Some tables sign their amounts and name the side as well.
        one_side = self.frame.filter(side.is_in(credits if unmarked > 0 else debits), cents != 0)["amount_cents"]
        signed = pl.lit(not one_side.is_empty() and bool((one_side < 0).all()))
        net = pl.when(signed | side.is_null()).then(cents * unmarked).when(side.is_in(debits)).then(cents)
        self.derive(net_cents=net.when(side.is_in(credits)).then(-cents))


def all_empty(*fields: str) -> pl.Expr:
    return pl.all_horizontal(pl.col(*fields).is_null())


def undated() -> pl.Expr:
    return pl.col("date").str.contains(f"^[^0-9]*$|{TOTAL}").fill_null(True)


def names_total(*fields: str) -> pl.Expr:
    return pl.coalesce(*fields).str.strip_chars_start("'*").str.contains(TOTAL).fill_null(False)
