"""Adds exports to an operator. Everything is checked before anything is written."""

import hashlib
import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from pathlib import Path
from typing import Any

import polars as pl

from books.chart import Classification, classify
from books.export import Export, ReadOptions, SourceFile
from books.intake import Changes, Intake, Layer, changes, combine
from books.money import DEFAULT_CURRENCY
from books.operator import Operator, render_operator
from books.problems import BadInput, Problem
from books.readers import read_export
from deid.tokens import normalise, operator_token
from pipeline.atomic import new_folder, write_private
from pipeline.operators import Exports, StoredExport, StoredOperator, stored_operator
from pipeline.workspace import Refused, Workspace, progress, write_stored

_UNCHANGED = "Nothing was added. `tieout inspect FILE` shows the values."


@dataclass(frozen=True)
class Addition:
    """What adding would do. `save` does it."""

    stored: StoredOperator
    planned_on: list[bytes]
    settings: Operator
    settings_text: str
    exports: list[StoredExport]
    new: list[Layer]
    intake: Intake
    changes: Changes
    notes: list[str]

    def save(self, workspace: Workspace) -> None:
        workspace.create()
        with workspace.locked():
            if self.stored.contents() != self.planned_on:
                raise Refused("This operator changed while the files were being read. Run the command again.")
            self._write()

    def _write(self) -> None:
        for layer in self.new:
            with new_folder(self.stored.raw(layer.export_id)) as folder:
                for name, data in _contents(layer.export).items():
                    write_private(folder / name, data)
        if self.new or self.settings != self.stored.settings:
            write_private(self.stored.settings_file, self.settings_text)
        if self.new:
            write_stored(self.stored.exports_file, Exports(exports=self.exports))


def plan_addition(
    workspace: Workspace, name: str, files: Sequence[Path], options: ReadOptions, given: dict[str, object]
) -> Addition:
    """`given` holds settings for operator.toml, such as the consent."""
    if not any(character.isalnum() for character in normalise(name)):
        raise BadInput("The operator needs a name.")
    stored = stored_operator(workspace, operator_token(workspace.key, name))
    planned_on = stored.contents()
    if not stored.exports and not str(given.get("consent", "")).strip():
        raise BadInput('A new operator needs --consent "who allowed these books to be used, and when".')

    notes = []
    if stored.exports:
        if options.currency not in (None, stored.settings.currency):
            raise BadInput(f"This operator's books are in {stored.settings.currency}. Change that in operator.toml.")
        exports = _read(files, replace(options, currency=stored.settings.currency))
    else:
        exports = _read(files, options)
        if not (currency := next(filter(None, (export.currency for export in exports)), None)):
            notes.append(f"The files name no currency, so {DEFAULT_CURRENCY} is assumed. Give --currency if it is not.")
        given = {**given, "name": name, "currency": currency or DEFAULT_CURRENCY}
        if any(export.currency != currency for export in exports):
            exports = _read(files, replace(options, currency=currency))

    known: dict[str, Any] = stored.settings.model_dump() if stored.exports else {"format_version": 1, "accounts": {}}
    accounts: dict[str, Classification] = {}
    declared = {account: kind for export in exports for account, kind in export.declared_types.items()}
    for export in exports:
        unseen = set(export.postings["account"].unique()) - known["accounts"].keys()
        accounts |= {account: classify(account, declared) for account in unseen}
    settings = Operator.model_validate({**known, **given, "accounts": known["accounts"] | accounts})

    old = stored.layers()
    layers, new = _stacked(old, exports, options, stored.exports)
    entries = {entry.export_id: entry for entry in stored.exports} | {n.export_id: _entry(n, options) for n in new}
    intake = combine(layers, settings.chart(), settings.currency)
    before = combine(old, settings.chart(), settings.currency).books.postings if old else intake.books.postings.clear()
    return Addition(
        stored=stored,
        planned_on=planned_on,
        settings=settings,
        settings_text=render_operator(stored.settings_file, given, accounts),
        exports=[entries[layer.export_id] for layer in layers],
        new=new,
        intake=intake,
        changes=changes(before, intake.books.postings),
        notes=notes + [note for export in exports for note in export.notes],
    )


def _read(files: Sequence[Path], options: ReadOptions) -> list[Export]:
    """A file that is named twice, or that another of the files includes, is read once."""
    exports = []
    for number, path in enumerate(files, 1):
        progress.info("Reading file %d of %d", number, len(files))
        exports.append(read_export(path, options))
    included = {path.resolve() for export in exports for path in export.files[1:]}
    exports = list({_export_id(e): e for e in exports if e.files[0].resolve() not in included}.values()) or exports
    if problems := [problem for export in exports for problem in export.problems]:
        raise BadInput(problems, _UNCHANGED)
    if len(exports) > 1:
        _refuse_shared_vouchers(exports)
    return exports


def _refuse_shared_vouchers(exports: Sequence[Export]) -> None:
    # A few identical vouchers under different numbers can be chance. Many are the same books, numbered again.
    same_books = pl.col("source_id").eq_missing(pl.col("source_id_right")) | (pl.len() >= 3)
    for (path, first), (_, second) in combinations([(export.files[0], _vouchers(export)) for export in exports], 2):
        if shared := second.join(first.unique("content"), on="content").filter(same_books).head(1).to_dicts():
            cause = f"this voucher is also in {path}. If one file replaces the other, add them one at a time"
            raise BadInput([Problem(shared[0]["file"], shared[0]["line"], None, cause)], "Nothing was added.")


def _vouchers(export: Export) -> pl.DataFrame:
    content = pl.struct("date", "account", "party", "amount_cents").hash().sum().alias("content")
    return export.postings.group_by("voucher", maintain_order=True).agg(content, pl.first("source_id", "file", "line"))


def _stacked(
    old: list[Layer], exports: list[Export], options: ReadOptions, entries: list[StoredExport]
) -> tuple[list[Layer], list[Layer]]:
    """All the layers, and the new ones among them. Exports that all stand as they are change nothing."""
    batch = max((layer.batch for layer in old), default=0) + 1
    new = [Layer(_export_id(export), batch, export) for export in exports]

    def stands(layer: Layer) -> bool:
        entry = next((entry for entry in entries if entry.export_id == layer.export_id), None)
        if entry is None or entry.totals != layer.export.totals or options.date_order not in (None, entry.date_order):
            return False
        days, later = layer.export.postings["date"], [o.export.postings["date"] for o in old if o.batch > entry.batch]
        return not any(days.is_between(other.min(), other.max()).any() for other in later)

    if all(map(stands, new)):
        return old, []
    ids = {layer.export_id for layer in new}
    return [layer for layer in old if layer.export_id not in ids] + new, new


def _entry(layer: Layer, options: ReadOptions) -> StoredExport:
    return StoredExport(
        export_id=layer.export_id,
        batch=layer.batch,
        file=layer.export.files[0].name,
        decimal_mark=options.decimal_mark,
        date_order=options.date_order,
        totals=layer.export.totals,
    )


def _contents(export: Export) -> dict[str, bytes]:
    return {os.path.relpath(path, export.files[0].parent): SourceFile(path).data for path in export.files}


def _export_id(export: Export) -> str:
    """Depends on the bytes, and not on what the file is called."""
    digests = b"".join(hashlib.sha256(data).digest() for data in _contents(export).values())
    return hashlib.sha256(digests).hexdigest()[:16]
