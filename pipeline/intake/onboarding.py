"""Adds exports to an operator. Everything is checked before anything is written."""

import os
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from books.chart import Classification
from books.export import ReadOptions
from books.intake.banking import doubled, infer_ties
from books.intake.combining import Changes, Intake, changes, combine
from books.intake.inference import infer_accounts
from books.intake.language import language_of
from books.intake.layers import Layer, export_id, may_replace, says_the_same
from books.mapping import Declared
from books.money import DEFAULT_CURRENCY
from books.operator import Operator, render_operator
from books.parsed import relative
from books.problems import SHOWN, BadInput
from deid.tokens import normalise, operator_token
from pipeline.intake.incoming import Incoming, currency_of, is_by_number, read_incoming
from pipeline.registers.operators import Exports, StoredExport, StoredOperator, stored_operator
from pipeline.workspace.atomic import new_folder, write_private
from pipeline.workspace.errors import Refused
from pipeline.workspace.home import Workspace
from pipeline.workspace.stored import write_stored

_CASH = {"type": "asset", "role": "cash", "guessed": None}


@dataclass(frozen=True)
class Addition:
    """What adding would do. `save` does it."""

    stored: StoredOperator
    planned_on: list[bytes]
    settings: Operator
    settings_text: str
    exports: list[StoredExport]
    layers: list[Layer]
    new: list[Layer]
    chart: str | None
    intake: Intake
    changes: Changes
    notes: list[str]

    def save(self, workspace: Workspace) -> None:
        workspace.create()
        with workspace.locked():
            if self.stored.contents() != self.planned_on:
                raise Refused("This operator changed while the files were being read. Run the command again.")
            self._write()
            workspace.intake(self.stored.token).mkdir(0o700, parents=True, exist_ok=True)

    def _write(self) -> None:
        for layer in self.new:
            self._copy(layer)
        if self.new or self.settings != self.stored.settings:
            write_private(self.stored.settings_file, self.settings_text)
        if self.new:
            write_stored(self.stored.exports_file, Exports(exports=self.exports))
        entries = {entry.export_id: entry for entry in self.exports}
        for layer in self.new:
            self.stored.keep_parsed(entries[layer.export_id], layer.export, self.settings.currency)

    def _copy(self, layer: Layer) -> None:
        files = layer.export.files
        with new_folder(self.stored.raw(layer.export_id)) as folder:
            copies = [folder / os.path.relpath(path, files[0].parent) for path in files]
            for path, copy in zip(files, copies, strict=True):
                write_private(copy, b"")
                shutil.copyfile(path, copy)
            if export_id(replace(layer.export, files=copies)) != layer.export_id:
                raise Refused("A file changed while it was being read. Run the command again.")


def plan_addition(
    workspace: Workspace,
    name: str,
    files: Sequence[Path],
    options: ReadOptions,
    given: dict[str, Any],
    accepts_guesses: bool = False,
) -> Addition:
    """`given` holds settings for operator.toml, such as the consent."""
    if not any(character.isalnum() for character in normalise(name)):
        raise BadInput("The operator needs a name.")
    stored = stored_operator(workspace, operator_token(workspace.key, name))
    planned_on = stored.contents()
    known: dict[str, Any] = stored.settings.model_dump() if stored.exports else {"format_version": 1, "columns": {}}
    if not stored.exports and not str(given.get("consent", "")).strip():
        raise BadInput('A new operator needs --consent "who allowed these books to be used, and when".')
    if stored.exports and options.currency not in (None, stored.settings.currency):
        raise BadInput(f"This operator's books are in {stored.settings.currency}. Change that in operator.toml.")
    if maps := {
        kind: dict(columns) for kind, columns in options.columns.items() if columns and not is_by_number(columns)
    }:
        given = {**given, "columns": known["columns"] | maps}
    columns = {**options.columns, **{kind: c for kind, c in known["columns"].items() if kind not in options.columns}}
    linked = {name: Declared.model_validate(each) for name, each in (known | given).get("linked", {}).items()}
    options = replace(options, currency=known.get("currency", options.currency), columns=columns, linked=linked)

    incoming, notes = read_incoming(files, options, stored.exports), []
    if not stored.exports:
        if not any(each.export.postings.height for each in incoming):
            raise BadInput("A new operator needs a file with vouchers, such as a journal. Add the others with it.")
        if not (currency := options.currency or currency_of(incoming)):
            notes.append(f"The files name no currency, so {DEFAULT_CURRENCY} is assumed. Give --currency if it is not.")
        language = language_of([each.export for each in incoming])
        given = {"language": language, **given, "name": name, "currency": currency or DEFAULT_CURRENCY}
    settings = Operator.model_validate(known | given)
    if settings.split not in settings.consent_scope and given.keys() & {"consent_scope", "split"}:
        if "split" in given or stored.exports:
            notes.append(f"The consent does not allow {settings.split}, so this operator will not be built.")
        else:
            given["split"] = settings.consent_scope[0]
            settings = settings.model_copy(update={"split": given["split"]})

    old = stored.layers()
    before = combine(old, stored.settings.chart(), settings.currency).books.postings if old else None
    layers, entries = _stacked(old, incoming, stored.exports)
    accounts, chart = _accounts(settings, old, layers) if entries else ({}, None)
    if accepts_guesses:
        guessed = {key: account for key, account in (settings.accounts | accounts).items() if account.guessed}
        accounts |= {key: account.model_copy(update={"guessed": None}) for key, account in guessed.items()}
    settings = settings.model_copy(update={"accounts": settings.accounts | accounts})
    layers = [replace(layer, ties=settings.ties) for layer in layers]
    new = [layer for layer in layers if layer.export_id in entries]
    if doubled(new, settings.currency):
        raise BadInput("Two statements hold the same entries. If one replaces the other, add them one at a time.")
    intake = combine(layers, settings.chart(), settings.currency)
    entries = {entry.export_id: entry for entry in stored.exports} | entries
    return Addition(
        stored=stored,
        planned_on=planned_on,
        settings=settings,
        settings_text=render_operator(stored.settings_file, given, accounts),
        exports=[entries[layer.export_id] for layer in layers],
        layers=layers,
        new=new,
        chart=chart,
        intake=intake,
        changes=changes(intake.books.postings.clear() if before is None else before, intake.books.postings),
        notes=[*notes, *_file_notes(incoming), *intake.notes, *map(str, intake.orphans)],
    )


