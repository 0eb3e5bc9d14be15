"""An operator's exports, laid over one another to give one set of books."""

from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from books.export import Export
from books.tables import MONTH, POSTINGS, Books, conform, schema

_OPENING_TEXT = r"(?i)^(opening|beginning|starting|initial) (balances?|entry)|^balances? (brought|carried) forward"
_OPENING_ACCOUNT = r"(?i)opening[ _/-]?(closing[ _-]?)?bal|^equity:(opening|start)"
_CLOSING_TEXT = r"(?i)^closing (balances?|entr)|^retain earnings"


@dataclass(frozen=True)
class Layer:
    export_id: str
    batch: int  # Exports that were added together share a batch, and do not replace one another.
    export: Export


@dataclass(frozen=True)
class Intake:
    books: Books
    set_aside: pl.DataFrame  # Postings that a later export replaced, or that restate an opening balance.
    unusable: dict[str, str]  # Months, each with its cause.


@dataclass(frozen=True)
class Changes:
    added: int
    changed: int
    removed: int


def combine(layers: Sequence[Layer], accounts: pl.DataFrame, currency: str) -> Intake:
    """A later batch replaces the range of dates that each of its exports covers. Nothing is merged by content."""
    frames = []
    for position, layer in enumerate(layers):
        later = [other.export.postings["date"] for other in layers if other.batch > layer.batch]
        covered = pl.any_horizontal(False, *(pl.col("date").is_between(days.min(), days.max()) for days in later))
        frames.append(
            layer.export.postings.with_columns(export=pl.lit(layer.export_id), position=position, replaced=covered)
        )
    postings = _with_kinds(pl.concat(frames).sort("date", "position", "voucher", maintain_order=True), accounts)
    kept, restated, unusable = _without_restated_openings(postings.filter(~pl.col("replaced")), accounts)

    # Counting within the day keeps a month's vouchers the same when other months change.
    kept = kept.with_columns(count=pl.struct("position", "voucher").rle_id())
    number = (pl.col("count") - pl.first("count").over("date")).cast(pl.String).str.zfill(7)
    numbered = kept.with_columns(voucher=pl.format("{}.{}", "date", number), currency=pl.lit(currency))
    numbered = numbered.with_columns(line_no=pl.int_range(1, pl.len() + 1).over("voucher"))
    books = Books(conform(numbered, schema(POSTINGS)), accounts)
    return Intake(books, pl.concat([postings.filter("replaced"), restated]), unusable)


def _with_kinds(postings: pl.DataFrame, accounts: pl.DataFrame) -> pl.DataFrame:
    def anywhere(test: pl.Expr) -> pl.Expr:
        return test.any().over("position", "voucher")

    def says(pattern: str) -> pl.Expr:
        return anywhere(pl.any_horizontal(pl.col("party", "memo").str.contains(pattern)))

    result, retained = _of_types(accounts, "income", "expense"), pl.col("account").str.contains("(?i)retained")
    equity, both_sides = (
        _of_types(accounts, "equity"),
        [anywhere(_of_types(accounts, t)) for t in ("income", "expense")],
    )
    into_equity = anywhere(result) & anywhere(equity) & ~anywhere(~(result | equity))
    clears_the_result = into_equity & (anywhere(retained) | pl.all_horizontal(both_sides))
    return postings.with_columns(
        voucher_kind=pl.when(says(_CLOSING_TEXT) | clears_the_result)
        .then(pl.lit("closing"))
        .when(says(_OPENING_TEXT) | anywhere(pl.col("account").str.contains(_OPENING_ACCOUNT)))
        .then(pl.lit("opening"))
        .otherwise(pl.lit("ordinary"))
    )


def _without_restated_openings(
    postings: pl.DataFrame, accounts: pl.DataFrame
) -> tuple[pl.DataFrame, pl.DataFrame, dict[str, str]]:
    """A yearly file may open with balances that the books already carry. Those are checked, and not booked again."""
    on_balance_sheet = _of_types(accounts, "asset", "liability")
    is_opening = pl.col("voucher_kind") == "opening"
    restated, unusable = [postings.clear()], {}
    for position, first_day in postings.group_by("position", maintain_order=True).agg(pl.min("date")).iter_rows():
        today = pl.col("date") == first_day
        opens = (pl.col("position") == position) & today & is_opening
        earlier = (pl.col("date") < first_day) | (today & (pl.col("voucher_kind") == "closing"))
        carried, stated = (_balances(postings.filter(part, on_balance_sheet)) for part in (earlier, opens))
        if carried.keys() & stated.keys():
            if carried != stated:
                month = postings.filter(opens).select(MONTH).item(0, 0)
                unusable[month] = "its opening balances differ from the balances that the earlier exports carry forward"
            restated.append(postings.filter(opens))
            postings = postings.filter(~opens)
    return postings, pl.concat(restated), unusable


def _of_types(accounts: pl.DataFrame, *types: str) -> pl.Expr:
    return pl.col("account").is_in(accounts.filter(pl.col("type").is_in(types))["account"].to_list())


def _balances(postings: pl.DataFrame) -> dict[str, int]:
    totals = postings.group_by("account").agg(pl.sum("amount_cents"))
    return dict(totals.filter(pl.col("amount_cents") != 0).iter_rows())


def changes(before: pl.DataFrame, after: pl.DataFrame) -> Changes:
    """Counts vouchers. One is changed when its date and its number, or else its party, stay and the rest does not."""

    def vouchers(postings: pl.DataFrame, sign: int) -> pl.DataFrame:
        content = pl.struct("account", "party", "amount_cents", "reference", "memo").hash().alias("content")
        return (
            postings.with_columns(content)
            .group_by("voucher")
            .agg(pl.first("date"), pl.coalesce("source_id", "party").first(), pl.sum("content"), count=pl.lit(sign))
        )

    net = pl.concat([vouchers(before, -1), vouchers(after, 1)]).group_by("date", "source_id", "content")
    count = pl.col("count")
    moves = (
        net.agg(count.sum())
        .group_by("date", "source_id")
        .agg(new=count.clip(lower_bound=0).sum(), gone=(-count).clip(lower_bound=0).sum())
    )
    new, gone, changed = moves.select("new", "gone", changed=pl.min_horizontal("new", "gone")).sum().row(0)
    return Changes(new - changed, changed, gone - changed)
