"""The record of what was released. It outlives the released folders, which may be moved or delivered."""

from typing import Literal

from pydantic import BaseModel

from pipeline.operators import stored_operators
from pipeline.workspace import Refused, Workspace, read_stored, write_stored
from tranches.release import Standing


class ReleasedOperator(BaseModel):
    split: str
    consent: str
    months: list[str]


class Release(BaseModel):
    digest: str
    operators: dict[str, ReleasedOperator]


class _Releases(BaseModel):
    format_version: Literal[1] = 1
    tranches: dict[str, Release] = {}


def releases(workspace: Workspace) -> dict[str, Release]:
    return (read_stored(workspace.home / "releases.json", _Releases) or _Releases()).tranches


def record_release(workspace: Workspace, tranche: str, release: Release) -> None:
    write_stored(workspace.home / "releases.json", _Releases(tranches={**releases(workspace), tranche: release}))


def standings(workspace: Workspace, tranche: str) -> dict[str, Standing]:
    """Each operator's consent today, and its part in the released tranches other than this one."""
    others = [release for label, release in releases(workspace).items() if label != tranche]
    found = {}
    for operator in stored_operators(workspace):
        parts = [release.operators[operator.token] for release in others if operator.token in release.operators]
        months = frozenset(month for part in parts for month in part.months)
        found[operator.token] = Standing(operator.settings.has_consent, months, parts[0].split if parts else None)
    return found


def refuse_if_undeliverable(workspace: Workspace, tranche: str) -> None:
    if tranche not in releases(workspace):
        raise Refused(f"{tranche} is not released, and only released content is delivered.")
    today = standings(workspace, tranche)
    for token in releases(workspace)[tranche].operators:
        if token not in today or not today[token].consent:
            raise Refused(f"{tranche} cannot be delivered: {token} has no consent on record.")