def _file_notes(incoming: list[Incoming]) -> list[str]:
    """Files go by their number, since their names may hold an identity."""
    notes = []
    for number, each in enumerate(incoming, 1):
        problems = each.export.problems
        notes += each.export.notes
        notes += [f"{replace(problem, file=f'File {number}')}." for problem in problems[:SHOWN]]
        notes += [f"`tieout inspect FILE` lists {len(problems) - SHOWN:,} more."] * (len(problems) > SHOWN)
    return list(dict.fromkeys(notes))


def _accounts(
    settings: Operator, old: list[Layer], layers: list[Layer]
) -> tuple[dict[str, Classification], str | None]:
    """The accounts that are new, or that the new files say more about. What the user has changed stays."""
    before, after = (
        infer_accounts([layer.export for layer in stack], settings.language, settings.currency)
        for stack in (old, layers)
    )
    accounts = dict(settings.accounts)
    for key, inferred in after.accounts.items():
        current, earlier = accounts.setdefault(key, inferred), before.accounts.get(key)
        for names in (("name",), ("type", "role"), ("guessed",)):
            if earlier and all(getattr(current, name) == getattr(earlier, name) for name in names):
                accounts[key] = accounts[key].model_copy(update={name: getattr(inferred, name) for name in names})
    tied = [replace(layer, ties=settings.ties) for layer in layers]
    chart = settings.model_copy(update={"accounts": accounts}).chart()
    for number, key in infer_ties(tied, chart, settings.currency).items():
        account = accounts[key]
        update: dict[str, object] = {"statements": [*(account.statements or ()), number]}
        # What has a bank statement is a bank account, unless it is a card's.
        accounts[key] = account.model_copy(update=update | ({} if account.type == "liability" else _CASH))
    return {key: account for key, account in accounts.items() if account != settings.accounts.get(key)}, after.chart


def _stacked(
    old: list[Layer], incoming: list[Incoming], stored: list[StoredExport]
) -> tuple[list[Layer], dict[str, StoredExport]]:
    """All the layers, and the entries of the new ones. Exports that all stand as they are change nothing."""
    batch = max((layer.batch for layer in old), default=0) + 1
    entries = {each.export_id: _entry(each, batch) for each in incoming}

    def stands(each: Incoming) -> bool:
        entry = next((entry for entry in stored if entry.export_id == each.export_id), None)
        kept = next((layer.export for layer in old if layer.export_id == each.export_id), None)
        if entry is None or kept is None or entry.totals != each.export.totals or not says_the_same(each.export, kept):
            return False
        return not any(may_replace(layer.export, kept) for layer in old if layer.batch > entry.batch)

    if all(map(stands, incoming)):
        return old, {}
    new = [Layer(each.export_id, batch, relative(each.export)) for each in incoming]
    return [layer for layer in old if layer.export_id not in entries] + new, entries


def _entry(incoming: Incoming, batch: int) -> StoredExport:
    return StoredExport(
        export_id=incoming.export_id,
        batch=batch,
        file=incoming.export.files[0].name,
        format=incoming.export.format,
        decimal_mark=incoming.options.decimal_mark,
        date_order=incoming.options.date_order,
        columns={kind: dict(columns) for kind, columns in incoming.options.columns.items()},
        totals=incoming.export.totals,
        encoding=incoming.options.encoding,
        header=incoming.export.header,
        answers=incoming.options.answers,
    )
