"""A leak that the rewriting lets through costs its own month."""

from dataclasses import replace

import polars as pl
import pytest

from pipeline.intake import stages
from tests.ledgers import SHOP
from tests.pipeline.operating import books, sources

LEAK = "Rent to Zorblax for 3 months"


def leaking(monkeypatch, table, column, where):
    real = stages.rewritten

    def rewritten(*args):
        done = real(*args)
        leaked = pl.when(where).then(pl.lit(LEAK)).otherwise(column).alias(column)
        return replace(done, **{table: getattr(done, table).with_columns(leaked)})

    monkeypatch.setattr(stages, "rewritten", rewritten)


@pytest.mark.slow
def test_the_months_that_hold_a_leak_are_passed_over_and_no_other_shows_it(tieout, monkeypatch):
    tieout("add", "Zephrine Works", tieout.file(books(1, 2, 3, 4, 5), "books.csv"), "--consent", "test data")
    leaking(monkeypatch, "postings", "memo", pl.col("date").dt.month().is_in([1, 3]))
    run = tieout.build(8)
    assert {period for _, period in sources(tieout.candidate)} == {"2024-02", "2024-04"}
    assert "2024-01, 2024-03: not used" in run.err and "Zorblax" not in run.err + run.out
    assert LEAK not in pl.read_parquet(tieout.candidate / "tasks/*/ledger/journal.parquet")["memo"]
    report = tieout("inspect").out
    assert f"    Zorblax\n    in: {LEAK}" in report and "under `identities`" in report


@pytest.mark.slow
def test_a_leak_in_the_chart_is_in_every_month_and_is_named_too(tieout, monkeypatch):
    tieout.add(SHOP)
    leaking(monkeypatch, "accounts", "name", pl.col("type") == "equity")
    assert tieout.build(2, expect=1).json["left_out"]
    assert "    Zorblax\n" in tieout("inspect").out
