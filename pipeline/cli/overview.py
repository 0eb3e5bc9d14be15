"""Where a workspace stands. It takes no lock, so it answers while a build runs."""

from dataclasses import dataclass, field

from books.problems import BadInput
from harness.tranche import ANSWERS
from pipeline.intake.arrivals import rejected, waiting
from pipeline.intake.book_months import book_months
from pipeline.intake.superseded import Superseded
from pipeline.intake.words_kept import below_floor, noted_percent
from pipeline.registers.contents import candidates, contents
from pipeline.registers.operators import StoredOperator, stored_operators
from pipeline.registers.releases import Release, latest_revision, releases, undeliverable
from pipeline.registers.results import failures, stored_result
from pipeline.registers.review_log import ReviewLog
from pipeline.registers.roster import no_consent, setback, withdrawals
from pipeline.release.recalling import recipients
from pipeline.workspace.home import Workspace
from tranches.assembly.writer import content_digest


@dataclass
class OperatorState:
    operator: str
    split: str | None = None
    state: str = "ready"
    consent_expires: str | None = None
    # Closed months are `released`, `in_review` or `available`. The others are `open`.
    months: dict[str, list[str]] = field(default_factory=dict)
    files_waiting: int = 0
    files_rejected: int = 0
    notes: list[str] = field(default_factory=list)
    words_kept_percent: int | None = None  # None until `add`, `words` or a build has measured today's books.


@dataclass
class TrancheState:
    tranche: str
    state: str
    tasks: int = 0
    operators: int = 0
    open_queues: int = 0
    superseded: list[str] = field(default_factory=list)
    recipients: list[str] = field(default_factory=list)
    revision: str | None = None  # What replaces a recalled tranche. It may be still to build.
    notes: list[str] = field(default_factory=list)


def operator_states(workspace: Workspace) -> list[OperatorState]:
    present = [_operator(workspace, operator) for operator in stored_operators(workspace)]
    gone = withdrawals(workspace).keys() - {each.operator for each in present}
    return present + [OperatorState(token, state="withdrawn") for token in sorted(gone)]


def _operator(workspace: Workspace, operator: StoredOperator) -> OperatorState:
    token = operator.token
    found = OperatorState(token, files_waiting=len(waiting(workspace, token)))
    found.files_rejected = len(rejected(workspace, token))
    try:
        settings, periods = operator.settings, book_months(workspace, operator).periods
    except BadInput as error:
        found.state, found.notes = "unreadable", [str(error)]
        return found
    found.split = settings.split
    found.consent_expires = settings.consent_expires.isoformat() if settings.consent_expires else None
    found.words_kept_percent = noted_percent(workspace, token)
    if failed := setback(workspace, operator):
        found.state, found.notes = "failed", failed.causes
    elif why := no_consent(workspace, operator):
        found.state, found.notes = "no consent", [why]
    elif why := below_floor(workspace, token, found.words_kept_percent):
        found.state, found.notes = "held back", [why]

    released = releases(workspace)
    shipped = {month for r in released.values() if token in r.operators for month in r.operators[token].months}
    parts = [contents(workspace, label).get(token) for label in candidates(workspace) if label not in released]
    in_review = {month for part in parts if part for month in part.months} - shipped
    closed = set(settings.closed(periods))
    found.months = {
        "released": sorted(shipped),
        "in_review": sorted(in_review),
        "available": sorted(closed - shipped - in_review),
        "open": sorted(set(periods) - closed - shipped - in_review),
    }
    return found


def tranche_states(workspace: Workspace, superseded: list[Superseded]) -> list[TrancheState]:
    released = releases(workspace)
    labels = {*released, *candidates(workspace), *(path.name for path in workspace.home.glob("builds/[0-9]*"))}
    return [
        _released(workspace, label, released[label], superseded) if label in released else _candidate(workspace, label)
        for label in sorted(labels)
    ]


def _released(workspace: Workspace, tranche: str, release: Release, superseded: list[Superseded]) -> TrancheState:
    found = TrancheState(tranche, "released", len(release.tasks), len(release.operators))
    found.recipients = [each.customer for each in recipients(workspace, tranche)]
    if release.recall:
        found.state, found.revision = "recalled", latest_revision(workspace, tranche)
        found.notes.append(f"recalled on {release.recall.at:%Y-%m-%d}; its revision is {found.revision}")
    elif why := undeliverable(workspace, release):
        found.state, found.notes = "blocked", [why]
    for each in superseded:
        if each.tranche == tranche:
            found.superseded += each.tasks
            found.notes.append(str(each))
    return found


def _candidate(workspace: Workspace, tranche: str) -> TrancheState:
    result, folder = stored_result(workspace, tranche), workspace.candidate(tranche)
    parts = contents(workspace, tranche) if folder.exists() else {}
    found = TrancheState(tranche, "in review", sum(len(part.tasks) for part in parts.values()), len(parts))
    found.open_queues = len(list(workspace.home.glob(f"review/{tranche}/queue-*.json")))
    if result is None:
        found.state, found.notes = "building", ["its build is running, or was stopped"]
    elif result.status != "pending":
        found.state, found.notes = result.status, failures(result.stages) or result.setbacks
    elif not (folder / "graders" / ANSWERS).exists():
        found.state, found.notes = "damaged", ["its candidate is gone, or a part of it; build it again"]
    else:
        found.state, found.notes = _review_state(workspace, tranche)
    return found


def _review_state(workspace: Workspace, tranche: str) -> tuple[str, list[str]]:
    """A candidate may be gigabytes, so it is read once, and only if a review of it has ended."""
    log = ReviewLog(workspace)
    if not any(decision.tranche == tranche for decision in log.decisions()):
        return "in review", []
    digest, sign_off = content_digest(workspace.candidate(tranche)), log.sign_off(tranche)
    if log.has_leak(digest):
        return "leak reported", ["building it again takes the leak out"]
    if sign_off and sign_off.covers(digest, log.secret):
        return "signed", []
    return "in review", [*filter(None, [log.objection(tranche)])]
