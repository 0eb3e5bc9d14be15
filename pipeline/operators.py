"""An operator as the workspace stores it: its settings, and the raw exports that it was given."""

from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from books.dates import DateOrder
from books.export import ReadOptions
from books.intake import Layer
from books.money import DecimalMark
from books.operator import Operator, read_operator
from books.problems import BadInput
from books.readers import read_export
from pipeline.workspace import Workspace, read_stored


class StoredExport(BaseModel):
    export_id: str
    batch: int
    file: str  # Private: a file's name may hold an identity.
    decimal_mark: DecimalMark | None
    date_order: DateOrder | None
    totals: dict[str, int]


class Exports(BaseModel):
    format_version: Literal[1] = 1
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
        return (read_stored(self.exports_file, Exports) or Exports()).exports

    def contents(self) -> list[bytes]:
        """Changes whenever the operator does."""
        return [path.read_bytes() for path in (self.settings_file, self.exports_file) if path.exists()]

    def layers(self) -> list[Layer]:
        """Reads every export again from its raw bytes."""
        return [self._layer(stored) for stored in self.exports]

    def _layer(self, stored: StoredExport) -> Layer:
        options = ReadOptions(self.settings.currency, stored.decimal_mark, stored.date_order)
        try:
            export = read_export(self.raw(stored.export_id) / stored.file, options)
            problems = export.problems
        except BadInput as error:
            problems = error.problems
        if problems:
            raise BadInput([replace(problem, file=f"{self.token}, export {stored.export_id}") for problem in problems])
        return Layer(stored.export_id, stored.batch, export)


def stored_operator(workspace: Workspace, token: str) -> StoredOperator:
    return StoredOperator(workspace.operator(token))


def stored_operators(workspace: Workspace) -> list[StoredOperator]:
    return [StoredOperator(path.parent) for path in sorted((workspace.home / "operators").glob("OP_*/exports.json"))]
