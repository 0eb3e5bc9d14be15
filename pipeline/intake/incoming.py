"""Reads the files of one `add`, and refuses those that cannot stand together."""

from collections.abc import Mapping, Sequence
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
_AS_BEFORE = "A file is read with the answers that were given for the last one like it."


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
    """What a file leaves open is answered as it was for the operator's last export with that format and header."""
    first = _attempt(path, options)
    encodings = (
        stored.encoding for stored in reversed(earlier) if isinstance(first, BadInput) and not options.encoding
    )
    for encoding in dict.fromkeys(filter(None, encodings)):
        again = _attempt(path, replace(options, encoding=encoding))
        if isinstance(again, Export) and any(_is_like(again, each) for each in earlier if each.encoding == encoding):
            first, options = again, replace(options, encoding=encoding)
            break
    for stored in _alike(first, earlier):
        is_open = isinstance(first, BadInput) or bool(first.refusals)
        if (answered := _answered(options, stored, earlier, is_open)) == options:
            continue
        again = _attempt(path, answered)
        if (
            isinstance(again, Export)
            and _is_like(again, stored)
            and (not again.refusals or isinstance(first, BadInput))
        ):
            if answered.answers != options.answers:
                again = replace(again, notes=[*again.notes, _AS_BEFORE])
            first, options = again, answered
            break
    if isinstance(first, BadInput):
        raise first
    return Incoming(export_id(first), first, options)


def _attempt(path: Path, options: ReadOptions) -> Export | BadInput:
    try:
        return read_export(path, options)
    except BadInput as error:
        return error


def _is_like(export: Export, stored: StoredExport) -> bool:
    return export.format == stored.format and stored.header in (None, export.header)


def _alike(first: Export | BadInput, earlier: Sequence[StoredExport]) -> list[StoredExport]:
    """The last of each kind, newest first. What a file is may show only once it is read with their answers."""
    last = {(stored.format, stored.header): stored for stored in earlier}.values()
    ordered = sorted(last, key=lambda stored: -stored.batch)
    if isinstance(first, BadInput):
        return ordered
    return [stored for stored in ordered if _is_like(first, stored)]


def _answered(
    options: ReadOptions, stored: StoredExport, earlier: Sequence[StoredExport], is_open: bool
) -> ReadOptions:
    """What a column or status means always holds. The other answers are used only where the file asks for them."""
    signs = {each.answers.positive for each in earlier if (each.format, each.header) == (stored.format, stored.header)}
    # A bank and a card may have the same header and opposite signs.
    kept = stored.answers if is_open and len(signs) == 1 else replace(stored.answers, positive=None)
    kept = kept if is_open else replace(kept, worded=None)
    by_number = {kind: fields for kind, fields in stored.columns.items() if is_by_number(fields)}
    options = replace(options, answers=options.answers.over(kept))
    if not is_open:
        return options
    return replace(
        options,
        decimal_mark=options.decimal_mark or stored.decimal_mark,
        date_order=options.date_order or stored.date_order,
        encoding=options.encoding or (stored.encoding if by_number else None),
        columns={**by_number, **options.columns},
    )


def is_by_number(columns: Mapping[str, str]) -> bool:
    """Such a map would fit any table, so it stays with its export and out of operator.toml."""
    return any(map(str.isdecimal, columns.values()))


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
