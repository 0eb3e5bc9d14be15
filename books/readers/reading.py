"""Collects what a reader finds, record by record, and makes an Export of it."""

import datetime
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, Literal

import polars as pl

from books.dates import read_date
from books.export import EXPORT_TABLES, LEFT_OUT, Export, ReadOptions, SourceFile, plain
from books.money import DECIMALS, DEFAULT_CURRENCY, minor_units
from books.problems import Problem
from books.tables import conform

IdentityKind = Literal["own", "party", "detail"]

UNKNOWN_FOREIGN = "Some foreign amounts are in no ISO 4217 currency. Their lines keep only the amount as booked."

_BATCH = 50_000  # rows
_PLACEHOLDER = re.compile(r"(?i)\W*(n\W?a|none|null|nonref|not ?provided|unknown|0+)?\W*")


def given(text: str | None) -> str | None:
    """The text, unless it only stands in for one."""
    return None if text is None or _PLACEHOLDER.fullmatch(text) else text.strip()


def joined(*texts: str | None) -> str | None:
    """The texts in a row, less any that another of them holds."""
    distinct = list(dict.fromkeys(text.strip() for text in texts if text and text.strip()))
    if len(distinct) <= 8:
        distinct = [text for text in distinct if not any(text != other and text in other for other in distinct)]
    return " ".join(distinct) or None


