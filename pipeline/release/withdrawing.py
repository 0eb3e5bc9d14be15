"""Erases an operator. It is recorded first, so nothing of the operator's is used even if the erasing is cut short."""

import datetime

from books.problems import BadInput
from deid.tokens import operator_token
from pipeline.registers.contents import candidates
from pipeline.registers.operators import stored_operator
from pipeline.registers.releases import Release, record_releases, releases
from pipeline.registers.review_log import ReviewLog
from pipeline.registers.roster import Withdrawal, record_withdrawal, withdrawals
from pipeline.registers.vaults import forget_reasons
from pipeline.registers.word_log import word_log_file
from pipeline.workspace.atomic import discard, sweep
from pipeline.workspace.home import Workspace


def find_operator(workspace: Workspace, name_or_token: str) -> str:
    gone = withdrawals(workspace)
    present = {path.name for path in workspace.home.glob("operators/OP_*")}
    for token in (name_or_token.strip(), operator_token(workspace.key, name_or_token)):
        if token in present or token in gone:
            return token
    raise BadInput("No operator has that name or token. `tieout status --names` lists them.")


def candidates_with(workspace: Workspace, token: str) -> list[str]:
    """A candidate with no index counts, since nothing shows that it is free of the operator."""
    indexes = {label: workspace.candidate(label) / "tasks" / "instances.jsonl" for label in candidates(workspace)}
    return [label for label, index in indexes.items() if not index.exists() or token.encode() in index.read_bytes()]


def withdraw(workspace: Workspace, token: str) -> None:
    """Call it with the lock held. Released tranches stay, since they hold no raw value, and cannot be delivered."""
    withdrawal = Withdrawal(at=datetime.datetime.now(datetime.UTC).replace(microsecond=0))
    record_withdrawal(workspace, token, withdrawal)
    record_releases(workspace, {k: _without(r, token) for k, r in releases(workspace).items() if token in r.operators})

    operator, log, review = stored_operator(workspace, token), ReviewLog(workspace), workspace.home / "review"
    if operator.exports_file.exists():
        log.forget(operator)
    forget_reasons(workspace, token)
    for label in candidates_with(workspace, token):
        for path in (
            review / label,
            workspace.build(label),
            workspace.home / "calibration" / label,
            workspace.candidate(label),
        ):
            discard(path)
    # A run, or steering's plan, may hold tasks that no candidate has any longer.
    measured = workspace.home / "calibration"
    for path in [*measured.rglob("attempts.jsonl"), *measured.rglob("plan.json")]:
        if token.encode() in path.read_bytes():
            discard(path.parent if path.suffix == ".jsonl" else path)
    for label in {queue.parent.name for queue in review.glob("*/queue-*")}:
        if log.objection(label):  # A leak that is marked in an open queue must still stand against the sign-off.
            discard(log.sign_off_file(label))
    # Scans and reviews mix every operator's values in their caches and queues, so all of those go.
    shared = [*workspace.home.glob("work/*"), *review.glob("*/queue-*"), workspace.problems]
    for path in (*shared, word_log_file(workspace, token), workspace.intake(token), operator.folder):
        discard(path)
    for folder in (review, workspace.home):
        sweep(folder, 2)
    record_withdrawal(workspace, token, withdrawal.model_copy(update={"erased": True}))


def _without(release: Release, token: str) -> Release:
    """The consent and a recall's reason were typed by people, and may name the operator."""
    release.operators[token].consent, release.operators[token].withdrawn = "", True
    if release.recall:
        release.recall.reason = ""
    return release
