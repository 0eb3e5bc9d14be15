"""Gathers what the standing exports state about the books: their totals, balances and results. See STATED."""

import datetime
from collections.abc import Iterator, Sequence
from itertools import pairwise

import polars as pl

from books.dates import month_bounds
from books.intake.banking import Statement
from books.intake.layers import Layer, months_of, replacing
from books.intake.openings import Openings, account_keys
from books.tables import MONTH, STATED, conform

_KIND, _LAST_DAY = pl.col("kind"), pl.col("last_day")
_SECTIONS = {"income": 1, "expense": 1, "result": 1, "asset": 0, "liability": 0, "equity": 0, "balance": 0}


def stated_figures(layers: Sequence[Layer], openings: Openings, statements: Sequence[Statement]) -> pl.DataFrame:
    rows: list[dict[str, object]] = [
        {"kind": "carried", "label": "opening balance", "month": month, "account": key, "stated": one, "counted": other}
        for month, key, one, other in openings.compared
    ]
    rows += [*_carried_by_statements(statements), *_bank_balances(statements), *_sections(layers)]
    frames = [pl.from_dicts(rows, STATED), *_totals(layers, openings.postings, statements)]
    return pl.concat([*frames, *_by_account(layers, openings.types)])


def _carried_by_statements(statements: Sequence[Statement]) -> Iterator[dict[str, object]]:
    for earlier, later in pairwise(statements):
        if later.follows(earlier):
            place = {"kind": "carried", "account": later.account, "month": f"{later.first_day:%Y-%m}"}
            yield {
                **place,
                "label": "statement's opening",
                "stated": later.opening_cents,
                "counted": earlier.closing_cents,
            }
    for each in statements:
        if each.opening_cents is not None and each.closing_cents is not None:
            place = {"kind": "carried", "account": each.account, "month": f"{each.last_day:%Y-%m}"}
            carried = each.opening_cents + int(each.lines["amount_cents"].sum())
            yield {**place, "label": "statement's closing", "stated": each.closing_cents, "counted": carried}


def _bank_balances(statements: Sequence[Statement]) -> Iterator[dict[str, object]]:
    """Each account's last balance in each month. One inside a statement is worked back from its closing balance."""
    latest = {
        (each.account, month): (each, each.closing_cents)
        for each in statements
        if each.closing_cents is not None
        for month in _months(each)
    }
    for (account, month), (statement, closing) in latest.items():
        day, lines = min(statement.last_day, month_bounds(month)[1]), statement.lines
        cents = closing - int(lines["amount_cents"].filter(lines["date"] > day).sum())
        yield {"kind": "bank", "account": account, "month": month, "last_day": day, "stated": cents}


def _months(statement: Statement) -> list[str]:
    first, last = statement.first_day, statement.last_day
    return [f"{last:%Y-%m}"] if first == last else months_of(first, last)


def _sections(layers: Sequence[Layer]) -> Iterator[dict[str, object]]:
    declared = {key: kind for layer in layers for key, kind in layer.export.accounts["account", "type"].rows() if kind}
    for account, kind in declared.items():
        if kind in _SECTIONS:
            yield {"kind": "section", "account": account, "stated": _SECTIONS[kind]}


def _totals(layers: Sequence[Layer], postings: pl.DataFrame, statements: Sequence[Statement]) -> Iterator[pl.DataFrame]:
    """A file's total bears on each month in which its lines still stand."""
    for layer in layers:
        if "total" in layer.export.stated["kind"]:
            days = postings.lazy().filter(export=layer.export_id).select(pl.col("date").unique())
            months = {*days.select(MONTH).collect()["month"]}
            months |= {month for each in statements if each.export_id == layer.export_id for month in _months(each)}
            standing = pl.DataFrame({"month": sorted(months)}, {"month": pl.String})
            totals = layer.export.stated.filter(kind="total").join(standing, how="cross", maintain_order="left_right")
            totals = totals.filter(_LAST_DAY.is_null() | (_LAST_DAY.dt.strftime("%Y-%m") == pl.col("month")))
            yield conform(totals.with_columns(export=pl.lit(layer.export_id)), STATED)


def _by_account(layers: Sequence[Layer], types: dict[str, str]) -> Iterator[pl.DataFrame]:
    """Balances and results, debit positive and under the keys that the postings use."""
    frames = [frame for layer in layers for frame in _standing(layer, layers) if frame.height]
    if frames:
        figures = pl.concat(frames, how="diagonal").drop_nulls(["account", "stated", "last_day"])
        keys = account_keys([layer.export for layer in layers], set(figures["account"]))
        credited = [account for account, kind in types.items() if kind in ("liability", "equity", "income")]
        account, cents = pl.col("account").replace(keys), pl.col("stated")
        signed = pl.when(pl.col("natural") & account.is_in(credited)).then(-cents).otherwise(cents)
        yield conform(figures.with_columns(account, stated=signed, month=_LAST_DAY.dt.strftime("%Y-%m")), STATED)


def _standing(layer: Layer, layers: Sequence[Layer]) -> Iterator[pl.DataFrame]:
    export, source = layer.export, pl.lit(layer.export_id).alias("export")
    if export.balances.height and not export.covers:
        # `Openings` compares a report's balances one by one. Together, they also give the result up to their day.
        day_before = pl.col("date") - datetime.timedelta(days=1)
        yield export.balances.select(
            "account", "natural", source, kind=pl.lit("report"), stated="amount_cents", last_day=day_before
        )
    if export.stated.is_empty():
        return
    figures = export.stated.filter(_KIND != "total").with_columns(source)
    if export.covers:
        first, last = export.covers
        # A file that is made during its year states the balances so far.
        figures = figures.with_columns(last_day=pl.min_horizontal(_LAST_DAY, last))
        figures = figures.filter(pl.col("first_day").fill_null(last) <= last)
        for start, end in replacing(layer, layers):
            if start <= last:  # Its figures rest on the vouchers that were replaced.
                figures = figures.filter((start > _LAST_DAY) | (pl.col("first_day").fill_null(first) > end))
    yield figures
