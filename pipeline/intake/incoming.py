"""Reads the files of one `add`, and refuses those that cannot stand together."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from pathlib import Path

import polars as pl

from books.export import Export, ReadOptions
from books.intake.layers import export_id
from books.money import DECIMALS, DEFAULT_CURRENCY
from books.problems import BadInput, Problem
from books.readers import read_export
from pipeline.registers.operators import StoredExport
from pipeline.workspace.home import progress

_UNCHANGED = "Nothing was added. `tieout inspect FILE` shows the values."


@dataclass(frozen=True)
class Incoming:
    export_id: str
    export: Export
    options: ReadOptions  # Those that it was read with.


def read_incoming(files: Sequence[Path], options: ReadOptions, earlier: Sequence[StoredExport]) -> list[Incoming]:
    """A file that is named twice, or that another of the files includes, is read once."""
    read = []
    for number, path in enumerate(files, 1):
        progress.info("Reading file %d of %d", number, len(files))
        read.append(_read(path, options, earlier))
    if currency := options.currency or currency_of(read):
        read = [_in_currency(each, currency, earlier) for each in read]
    included = {path.resolve() for each in read for path in each.export.files[1:]}
    read = list({e.export_id: e for e in read if e.export.files[0].resolve() not in included}.values()) or read
    if problems := [problem for each in read if each.export.refusals for problem in each.export.problems]:
        raise BadInput(sorted(problems, key=lambda problem: problem.tolerable), _UNCHANGED)
    if len(read) > 1:
        _refuse_shared_vouchers([each.export for each in read])
    return read


def currency_of(incoming: Sequence[Incoming]) -> str | None:
    """The first that a ledger names, or else any other file."""
    exports = sorted((each.export for each in incoming), key=lambda export: export.postings.is_empty())
    return next(filter(None, (export.currency for export in exports)), None)


def _read(path: Path, options: ReadOptions, earlier: Sequence[StoredExport]) -> Incoming:
    """What a file leaves open is answered as it was for the operator's last export in that format."""
    export = read_export(path, options)
    for stored in (stored for stored in reversed(earlier) if export.refusals and stored.format == export.format):
        mark, order = options.decimal_mark or stored.decimal_mark, options.date_order or stored.date_order
        if (answered := replace(options, decimal_mark=mark, date_order=order)) != options:
            if not (again := read_export(path, answered)).refusals:
                export, options = again, answered
            break
    return Incoming(export_id(export), export, options)


def _in_currency(incoming: Incoming, currency: str, earlier: Sequence[StoredExport]) -> Incoming:
    """A statement may be in any currency. Everything else must be in that of the books."""
    export, path = incoming.export, incoming.export.files[0]
    if export.currency is None and DECIMALS[currency] == DECIMALS[DEFAULT_CURRENCY] and export.format != "journal":
        return incoming
    if export.currency != currency and incoming.options.currency is None:
        incoming = _read(path, replace(incoming.options, currency=currency), earlier)
    if incoming.export.currency != currency and any(map(len, (export.postings, export.balances, export.invoices))):
        cause = f"this file is in {incoming.export.currency}, and the operator's books are in {currency}"
        raise BadInput([Problem(str(path), None, None, cause)], "Nothing was added.")
    return incoming


def _refuse_shared_vouchers(exports: Sequence[Export]) -> None:
    # A few identical vouchers under different numbers can be chance. Many are the same books, numbered again.
    same_books = pl.col("source_id").eq_missing(pl.col("source_id_right")) | (pl.len() >= 3)
    for what, rows in (("voucher", _vouchers), ("invoice", _invoices)):
        holding = [(export.files[0], frame) for export in exports if (frame := rows(export)).height]
        for (path, first), (_, second) in combinations(holding, 2):
            if shared := second.join(first.unique("content"), on="content").filter(same_books).head(1).to_dicts():
                cause = f"this {what} is also in {path}. If one file replaces the other, add them one at a time"
                raise BadInput([Problem(shared[0]["file"], shared[0]["line"], None, cause)], "Nothing was added.")


def _vouchers(export: Export) -> pl.DataFrame:
    content = pl.struct("date", "account", "party", "amount_cents").hash().alias("content")
    lines = export.postings.with_columns(content).group_by("voucher", maintain_order=True)
    return lines.agg(pl.sum("content"), pl.first("source_id", "file", "line"))


def _invoices(export: Export) -> pl.DataFrame:
    content = pl.struct("side", "date", "party", "amount_cents", "reference").hash()
    return export.invoices.select("file", "line", content=content, source_id="reference")
