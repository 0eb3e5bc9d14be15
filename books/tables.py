"""The canonical tables. Each column is declared once, with its type and what de-identification does to it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

import polars as pl

ColumnClass = Literal["keep", "identity", "reference", "text", "account", "drop"]
AccountType = Literal["asset", "liability", "equity", "income", "expense", "unclassified"]
Role = Literal["cash", "receivables", "payables", "tax", "payroll"]


@dataclass(frozen=True)
class Column:
    dtype: type[pl.DataType]
    treatment: ColumnClass


POSTINGS: Mapping[str, Column] = {
    "voucher": Column(pl.String, "keep"),  # Made by tieout. Sorts in date order, and then in the source's order.
    "voucher_kind": Column(pl.String, "keep"),  # opening, closing or ordinary
    "line_no": Column(pl.Int64, "keep"),
    "date": Column(pl.Date, "keep"),
    "account": Column(pl.String, "account"),
    "party": Column(pl.String, "identity"),
    "amount_cents": Column(pl.Int64, "keep"),  # Minor units of the currency, debit positive.
    "currency": Column(pl.String, "keep"),
    "reference": Column(pl.String, "reference"),
    "memo": Column(pl.String, "text"),
    "source_id": Column(pl.String, "drop"),  # The voucher's number in the export, where it has one.
    "export": Column(pl.String, "drop"),
    "file": Column(pl.String, "drop"),
    "line": Column(pl.Int64, "drop"),
}

ACCOUNTS: Mapping[str, Column] = {
    "account": Column(pl.String, "account"),
    "name": Column(pl.String, "account"),
    "type": Column(pl.String, "keep"),
    "role": Column(pl.String, "keep"),
}

MONTH = pl.col("date").dt.strftime("%Y-%m").alias("month")
DEBITS = pl.col("amount_cents").clip(lower_bound=0).sum().alias("debit_cents")
CREDITS = (-pl.col("amount_cents").clip(upper_bound=0)).sum().alias("credit_cents")


def schema(table: Mapping[str, Column]) -> pl.Schema:
    return pl.Schema({name: column.dtype for name, column in table.items()})


@dataclass(frozen=True)
class Books:
    postings: pl.DataFrame
    accounts: pl.DataFrame
