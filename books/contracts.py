"""The contracts that an operator's books keep, held by Great Expectations."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import polars as pl

from books.tables import CREDITS, DEBITS, Books

CONTRACTS = ("vouchers_balance", "accounts_exist", "totals_equal_source")


@dataclass(frozen=True)
class Breach:
    contract: str
    cause: str  # Counts only: a failing result quotes cells, and those are kept apart in `values`.
    values: list[str]


def breaches(books: Books, set_aside: pl.DataFrame, source_totals: Mapping[str, Mapping[str, int]]) -> list[Breach]:
    """`source_totals` gives each export's lines, debits and credits, as they were counted when it was added."""
    import great_expectations.expectations as gxe  # Takes seconds, so only a run that validates pays for it.

    postings = books.postings
    differences = postings.group_by("voucher").agg(difference=pl.sum("amount_cents")).select("difference")
    # One balanced voucher stands for all of them, since the framework takes seconds for each million rows.
    vouchers = pl.concat([differences.filter(difference=0).head(1), differences.filter(pl.col("difference") != 0)])
    ingested = (
        pl.concat([frame.select("export", "amount_cents") for frame in (postings, set_aside)])
        .drop_nulls("export")
        .group_by("export")
        .agg(DEBITS, CREDITS, lines=pl.len().cast(pl.Int64))
        .unpivot(index="export", value_name="ingested")
    )
    stated = pl.DataFrame([{"export": export, **totals} for export, totals in source_totals.items()])
    totals = stated.unpivot(["lines", "debit_cents", "credit_cents"], index="export", value_name="source").join(
        ingested, on=["export", "variable"], how="full", coalesce=True
    )
    contracts = [
        (vouchers, gxe.ExpectColumnValuesToBeInSet(column="difference", value_set=[0]), "vouchers do not balance"),
        (
            postings.select(pl.col("account").unique()),
            gxe.ExpectColumnValuesToBeInSet(column="account", value_set=books.accounts["account"].to_list()),
            "accounts are missing from [accounts] in operator.toml",
        ),
        (
            totals.fill_null(0),
            gxe.ExpectColumnPairValuesToBeEqual(column_A="source", column_B="ingested"),
            "totals differ from those counted when the exports were added; add them again if the currency changed",
        ),
    ]

    source = _context().data_sources.add_pandas("books")
    found = []
    for name, (frame, expectation, cause) in zip(CONTRACTS, contracts, strict=True):
        definition = source.add_dataframe_asset(name).add_batch_definition_whole_dataframe(name)
        outcome = definition.get_batch({"dataframe": frame.to_pandas()}).validate(expectation)
        if not outcome.success:
            values = [str(value) for value in outcome.result.get("partial_unexpected_list", [])]
            found.append(Breach(name, f"{outcome.result.get('unexpected_count', 'some')} {cause}", values))
    return found


def _context() -> Any:
    import great_expectations as gx
    from great_expectations.data_context.types import base

    config = base.DataContextConfig(
        store_backend_defaults=base.InMemoryStoreBackendDefaults(init_temp_docs_sites=False),
        progress_bars=base.ProgressBarsConfig(globally=False),
        analytics_enabled=False,
    )
    return gx.get_context(project_config=config, mode="ephemeral")
