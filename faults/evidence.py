"""Level 1 evidence, derived from the clean books: it matches the vouchers one to one.

No source holds a whole voucher. A bank line knows the bank's side, a document the amount and how it was settled, and
the coding rules know the other account. The `voucher` column is private, and is never delivered.
"""

from random import Random

import polars as pl

from harness.tables import RESULT_TYPES

# These stand in delivered text, so the leak scan is told of them.
PAYMENT, DEPOSIT = "Payment", "Deposit"

_cents = pl.col("amount_cents")
_on_result = pl.col("type").is_in(RESULT_TYPES)
_on_cash = pl.col("role").eq_missing("cash")


def movements(postings: pl.DataFrame, accounts: pl.DataFrame) -> pl.DataFrame:
    """Each ordinary voucher's net amount on each account, with the one party and reference that the voucher names."""

    def sole(name: str) -> pl.Expr:
        values = pl.col(name).drop_nulls()
        return pl.when(values.n_unique() == 1).then(values.first()).alias(name)

    ordinary = postings.filter(voucher_kind="ordinary")
    heads = ordinary.group_by("voucher").agg(pl.first("date"), sole("party"), sole("reference"))
    return (
        ordinary.group_by("voucher", "account")
        .agg(_cents.sum())
        .filter(_cents != 0)
        .join(heads, on="voucher")
        .join(accounts.select("account", "type", "role"), on="account")
        .with_columns(documented=_cents.filter(_on_result).sum().over("voucher") != 0)
        .sort("voucher", "account")
    )


def bank_lines(month: pl.DataFrame, random: Random) -> pl.DataFrame:
    way = pl.when(_cents < 0).then(pl.lit(PAYMENT)).otherwise(pl.lit(DEPOSIT))
    description = pl.concat_str(way, "party", "reference", separator=" ", ignore_nulls=True)
    lines = month.filter(_on_cash).with_columns(description=description)
    return _numbered(lines, "line_id", "B", random).select(
        "line_id", "account", "date", "amount_cents", "description", "party", "reference", "voucher"
    )


def documents(month: pl.DataFrame, random: Random) -> pl.DataFrame:
    others = pl.col("account").filter(~_on_result)
    rows = (
        month.filter("documented")
        .group_by("voucher", maintain_order=True)
        .agg(
            pl.first("date", "party", "reference"),
            net=_cents.filter(_on_result).sum(),
            expense=_cents.filter(pl.col("type") == "expense").sum(),
            income=_cents.filter(pl.col("type") == "income").sum(),
            settled_through=pl.when(others.len() == 1).then(others.first()),
        )
    )
    is_expense, debit = pl.col("expense").abs() >= pl.col("income").abs(), pl.col("net") > 0
    side = pl.when(is_expense).then(pl.lit("expense")).otherwise(pl.lit("income"))
    kind = pl.when(is_expense == debit).then(side).otherwise(side + "_refund")
    rows = rows.with_columns(kind=kind, amount_cents=pl.col("net").abs())
    return _numbered(rows, "document_id", "D", random).select(
        "document_id", "kind", "date", "party", "amount_cents", "reference", "settled_through", "voucher"
    )


def coding_rules(year: pl.DataFrame) -> pl.DataFrame:
    """Standing rules from a whole year's vouchers. One rule for each of the month's would give a fault away."""
    banked = _on_cash.any().over("voucher")
    scope = (
        pl.when(pl.col("documented") & _on_result)
        .then(pl.lit("document"))
        .when(~pl.col("documented") & banked & ~_on_cash)
        .then(pl.lit("bank_line"))
    )
    rules = year.select("party", applies_to=scope, account="account").drop_nulls().unique().sort(pl.all())
    return rules.select(serial("R").alias("rule_id"), pl.all())


def serial(prefix: str, number: pl.Expr | None = None) -> pl.Expr:
    """Ids such as B00001, counting rows unless `number` counts something else from 0."""
    return prefix + ((pl.int_range(pl.len()) if number is None else number) + 1).cast(pl.String).str.zfill(5)


def _numbered(rows: pl.DataFrame, name: str, prefix: str, random: Random) -> pl.DataFrame:
    """In date order, and shuffled within a day, so that the order does not mirror the journal's."""
    order = pl.Series(random.sample(range(rows.height), rows.height), dtype=pl.Int64)
    return rows.with_columns(order=order).sort("date", "order").with_columns(serial(prefix).alias(name))
