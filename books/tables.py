"""The canonical tables. Each column is declared once, with its type and what de-identification does to it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

import polars as pl

ColumnClass = Literal["keep", "identity", "reference", "text", "account", "drop"]
AccountType = Literal["asset", "liability", "equity", "income", "expense", "unclassified"]
Role = Literal["cash", "receivables", "payables", "tax", "payroll"]
Language = Literal["en", "de", "fr", "nl", "sv", "no"]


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
    "foreign_amount_cents": Column(pl.Int64, "keep"),  # Minor units of the foreign currency, debit positive.
    "foreign_currency": Column(pl.String, "keep"),  # An ISO 4217 code. Both are null on a line in the books' currency.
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

STATEMENT_LINES: Mapping[str, Column] = {
    "account": Column(pl.String, "account"),  # The ledger account that the statement is tied to.
    "date": Column(pl.Date, "keep"),
    "amount_cents": Column(pl.Int64, "keep"),  # Money in positive.
    "party": Column(pl.String, "identity"),
    "reference": Column(pl.String, "reference"),
    "description": Column(pl.String, "text"),
}

# One row a statement. The balances are null where it gives none.
STATEMENTS: Mapping[str, Column] = {
    "account": Column(pl.String, "account"),
    "first_day": Column(pl.Date, "keep"),
    "last_day": Column(pl.Date, "keep"),
    "opening_cents": Column(pl.Int64, "keep"),
    "closing_cents": Column(pl.Int64, "keep"),
}

INVOICES: Mapping[str, Column] = {
    "side": Column(pl.String, "keep"),  # payables or receivables
    "date": Column(pl.Date, "keep"),
    "due_date": Column(pl.Date, "keep"),
    "party": Column(pl.String, "identity"),
    "amount_cents": Column(pl.Int64, "keep"),  # With tax. A credit note is negative.
    "tax_cents": Column(pl.Int64, "keep"),
    "reference": Column(pl.String, "reference"),
    "memo": Column(pl.String, "text"),
}

# Who the exports name outside their rows: party lists, the company, account holders, addresses and account numbers.
IDENTITIES: Mapping[str, Column] = {
    "value": Column(pl.String, "drop"),
    "kind": Column(pl.String, "drop"),  # own (a name of the business), party (another name) or detail (anything else)
}

_KEY, _WHO = Column(pl.String, "reference"), Column(pl.String, "identity")
_DAY, _COUNT = Column(pl.Date, "keep"), Column(pl.Int64, "keep")

# A service business's records. Keys are references, so each has one token in every table, and in the ledger.
LINKED_TABLES: Mapping[str, Mapping[str, Column]] = {
    "cases": {"case": _KEY, "client": _WHO, "payer": _WHO},
    "authorisations": {"authorisation": _KEY, "case": _KEY, "service": _KEY}
    | {"first_day": _DAY, "last_day": _DAY, "units": _COUNT},
    "services": {"service_record": _KEY, "authorisation": _KEY, "date": _DAY, "units": _COUNT, "worker": _WHO},
    "claims": {"claim": _KEY, "case": _KEY, "service_record": _KEY, "date": _DAY}
    | {"units": _COUNT, "rate_cents": _COUNT, "amount_cents": _COUNT, "batch": _KEY},
    "rate_cards": {"payer": _WHO, "service": _KEY, "first_day": _DAY, "rate_cents": _COUNT},
    "case_messages": {"message": _KEY, "case": _KEY, "date": _DAY, "sender": _WHO},
}

# The cells of further columns that operator.toml keeps. Each is in the one of the last four columns that has its class.
LINKED_DETAILS: Mapping[str, Column] = {
    "table": Column(pl.String, "keep"),
    "record": _KEY,
    "name": Column(pl.String, "text"),  # The column's header.
    "party": _WHO,
    "reference": _KEY,
    "text": Column(pl.String, "text"),
    "figure": Column(pl.String, "keep"),
}

# By field of `Books`.
BOOK_TABLES = {
    "postings": POSTINGS,
    "accounts": ACCOUNTS,
    "statement_lines": STATEMENT_LINES,
    "statements": STATEMENTS,
    "invoices": INVOICES,
    "identities": IDENTITIES,
    **LINKED_TABLES,
    "linked_details": LINKED_DETAILS,
}

# What the exports state about the books, for the contracts. It is never delivered. By `kind`, a row holds:
#   total      a control total or count, under its `label`, beside what was `counted`
#   carried    a balance that goes on from earlier ones, beside what was `counted`
#   closing    an account's balance at the end of `last_day`, in a list that leaves out only balances of nothing
#   report     the same, where each balance is also a `carried` row
#   assertion  the same, for this account alone
#   bank       the same, as the bank has it
#   result     an account's part in the result of `first_day` to `last_day`
#   section    1 for an account that is part of the result, and 0 for one on the balance sheet
STATED = pl.Schema(
    {
        **dict.fromkeys(["kind", "export", "month", "label", "account"], pl.String),
        **dict.fromkeys(["first_day", "last_day"], pl.Date),
        **dict.fromkeys(["stated", "counted"], pl.Int64),  # Amounts are minor units, debit positive.
    }
)

MONTH = pl.col("date").dt.strftime("%Y-%m").alias("month")
DEBITS = pl.col("amount_cents").clip(lower_bound=0).sum().alias("debit_cents")
CREDITS = (0 - pl.col("amount_cents").clip(upper_bound=0).sum()).alias("credit_cents")


def schema(table: Mapping[str, Column]) -> pl.Schema:
    return pl.Schema({name: column.dtype for name, column in table.items()})


def conform(frame: pl.DataFrame, columns: pl.Schema) -> pl.DataFrame:
    """The frame with just these columns. Those that it lacks are null."""
    lacking = [pl.lit(None, dtype).alias(name) for name, dtype in columns.items() if name not in frame.columns]
    return frame.with_columns(lacking).select(columns.names()).cast(columns) if frame.width else columns.to_frame()


@dataclass(frozen=True)
class Books:
    postings: pl.DataFrame
    accounts: pl.DataFrame
    statement_lines: pl.DataFrame = field(default_factory=schema(STATEMENT_LINES).to_frame)
    statements: pl.DataFrame = field(default_factory=schema(STATEMENTS).to_frame)
    invoices: pl.DataFrame = field(default_factory=schema(INVOICES).to_frame)
    identities: pl.DataFrame = field(default_factory=schema(IDENTITIES).to_frame)
    cases: pl.DataFrame = field(default_factory=schema(BOOK_TABLES["cases"]).to_frame)
    authorisations: pl.DataFrame = field(default_factory=schema(BOOK_TABLES["authorisations"]).to_frame)
    services: pl.DataFrame = field(default_factory=schema(BOOK_TABLES["services"]).to_frame)
    claims: pl.DataFrame = field(default_factory=schema(BOOK_TABLES["claims"]).to_frame)
    rate_cards: pl.DataFrame = field(default_factory=schema(BOOK_TABLES["rate_cards"]).to_frame)
    case_messages: pl.DataFrame = field(default_factory=schema(BOOK_TABLES["case_messages"]).to_frame)
    linked_details: pl.DataFrame = field(default_factory=schema(BOOK_TABLES["linked_details"]).to_frame)
