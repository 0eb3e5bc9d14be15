"""Gathers the text that tieout itself puts in a tranche, so that the scans can tell it from an operator's."""

import hashlib
from collections.abc import Iterator
from functools import cache
from pathlib import PurePosixPath
from typing import Literal, get_args

from pydantic import BaseModel

from books.money import DECIMALS
from books.tables import POSTINGS, AccountType, Role
from faults.evidence import DEPOSIT, PAYMENT
from faults.folder import templates
from faults.kinds import KINDS
from harness.records import Record
from harness.tables import DOCUMENT_SIGNS, RULE_SCOPES, TABLES, TASK_FILES
from leak_audit.fixed import FixedText
from leak_audit.layers import LAYER_NAMES
from pipeline.workspace import Workspace, read_stored, write_stored
from tranches import datasheet
from tranches.manifest import Manifest
from tranches.writer import RENDERINGS, harness_files

# Labels that stand in no schema, and the names that Parquet gives to the inside of a list.
_LABELS = ("opening", "closing", "ordinary", "real", "postings", "harness", "element", "item")


class _Used(BaseModel):
    format_version: Literal[1] = 1
    text: FixedText = FixedText()


def fixed_text(workspace: Workspace) -> FixedText:
    """This release's fixed text, and that of every release that has built in this workspace."""
    return (read_stored(workspace.home / "fixed_text.json", _Used) or _Used()).text | _current()


def remember_fixed_text(workspace: Workspace) -> None:
    write_stored(workspace.home / "fixed_text.json", _Used(text=fixed_text(workspace)))


@cache
def _current() -> FixedText:
    pages = [*templates().values(), datasheet.template()]
    strings = {
        *_LABELS,
        *DECIMALS,
        *LAYER_NAMES,
        *(*DOCUMENT_SIGNS, *RULE_SCOPES, *get_args(AccountType), *get_args(Role)),
        *(DEPOSIT, PAYMENT),
        *(text for kind in KINDS.values() for text in (kind.name, kind.memo)),
        *(column for table in (*TABLES.values(), POSTINGS) for column in table),
        *(text for model in (Record, Manifest) for text in _schema_strings(model.model_json_schema())),
        *(part for path in (*TASK_FILES, *RENDERINGS) for part in PurePosixPath(path).parts),
        *RENDERINGS,
        *(name for path in harness_files() for name in (path.name, f"harness/{path.name}")),
    }
    lines = {line for page in pages for line in page.split("\n") if line.strip() and not line.startswith("{%")}
    lines |= {f"tasks/{{{{ instance_id }}}}/{path}" for path in TASK_FILES}
    files = {hashlib.sha256(path.read_bytes()).hexdigest() for path in harness_files()}
    return FixedText(strings=frozenset(strings), lines=frozenset(lines), files=frozenset(files))


def _schema_strings(schema: object) -> Iterator[str]:
    """A JSON schema's field names and enumerated values."""
    if isinstance(schema, dict):
        yield from schema.get("properties", ())
        yield from (value for value in (*schema.get("enum", ()), schema.get("const")) if isinstance(value, str))
        schema = list(schema.values())
    if isinstance(schema, list):
        for part in schema:
            yield from _schema_strings(part)