@dataclass
class Reading:
    source: SourceFile
    options: ReadOptions
    stated_currency: str | None = None
    problems: list[Problem] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    _rows: dict[str, list[dict[str, object]]] = field(default_factory=lambda: defaultdict(list))
    _frames: dict[str, list[pl.DataFrame]] = field(default_factory=lambda: defaultdict(list))
    _left_out: dict[str, list[int | None]] = field(default_factory=lambda: defaultdict(list))

    @property
    def has_refusals(self) -> bool:
        return any(not problem.tolerable for problem in self.problems)

    @property
    def currency(self) -> str:
        return self.stated_currency or self.options.currency or DEFAULT_CURRENCY

    def state_currency(self, code: str | None, line: int | None) -> None:
        """Takes the currency of the amounts that follow."""
        if code and code.upper() not in DECIMALS:
            raise self.source.refuse("not an ISO 4217 currency code", line, code)
        self.stated_currency = code.upper() if code else self.stated_currency

    def report(self, line: int | None, column: str | None, cause: str, value: str | None = None) -> None:
        self.problems.append(Problem(str(self.source.path), line, column, cause, value))

    def tolerate(self, line: int | None, cause: str) -> None:
        self.problems.append(Problem(str(self.source.path), line, None, cause, tolerable=True))

    def ask(self, line: int | None, column: str | None, cause: str, value: str | None = None) -> None:
        """Stops the file where it allows two readings. The cause names the flag, or the change, that settles it."""
        path = str(self.source.path)
        self.problems.append(Problem(path, line, column, cause, value, self.options.predates_questions))

    def leave_out(self, reason: str, lines: Iterable[int | None]) -> None:
        """Accounts for rows that book nothing, so that `inspect` can show what became of each."""
        self._left_out[reason].extend(lines)

    def cents(self, text: str | None, line: int | None, column: str, currency: str | None = None) -> int | None:
        try:
            return minor_units(text or "", currency or self.currency)
        except ValueError as error:
            self.report(line, column, str(error), text)
            return None

    def foreign(self, text: str | None, code: str | None, like: int | None, line: int | None) -> dict[str, Any]:
        """The foreign columns of a posting whose amount is `like`."""
        if not text or not code or code.upper() == self.currency:
            return {}
        if code.upper() not in DECIMALS:
            self.notes.append(UNKNOWN_FOREIGN)
            return {}
        cents = self.cents(text, line, "foreign amount", code.upper())
        signed = cents and (-abs(cents) if (like or cents) < 0 else abs(cents))
        return {"foreign_amount_cents": signed, "foreign_currency": code.upper()}

    def day(self, text: str | None, line: int | None, column: str) -> datetime.date | None:
        """A date that starts with its year, as in 2024-01-31, 20240131 or 240131. A time after it is ignored."""
        if not (date := _day(text or "")):
            self.report(line, column, "not a date" if text else "the date is missing", text)
        return date

    def note_unexplained(self, differences: Mapping[str, int]) -> None:
        """`differences` holds each account's stated closing balance, less its opening balance and its postings."""
        if count := sum(map(bool, differences.values())):
            self.notes.append(
                f"On {count:,} of its accounts, the closing balance that the file states is not the opening balance "
                "plus the vouchers. The vouchers are taken as they are; check that the export is complete."
            )

    def check_total(self, stated: str | None, line: int | None, column: str, *sums: int) -> None:
        """A control total must equal one of the ways in which programs add it up."""
        if stated and not self.problems and self.cents(stated, line, column) not in (None, *sums):
            self.report(line, column, "the control total differs from the sum of the lines", stated)
        cents = self.aside().cents(stated, line, column)
        self.state_total(column, cents, cents if cents in sums else sums[0])

    def state_total(
        self, label: str, stated: int | None, counted: int | None, day: datetime.date | None = None
    ) -> None:
        """Hands a control total on to the contracts. `day` places one that is of a part of the file."""
        if stated is not None and counted is not None and max(abs(stated), abs(counted)) < 2**63:
            self.add("stated", kind="total", label=label, stated=stated, counted=counted, last_day=day)

    def state_count(self, label: str, stated: str | None, counted: int, day: datetime.date | None = None) -> None:
        if stated and re.fullmatch("[0-9]{1,18}", stated):
            self.state_total(label, int(stated), counted, day)

    def aside(self) -> "Reading":
        """For figures that only the contracts use. Its problems are dropped, so they never keep a file out."""
        return Reading(self.source, self.options, self.stated_currency)

    def name(self, kind: IdentityKind, *values: str | None) -> None:
        """Reports identities, so that they are replaced wherever text mentions them."""
        for value in filter(None, map(given, values)):
            self.add("identities", value=value, kind=kind)

    def add(self, table: str, **row: object) -> None:
        """Adds a row to one of EXPORT_TABLES. The columns that it leaves out are null."""
        self._rows[table].append(row)
        if len(self._rows[table]) >= _BATCH:
            self._flush(table)

    def extend(self, table: str, rows: pl.DataFrame) -> None:
        """Adds rows whose text is plain already."""
        self._frames[table].append(conform(rows.with_columns(file=pl.lit(str(self.source.path))), EXPORT_TABLES[table]))

    def table(self, table: str) -> pl.DataFrame:
        self._flush(table)
        return pl.concat([EXPORT_TABLES[table].to_frame(), *self._frames[table]])

    def _flush(self, table: str) -> None:
        if rows := self._rows.pop(table, None):
            if unknown := set().union(*rows) - EXPORT_TABLES[table].keys():  # Polars would drop them unseen.
                raise KeyError(f"{table} has no column {', '.join(sorted(unknown))}")
            self.extend(table, plain(pl.from_dicts(rows, EXPORT_TABLES[table])))

    def export(self, format: str, **facts: Any) -> Export:
        """`facts` are further fields of the Export."""
        tables = {name: self.table(name) for name in [*EXPORT_TABLES, *self._rows]}
        named = tables["parties"].select(value="name", kind=pl.lit("party"))
        tables["identities"] = pl.concat([tables["identities"], named]).drop_nulls().unique(maintain_order=True)
        currency = self.stated_currency or self.options.currency
        notes = list(dict.fromkeys(self.notes))
        reasons = [
            pl.DataFrame({"line": lines}, {"line": pl.Int64}).with_columns(reason=pl.lit(reason))
            for reason, lines in self._left_out.items()
        ]
        tables["left_out"] = pl.concat([LEFT_OUT.to_frame(), *reasons])
        return Export(format, currency, [self.source.path], self.problems, notes, **{**tables, **facts})


@lru_cache(maxsize=4096)
def _day(text: str) -> datetime.date | None:
    date = re.match(r"[0-9]{4}-[0-9]{2}-[0-9]{2}(?![0-9])|[0-9]{8}|[0-9]{6}$", text.strip())
    return date and read_date("-".join(re.findall("..", date[0])) if len(date[0]) == 6 else date[0], "ymd")
