"""An operator's exports, laid over one another to give one set of books."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import polars as pl

from books.export import OPENING_ACCOUNT, OPENING_TEXT, Export
from books.intake.banking import banking
from books.intake.layers import Layer, replaced_by, replacing, within
from books.intake.links import Orphans, linked_tables
from books.intake.openings import OPENING_DIFFERENCE, Openings, stated_balances
from books.intake.stated import stated_figures
from books.tables import ACCOUNTS, INVOICES, MONTH, POSTINGS, STATED, Books, conform, schema

__all__ = ["Changes", "Intake", "Layer", "changes", "combine"]

SUSPENSE = "Suspense (unbalanced vouchers)"

_SINGLE = ("ubl", "cii")  # A file in these formats replaces only the invoice that it holds.
_ADDED_TYPES = {SUSPENSE: "asset", OPENING_DIFFERENCE: "equity"}
_CLOSING_TEXT = (
    r"(?i)^(closing (balances?|entr)|retain earnings|schlussbilanz|årets resultat|[ée]criture de cl[ôo]ture)"
)
_RETAINED = (
    r"(?i)retained|(årets|redovisat) resultat|årsresultat|résultat de l|gewinnvortrag|onverdeeld|resultaat boekjaar"
)


@dataclass(frozen=True)
class Intake:
    books: Books  # Lines that tieout added, such as opening balances, have no `export`.
    set_aside: pl.DataFrame  # Postings that a later export replaced, or that restate an opening balance.
    unusable: dict[str, str]  # Months, each with its cause.
    notes: list[str]
    orphans: list[Orphans]
    stated: pl.DataFrame = field(default_factory=STATED.to_frame)


@dataclass(frozen=True)
class Changes:
    added: int
    changed: int
    removed: int


def combine(layers: Sequence[Layer], accounts: pl.DataFrame, currency: str) -> Intake:
    """A later batch replaces the range of dates that each of its exports covers. Nothing is merged by content."""
    exports = [layer.export for layer in layers]
    postings, replaced = _standing(layers)
    openings = Openings(_with_kinds(postings, accounts), dict(accounts.select("account", "type").iter_rows()))
    del postings
    added: list[pl.DataFrame] = []
    if openings.postings.height:
        openings.without_restated()
        if (voucher := openings.voucher_from(stated_balances(exports))) is not None:
            added.append(voucher)
    added.append(suspense := _to_suspense(openings.postings))
    postings = _numbered(openings.postings, added).with_columns(currency=pl.lit(currency))

    names = dict(pl.concat(export.parties for export in exports).select("number", "name").drop_nulls().iter_rows())
    named = pl.col("party").replace(names) if names else pl.col("party")
    extra = sorted(
        {name for frame in added for name in frame["account"]} & _ADDED_TYPES.keys() - set(accounts["account"])
    )
    rows = pl.DataFrame([(name, name, _ADDED_TYPES[name], None) for name in extra], schema(ACCOUNTS), orient="row")
    bank = banking(layers, currency)
    linked, orphans = linked_tables(layers, postings)
    books = Books(
        conform(postings.with_columns(named), schema(POSTINGS)),
        pl.concat([accounts, rows]),
        bank.lines,
        bank.statements,
        _invoices(layers).with_columns(named),
        _identities(exports, replaced),
        **linked,
    )
    unusable = bank.unusable | openings.unusable | _doubted(layers)
    for month, count in suspense.group_by(MONTH).len().iter_rows():
        unusable[month] = f"{count:,} of its vouchers do not balance" if count > 1 else "a voucher does not balance"
    set_aside = pl.concat(frame.select(replaced.columns) for frame in (replaced, *openings.restated))
    stated = stated_figures(layers, openings, bank.standing)
    return Intake(books, set_aside, dict(sorted(unusable.items())), openings.notes, orphans, stated)


def _doubted(layers: Sequence[Layer]) -> dict[str, str]:
    doubts = pl.concat(layer.export.doubts.filter(~within(replacing(layer, layers))) for layer in layers)
    return dict(doubts.select(MONTH, "cause").iter_rows())


def _standing(layers: Sequence[Layer]) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The postings that stand, with a `number` for each voucher that sorts as the sources do, and those replaced."""
    standing, replaced = [], []
    for position, layer in enumerate(layers):
        later = [other.export for other in layers if other.batch > layer.batch]
        number = pl.col("voucher").rank("dense").cast(pl.Int64) + position * 2**32
        postings = layer.export.postings.with_columns(export=pl.lit(layer.export_id), position=position, number=number)
        gone = replaced_by(layer.export, later) if later else None
        standing.append(postings if gone is None else postings.filter(~gone))
        replaced.append(postings.clear() if gone is None else postings.filter(gone))
    return pl.concat(standing), pl.concat(replaced)


