"""Each operator's vault in the workspace, and the log of every look into one."""

import datetime
import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import polars as pl
from pydantic import BaseModel

from books.problems import BadInput
from deid.tokens import Vault
from pipeline.registers.operators import stored_operator, stored_operators
from pipeline.workspace.atomic import write_private
from pipeline.workspace.home import Workspace, account


@dataclass(frozen=True)
class Revealed:
    token: str
    operator: str
    original: str


class _Look(BaseModel):
    """One line of the log. It never holds what was shown."""

    format_version: Literal[1] = 1
    at: datetime.datetime
    user: str
    token: str
    operator: str | None  # Null if no vault holds the token.
    reason: str | None


def stored_vault(workspace: Workspace, token: str) -> Vault:
    key, file = workspace.key, stored_operator(workspace, token).vault_file
    return Vault.from_parquet(key, token, file.read_bytes()) if file.exists() else Vault(key, token)


def store_vault(workspace: Workspace, vault: Vault) -> int:
    """Returns how many tokens it holds."""
    write_private(stored_operator(workspace, vault.operator).vault_file, vault.to_parquet())
    return vault.entries().height


def reveal(workspace: Workspace, tokens: Sequence[str], reason: str | None) -> list[Revealed]:
    """Nothing is returned unless the look was logged."""
    found = []
    for operator in stored_operators(workspace):
        entries = stored_vault(workspace, operator.token).entries().filter(pl.col("token").is_in(tokens))
        found += [Revealed(token, operator.token, original) for token, original in entries["token", "original"].rows()]
        if operator.token in tokens:
            found.append(Revealed(operator.token, operator.token, operator.settings.name))
    owners, now = {each.token: each.operator for each in found}, datetime.datetime.now(datetime.UTC)
    looks = [_Look(at=now, user=account(), token=token, operator=owners.get(token), reason=reason) for token in tokens]
    with os.fdopen(os.open(reveal_log(workspace), os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600), "w") as log:
        log.write(_lines(looks))
        log.flush()
        os.fsync(log.fileno())
    return sorted(found, key=lambda each: tokens.index(each.token))


def reveal_log(workspace: Workspace) -> Path:
    return workspace.home / "reveals.jsonl"


def forget_reasons(workspace: Workspace, token: str) -> None:
    """When an operator withdraws, the looks into its vault stay logged. Their reasons go, since they may name it."""
    if not (log := reveal_log(workspace)).exists():
        return
    lines, looks = log.read_bytes().splitlines(), {}
    for number, line in enumerate(lines):
        with suppress(ValueError):
            looks[number] = _Look.model_validate_json(line)
    times = {look.at for look in looks.values() if look.operator == token}
    for number, look in looks.items():
        if look.at in times:
            lines[number] = _lines([look.model_copy(update={"reason": None})]).encode().rstrip()
    write_private(log, b"".join(line + b"\n" for line in lines))
    for number, line in enumerate(lines):
        if line.strip() and number not in looks:
            raise BadInput(f"{log}, line {number + 1} is damaged. Mend or delete that line.")


def _lines(looks: Sequence[_Look]) -> str:
    return "".join(look.model_dump_json(ensure_ascii=True) + "\n" for look in looks)
