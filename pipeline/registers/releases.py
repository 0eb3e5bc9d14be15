"""The record of what was released. It outlives the released folders, which may be moved or delivered."""

import datetime
from collections.abc import Mapping
from typing import Literal

from pydantic import BaseModel

from books.problems import BadInput
from pipeline.registers.contents import Part
from pipeline.registers.operators import stored_operators
from pipeline.registers.review_log import ReviewLog
from pipeline.registers.roster import no_consent
from pipeline.workspace.errors import Refused
from pipeline.workspace.home import Workspace
from pipeline.workspace.stored import read_stored, write_stored
from tranches.release import Eligibility


class ReleasedOperator(Part):
    consent: str
    withdrawn: bool = False  # It stays so, even if the operator is added again.


class Recall(BaseModel):
    at: datetime.datetime
    reason: str


class Release(BaseModel):
    digest: str
    at: datetime.datetime
    operators: dict[str, ReleasedOperator]
    recall: Recall | None = None

    @property
    def tasks(self) -> list[str]:
        return sorted(task for part in self.operators.values() for task in part.tasks)


class _Releases(BaseModel):
    format_version: Literal[1] = 1
    tranches: dict[str, Release] = {}


def releases(workspace: Workspace) -> dict[str, Release]:
    return (read_stored(workspace.home / "releases.json", _Releases) or _Releases()).tranches


def record_releases(workspace: Workspace, changed: Mapping[str, Release]) -> None:
    write_stored(workspace.home / "releases.json", _Releases(tranches={**releases(workspace), **changed}))


def original(tranche: str) -> str:
    """A recalled 2026-12 is replaced by the revision 2026-12.2, and that by 2026-12.3."""
    return tranche.partition(".")[0]


def latest_revision(workspace: Workspace, tranche: str) -> str:
    """The first of a tranche's revisions that is not recalled. It may be still to build."""
    recalled = {label for label, release in releases(workspace).items() if release.recall}
    label, number = original(tranche), 1
    while label in recalled:
        number += 1
        label = f"{original(tranche)}.{number}"
    if tranche != label and tranche not in recalled:
        raise BadInput(f"There is no revision {tranche}: a revision follows a recall, and {label} is not recalled.")
    return label


def replaced(workspace: Workspace, tranche: str) -> dict[str, Release]:
    """The recalled tranches that this one is a revision of. It alone may use their months again."""
    found = releases(workspace).items()
    return {label: r for label, r in found if r.recall and label != tranche and original(label) == original(tranche)}


def eligibilities(workspace: Workspace, tranche: str) -> dict[str, Eligibility]:
    """Each operator's consent today, and its part in the released tranches other than this one."""
    others = {label: release for label, release in releases(workspace).items() if label != tranche}
    freed = replaced(workspace, tranche)
    found = {}
    for operator in stored_operators(workspace):
        parts = {label: r.operators[operator.token] for label, r in others.items() if operator.token in r.operators}
        found[operator.token] = Eligibility(
            no_consent={split: why for split in ("train", "eval") if (why := no_consent(workspace, operator, split))},
            released_months=frozenset(m for label, part in parts.items() if label not in freed for m in part.months),
            released_split=next((part.split for part in parts.values()), None),
        )
    return found


def undeliverable(workspace: Workspace, release: Release) -> str | None:
    if release.recall:
        return "it is recalled"
    labels = [label for label, each in releases(workspace).items() if each.digest == release.digest]
    for label in filter(ReviewLog(workspace).leak_against, labels):
        return f"a reviewer has reported a leak in it; take it back from its recipients with `tieout recall {label}`"
    operators = {operator.token: operator for operator in stored_operators(workspace)}
    for token, part in release.operators.items():
        if part.withdrawn or token not in operators:
            return f"{token} has withdrawn"
        if why := no_consent(workspace, operators[token], part.split):
            return f"{token}: {why}"
    return None


def refuse_if_undeliverable(workspace: Workspace, tranche: str) -> None:
    release = releases(workspace).get(tranche)
    if release is None:
        raise Refused(f"{tranche} is not released, and only released content is delivered.")
    if why := undeliverable(workspace, release):
        advice = f" Its revision is {latest_revision(workspace, tranche)}." if release.recall else ""
        raise Refused(f"{tranche} cannot be delivered: {why}.{advice}")
