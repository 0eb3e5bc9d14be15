"""The tables under a task's `ledger/` folder, each declared once."""

from collections.abc import Mapping
from typing import Literal

import polars as pl

Measure = Literal["net_result", "cash", "receivables", "payables"]
RESULT_TYPES = ("income", "expense")
CONTROL_ROLES = ("receivables", "payables")

# Each kind of document, with the sign of its amount on income and expense accounts (debit positive).
DOCUMENT_SIGNS = {"expense": 1, "expense_refund": -1, "income": -1, "income_refund": 1}
RULE_SCOPES = ("document", "bank_line")

TABLES: Mapping[str, pl.Schema] = {
    "close": pl.Schema(
        {
            "instance_id": pl.String,
            "period_start": pl.Date,
            "period_end": pl.Date,
            "measure": pl.String,
            "materiality_cents": pl.Int64,
        }
    ),
    "accounts": pl.Schema({"account": pl.String, "name": pl.String, "type": pl.String, "role": pl.String}),
    "opening_balances": pl.Schema({"account": pl.String, "party": pl.String, "amount_cents": pl.Int64}),
    "journal": pl.Schema(
        {
            "voucher_id": pl.String,
            "line_no": pl.Int64,
            "date": pl.Date,
            "account": pl.String,
            "party": pl.String,
            "amount_cents": pl.Int64,
            "currency": pl.String,
            "reference": pl.String,
            "memo": pl.String,
            "voucher_kind": pl.String,
        }
    ),
    "bank_lines": pl.Schema(
        {
            "line_id": pl.String,
            "account": pl.String,
            "date": pl.Date,
            "amount_cents": pl.Int64,
            "description": pl.String,
            "party": pl.String,
            "reference": pl.String,
        }
    ),
    "documents": pl.Schema(
        {
            "document_id": pl.String,
            "kind": pl.String,
            "date": pl.Date,
            "party": pl.String,
            "amount_cents": pl.Int64,
            "reference": pl.String,
            "settled_through": pl.String,
        }
    ),
    "coding_rules": pl.Schema(
        {"rule_id": pl.String, "party": pl.String, "applies_to": pl.String, "account": pl.String}
    ),
}

TASK_FILES = frozenset({"task.md", "ledger/policy.md", *(f"ledger/{name}.parquet" for name in TABLES)})