def _with_kinds(postings: pl.DataFrame, accounts: pl.DataFrame) -> pl.DataFrame:
    def on(test: pl.Expr) -> pl.Expr:
        return pl.col("account").is_in(accounts.filter(test)["account"].to_list())

    def says(pattern: str) -> pl.Expr:
        return pl.any_horizontal(pl.col("party", "memo").str.contains(pattern)).fill_null(False)

    kind = pl.col("type")
    tests = {
        **{name: on(kind == name) for name in ("income", "expense", "equity")},
        "other": on(~kind.is_in(["income", "expense", "equity"])),
        "retained": on(pl.col("name").str.contains(_RETAINED)),
        "opens": says(OPENING_TEXT) | on(pl.col("name").str.contains(OPENING_ACCOUNT)),
        "closes": says(_CLOSING_TEXT),
    }
    vouchers = postings.select("number", **tests).group_by("number").agg(pl.col(*tests).any())
    income, expense = pl.col("income"), pl.col("expense")
    into_equity = (income | expense) & pl.col("equity") & ~pl.col("other")
    closing = vouchers.filter(pl.col("closes") | (into_equity & (pl.col("retained") | (income & expense))))["number"]
    opening = vouchers.filter("opens")["number"]
    inferred = pl.when(pl.col("number").is_in(closing.implode())).then(pl.lit("closing"))
    inferred_kind = inferred.when(pl.col("number").is_in(opening.implode())).then(pl.lit("opening"))
    stated = pl.col("voucher_kind")
    return postings.with_columns(
        declared=stated.is_not_null(), voucher_kind=pl.coalesce(stated, inferred_kind, pl.lit("ordinary"))
    )


def _to_suspense(postings: pl.DataFrame) -> pl.DataFrame:
    """A line for each unbalanced voucher. Its month is not used, and later months still carry all that it booked."""
    differences = postings.group_by("number").agg(-pl.sum("amount_cents")).filter(pl.col("amount_cents") != 0)
    vouchers = postings.join(differences, on="number", how="semi").unique("number").sort("number")
    lines = vouchers.select("number", "date", "voucher_kind", "source_id").join(differences, on="number")
    return lines.with_columns(account=pl.lit(SUSPENSE))


def _numbered(postings: pl.DataFrame, added: list[pl.DataFrame]) -> pl.DataFrame:
    postings = postings.drop("voucher", "position", "declared")
    postings = pl.concat([postings, *(conform(frame, postings.schema) for frame in added)])
    order = postings.select(pl.arg_sort_by("date", "number", maintain_order=True)).to_series()
    if not order.is_sorted():
        postings = postings[order]
    index, date, number = pl.int_range(pl.len()), pl.col("date"), pl.col("number")

    def since(start: pl.Expr, count: pl.Expr) -> pl.Expr:
        return count - pl.when(start.ne_missing(start.shift(1))).then(count).forward_fill()

    # Counting within the day keeps a month's vouchers the same when other months change.
    within_day = since(date, number.rle_id()).cast(pl.String).str.zfill(7)
    return postings.with_columns(voucher=pl.format("{}.{}", date, within_day), line_no=since(number, index) + 1)


def _identities(exports: Sequence[Export], replaced: pl.DataFrame) -> pl.DataFrame:
    """With the parties of rows that may not be in the books, since text that is may still name them."""
    rows = [replaced, *(frame for export in exports for frame in (export.statement_lines, export.invoices))]
    parties = [frame.select(value=pl.col("party").unique(maintain_order=True), kind=pl.lit("party")) for frame in rows]
    return pl.concat([*(export.identities for export in exports), *parties]).drop_nulls().unique(maintain_order=True)


def _invoices(layers: Sequence[Layer]) -> pl.DataFrame:
    """Payables and receivables are replaced apart, since they come as separate lists. An e-invoice is no list."""
    frames, layers = [schema(INVOICES).to_frame()], [layer for layer in layers if layer.export.invoices.height]
    singles = [each.export.invoices.with_columns(batch=each.batch) for each in layers if each.export.format in _SINGLE]
    latest = pl.concat(singles) if singles else None
    lists = [layer for layer in layers if layer.export.format not in _SINGLE]
    for layer in layers:
        invoices = layer.export.invoices
        if latest is not None:
            same = ["side", "date", "reference", "party" if layer.export.format in _SINGLE else "amount_cents"]
            invoices = invoices.join(latest.filter(pl.col("batch") > layer.batch), same, "anti", maintain_order="left")
        for later in (other.export.invoices for other in lists if other.batch > layer.batch):
            for side, first, last in later.group_by("side").agg(first=pl.min("date"), last=pl.max("date")).iter_rows():
                invoices = invoices.filter(~((pl.col("side") == side) & within([(first, last)])))
        frames.append(conform(invoices, schema(INVOICES)))
    return pl.concat(frames).sort("date", maintain_order=True)


def changes(before: pl.DataFrame, after: pl.DataFrame) -> Changes:
    """Counts vouchers. One is changed when its date and its number, or else its party, stay and the rest does not."""
    if before.is_empty():
        return Changes(after["voucher"].n_unique(), 0, 0)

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
