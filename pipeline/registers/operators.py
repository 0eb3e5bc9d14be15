"""An operator as the workspace stores it: its settings, and the raw exports that it was given."""

import contextlib
import shutil
import tempfile
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Literal

import polars as pl
from pydantic import BaseModel

from books.answers import Answers
from books.dates import DateOrder
from books.export import Export, ReadOptions, TableKind
from books.intake.combining import Intake, combine
from books.intake.layers import Layer
from books.money import DecimalMark
from books.operator import Operator, read_operator
from books.parsed import read_parsed, relative, write_parsed
from books.problems import BadInput, Problem
from books.readers import read_export
from books.readers.tabular import linked
from deid.tokens import operator_token
from pipeline.registers.first_exports import guessed_for
from pipeline.workspace.digests import code_version, digest, folder_digest
from pipeline.workspace.home import Workspace
from pipeline.workspace.stored import read_stored


class StoredExport(BaseModel):
    export_id: str
    batch: int
    file: str  # Private: a file's name may hold an identity.
    format: str
    decimal_mark: DecimalMark | None
    date_order: DateOrder | None
    columns: dict[TableKind, dict[str, str]] = {}
    totals: dict[str, int]
    encoding: str | None = None
    header: str | None = None  # Of a table.
    answers: Answers = Answers()
    predates_questions: bool = False

    def options(self, currency: str) -> ReadOptions:
        answered = self.encoding, self.answers, self.predates_questions
        return ReadOptions(currency, self.decimal_mark, self.date_order, self.columns, {}, *answered)


class Exports(BaseModel):
    format_version: Literal[1, 2] = 2
    exports: list[StoredExport] = []


@dataclass(frozen=True)
class StoredOperator:
    folder: Path

    @property
    def token(self) -> str:
        return self.folder.name

    @property
    def settings_file(self) -> Path:
        return self.folder / "operator.toml"

    @property
    def exports_file(self) -> Path:
        return self.folder / "exports.json"

    @property
    def vault_file(self) -> Path:
        return self.folder / "vault.parquet"

    def raw(self, export_id: str) -> Path:
        return self.folder / "raw" / export_id

    @cached_property
    def settings(self) -> Operator:
        return read_operator(self.settings_file)

    @cached_property
    def exports(self) -> list[StoredExport]:
        stored = read_stored(self.exports_file, Exports) or Exports()
        return [*map(self._migrated, stored.exports)] if stored.format_version == 1 else stored.exports

    def _migrated(self, stored: StoredExport) -> StoredExport:
        cache = Workspace(self.folder.parents[1]).work(self.token) / f"guessed-{stored.export_id}.json"
        guessed = guessed_for(self.raw(stored.export_id) / stored.file, stored.options(self.settings.currency), cache)
        return stored.model_copy(update={**dict(guessed), "predates_questions": True})

    def contents(self) -> list[bytes]:
        """Changes whenever the operator does."""
        return [path.read_bytes() for path in (self.settings_file, self.exports_file) if path.exists()]

    def layers(self) -> list[Layer]:
        """Every export. It is parsed again only when its bytes, its options or tieout have changed."""
        return [
            Layer(stored.export_id, stored.batch, self._export(stored), self.settings.ties) for stored in self.exports
        ]

    def intake(self) -> Intake:
        """The books that its exports give together."""
        return combine(self.layers(), self.settings.chart(), self.settings.currency)

    def keep_parsed(self, stored: StoredExport, export: Export, currency: str) -> None:
        """Commands that hold no lock come here too, so each fills a folder of its own."""
        folder = self._parsed(stored, currency)
        folder.parent.mkdir(0o700, parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".", dir=folder.parent) as partial:
            write_parsed(export, Path(partial))
            for stale in folder.parent.glob(f"{stored.export_id}-*"):
                if stale != folder:
                    shutil.rmtree(stale, ignore_errors=True)
            with contextlib.suppress(OSError):  # Another command was first.
                Path(partial).rename(folder)

    def _parsed(self, stored: StoredExport, currency: str) -> Path:
        options = self._options(stored, currency)
        key = digest(code_version(), folder_digest(self.raw(stored.export_id)), asdict(options))
        return Workspace(self.folder.parents[1]).work(self.token) / "parsed" / f"{stored.export_id}-{key[:16]}"

    def _options(self, stored: StoredExport, currency: str) -> ReadOptions:
        """A linked table is read as operator.toml declares it now, so that a column can be dropped at any time."""
        declared = read_operator(self.settings_file).linked if stored.format == linked.FORMAT else {}
        return replace(stored.options(currency), linked=declared, stored_as=stored.format)

    def _export(self, stored: StoredExport) -> Export:
        raw, currency = self.raw(stored.export_id), self.settings.currency
        with contextlib.suppress(OSError, ValueError, pl.exceptions.PolarsError):  # What is missing is made again.
            return read_parsed(self._parsed(stored, currency), raw)
        try:
            export = read_export(raw / stored.file, self._options(stored, currency))
            problems = export.refusals
            if stored.format == linked.FORMAT != export.format:
                problems = [
                    Problem("", None, None, "its headers no longer fit a table under [linked] in operator.toml")
                ]
        except BadInput as error:
            problems = error.problems
        if problems:
            raise BadInput([replace(problem, file=f"{self.token}, export {stored.export_id}") for problem in problems])
        export = relative(export)
        shutil.rmtree(self._parsed(stored, currency), ignore_errors=True)
        with contextlib.suppress(OSError):  # A full disk or a read-only workspace only costs time.
            self.keep_parsed(stored, export, currency)
        return export


def stored_operator(workspace: Workspace, token: str) -> StoredOperator:
    return StoredOperator(workspace.operator(token))


def stored_operators(workspace: Workspace) -> list[StoredOperator]:
    return [StoredOperator(path.parent) for path in sorted((workspace.home / "operators").glob("OP_*/exports.json"))]


def named_operator(workspace: Workspace, name_or_token: str) -> StoredOperator:
    tokens = (name_or_token.strip(), operator_token(workspace.key, name_or_token))
    for operator in stored_operators(workspace):
        if operator.token in tokens:
            return operator
    raise BadInput("No operator has that name or token. `tieout status --names` lists them.")
