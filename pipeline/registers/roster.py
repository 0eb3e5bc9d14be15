"""Which operators can take part today: their consent, their withdrawal, and whether their books came through."""

import datetime
from typing import Literal

from pydantic import BaseModel

from books.problems import BadInput
from pipeline.registers.operators import StoredOperator, stored_operators
from pipeline.workspace.digests import stamp
from pipeline.workspace.home import Workspace
from pipeline.workspace.stored import read_stored, write_stored


class Setback(BaseModel):
    """Why an operator's books did not come through its stages. It lapses when any of the operator's files changes."""

    format_version: Literal[1] = 1
    stamp: str
    causes: list[str]
    unreadable: bool


class Withdrawal(BaseModel):
    at: datetime.datetime
    erased: bool = False


class _Withdrawals(BaseModel):
    format_version: Literal[1] = 1
    operators: dict[str, Withdrawal] = {}


def withdrawals(workspace: Workspace) -> dict[str, Withdrawal]:
    return (read_stored(workspace.home / "withdrawals.json", _Withdrawals) or _Withdrawals()).operators


def record_withdrawal(workspace: Workspace, token: str, withdrawal: Withdrawal) -> None:
    operators = {**withdrawals(workspace), token: withdrawal}
    write_stored(workspace.home / "withdrawals.json", _Withdrawals(operators=operators))


def setback(workspace: Workspace, operator: StoredOperator) -> Setback | None:
    try:
        found = read_stored(workspace.work(operator.token) / "setback.json", Setback)
    except BadInput:
        return None
    return found if found and found.stamp == stamp(operator.folder) else None


def record_setback(workspace: Workspace, operator: StoredOperator, causes: list[str]) -> None:
    """No causes means that the books came through."""
    file = workspace.work(operator.token) / "setback.json"
    if not causes:
        file.unlink(missing_ok=True)
        return
    try:
        unreadable = not operator.layers()
    except BadInput:
        unreadable = True
    write_stored(file, Setback(stamp=stamp(operator.folder), causes=causes, unreadable=unreadable))


def is_readable(workspace: Workspace, operator: StoredOperator) -> bool:
    try:
        _ = operator.settings, operator.exports
    except BadInput:
        return False
    found = setback(workspace, operator)
    return not (found and found.unreadable)


def readable_operators(workspace: Workspace) -> list[StoredOperator]:
    """The others are in no build or release until they are mended."""
    return [operator for operator in stored_operators(workspace) if is_readable(workspace, operator)]


def no_consent(workspace: Workspace, operator: StoredOperator, split: str | None = None) -> str | None:
    """Why the operator's books may not be used today for `split`, which is its own unless given."""
    if (withdrawal := withdrawals(workspace).get(operator.token)) and not withdrawal.erased:
        return "it has withdrawn; run `tieout withdraw` again to finish erasing it"
    if not is_readable(workspace, operator):
        return "its operator.toml or exports cannot be read; `tieout build` says why"
    settings = operator.settings
    if not settings.consent.strip():
        return "operator.toml records no consent"
    if settings.consent_expires and settings.consent_expires < datetime.datetime.now(datetime.UTC).date():
        return f"its consent ended on {settings.consent_expires}"
    if (split := split or settings.split) not in settings.consent_scope:
        return f"its consent does not cover {split}"
    return None
