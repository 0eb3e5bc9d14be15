"""Gathers the text that tieout itself puts in a tranche, so that the scans can tell it from an operator's."""

import hashlib
from functools import cache
from typing import Literal, get_args

from pydantic import BaseModel

import faults.fixed
import tranches.bundles
import tranches.fixed
from books.money import DECIMALS
from books.tables import BOOK_TABLES, AccountType, Role
from leak_audit.fixed import FixedText
from leak_audit.layers import LAYER_NAMES
from pipeline.workspace import Workspace, read_stored, write_stored
from tranches.writer import harness_files

SOURCES = [faults.fixed, tranches.fixed, tranches.bundles]  # Each has `strings` and `pages`.
_LABELS = ("opening", "closing", "ordinary")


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
    strings = {*_LABELS, *DECIMALS, *LAYER_NAMES, *get_args(AccountType), *get_args(Role)}
    strings |= {text for name, table in BOOK_TABLES.items() for text in (name, *table)}
    strings |= {text for source in SOURCES for text in source.strings()}
    lines = {line for source in SOURCES for page in source.pages() for line in page.split("\n")}
    return FixedText(
        strings=frozenset(strings),
        lines=frozenset(line for line in lines if line.strip() and not line.startswith("{%")),
        files=frozenset(hashlib.sha256(path.read_bytes()).hexdigest() for path in harness_files().values()),
    )
