"""The share of an operator's words that de-identification keeps. It is noted when it is measured, for `status`."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import polars as pl
from pydantic import BaseModel

from books.operator import Operator
from books.problems import BadInput
from books.tables import Books
from deid.loss import WordLoss, word_loss
from deid.tokens import Vault
from pipeline.intake.rules import HIDING_SETTINGS, hiding_rules
from pipeline.registers.operators import stored_operator
from pipeline.registers.review_log import ReviewLog, ReviewSettings
from pipeline.workspace.digests import code_version, digest
from pipeline.workspace.home import Workspace
from pipeline.workspace.stored import read_stored, write_stored

SAMPLE_LINES = 10_000  # The share of larger books is estimated, from so many lines spread evenly through each table.
_GOLDEN_RATIO = (1 + 5**0.5) / 2


class _Note(BaseModel):
    inputs: str
    percent: int


def loss_of(workspace: Workspace, token: str, books: Books, settings: Operator | None = None) -> WordLoss:
    settings, reported, restored = hiding_rules(workspace, token, settings)
    return word_loss(books, settings, Vault(workspace.key, token), reported, restored)


def percent_of(kept: int, total: int) -> int:
    """Rounded down, so that 100 means all."""
    return 100 * kept // total if total else 100


def percent_kept(workspace: Workspace, token: str, books: Books, settings: Operator | None = None) -> int:
    tables = {name: _sample(getattr(books, name)) for name in ("postings", "statement_lines", "invoices")}
    loss = loss_of(workspace, token, replace(books, **tables), settings)
    return percent_of(loss.kept, loss.total)


def _sample(lines: pl.DataFrame) -> pl.DataFrame:
    """Every other line would be only the debits. The golden ratio's multiples fall evenly, and in no rhythm."""
    if lines.height <= SAMPLE_LINES:
        return lines
    places = (pl.int_range(SAMPLE_LINES) * _GOLDEN_RATIO % 1 * lines.height).cast(pl.Int64).sort()
    return lines.select(pl.all().gather(places))


def note_percent(workspace: Workspace, token: str, percent: int) -> int:
    with suppress(OSError):  # It can be measured again.
        write_stored(_file(workspace, token), _Note(inputs=_inputs(workspace, token), percent=percent))
    return percent


def noted_percent(workspace: Workspace, token: str) -> int | None:
    """None if the books, the settings or the approvals have changed since."""
    with suppress(BadInput):
        if (note := read_stored(_file(workspace, token), _Note)) and note.inputs == _inputs(workspace, token):
            return note.percent
    return None


def below_floor(workspace: Workspace, token: str, percent: int | None) -> str | None:
    """Why the operator is held back, if it is."""
    floor = ReviewSettings.read(workspace).min_words_kept_percent
    if percent is None or percent >= floor:
        return None
    return f"{percent}% of its words are kept, and settings.toml asks for {floor}%; run `tieout words {token}`"


def _inputs(workspace: Workspace, token: str) -> str:
    operator, log = stored_operator(workspace, token), ReviewLog(workspace)
    settings = operator.settings.model_dump(include={"accounts", *HIDING_SETTINGS})
    exports = [export.export_id for export in operator.exports]
    return digest(code_version(), settings, exports, log.reported(), log.restored(token))


def _file(workspace: Workspace, token: str) -> Path:
    return workspace.work(token) / "words_kept.json"
