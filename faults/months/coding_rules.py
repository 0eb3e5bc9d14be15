"""Standing coding rules, from a whole year's vouchers. One rule for each of the month's would give a fault away."""

import polars as pl

from faults.rows import record_ids
from harness.schema.tables import RESULT_TYPES


def coding_rules(year: pl.DataFrame, accounts: pl.DataFrame, capital: list[str]) -> pl.DataFrame:
    cents, party = pl.col("amount_cents"), pl.col("party")
    on_result, on_cash = pl.col("type").is_in(RESULT_TYPES), pl.col("role").eq_missing("cash")
    on_cost = on_result | pl.col("account").is_in(capital)
    cost, tax = (
        (cents * on).sum().over("voucher").sign() for on in (on_cost, pl.col("role").eq_missing("tax") & ~on_cost)
    )
    documented = (cost != 0) & (cost * tax >= 0)
    scope = (
        pl.when(documented & on_result)
        .then(pl.lit("document"))
        .when(~documented & on_cash.any().over("voucher") & ~on_cash)
        .then(pl.lit("bank_line"))
    )
    parties = year.lazy().select("voucher", "party").drop_nulls().unique().filter(pl.len().over("voucher") == 1)
    rules = (
        year.lazy()
        .group_by("voucher", "account")
        .agg(cents.sum())
        .filter(cents != 0)
        .join(parties, on="voucher")
        .join(accounts.lazy(), on="account")
        .select(party, applies_to=scope, account="account")
        .drop_nulls()
        .unique()
        .sort(pl.all())
    )
    return rules.select(record_ids("coding_rules", pl.int_range(pl.len()) + 1), pl.all()).collect()
