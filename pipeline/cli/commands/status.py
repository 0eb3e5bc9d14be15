"""`tieout status`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING

from pipeline.cli.commands import Output
from pipeline.registers.roster import readable_operators
from pipeline.workspace.home import Workspace, suggest

if TYPE_CHECKING:
    from pipeline.cli.overview import OperatorState, TrancheState

EXAMPLE = "--names"
_MONTHS = {"available": "Available", "in_review": "In review", "released": "Released", "open": "Open"}
_OPERATORS = ("Operator", "Split", "State", "Consent to", *_MONTHS.values(), "Intake", "Words kept")
_TRANCHES = ("Tranche", "State", "Tasks", "Operators", "Open queues", "Superseded", "Delivered to")


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("--names", action="store_true", help="also print the operators' names, which are private")


def run(args: Namespace, workspace: Workspace) -> Output:
    from pipeline.cli.overview import operator_states, tranche_states
    from pipeline.intake.superseded import superseded

    _ = workspace.require().key  # Without it, restatements and sign-offs would go unseen.
    operators = operator_states(workspace)
    tranches = tranche_states(workspace, superseded(workspace))
    names = {each.token: each.settings.name for each in readable_operators(workspace)} if args.names else {}
    data = {
        "operators": [asdict(each) | ({"name": names.get(each.operator)} if names else {}) for each in operators],
        "tranches": [asdict(each) for each in tranches],
    }
    rows = [[*_operator(each), names.get(each.operator, "")] for each in operators]
    text = _table([*_OPERATORS, "Name" if names else ""], rows) if operators else ["No operator yet."]
    text += ["", *(_table(_TRANCHES, [*map(_tranche, tranches)]) if tranches else ["No tranche yet."])]
    notes = [f"{each.operator}: {note}" for each in operators for note in each.notes]
    notes += [f"{each.tranche}: {note}" for each in tranches for note in each.notes]
    return Output(data, [*text, "", *notes] if notes else text, f"Next: {_next(workspace, operators, tranches)}")


def _next(workspace: Workspace, operators: Sequence[OperatorState], tranches: Sequence[TrancheState]) -> str:
    """The step that is nearest to a delivery."""
    for tranche in tranches:
        if tranche.state == "signed":
            return suggest(workspace, "release", tranche.tranche)
    for tranche in tranches:
        if tranche.state == "in review":
            return suggest(workspace, "review", tranche.tranche, "--reviewer", "NAME")
    for tranche in tranches:
        if tranche.state == "released" and not tranche.recipients:
            return suggest(workspace, "deliver", tranche.tranche, "--to", "CUSTOMER")
    for tranche in tranches:
        if tranche.state in ("building", "leak reported", "damaged"):
            return f"unless it is running, give the build command of {tranche.tranche} again."
    ready, labels = [each for each in operators if each.state == "ready"], {each.tranche for each in tranches}
    for tranche in tranches:
        if ready and tranche.revision and tranche.revision not in labels:
            return suggest(workspace, "build", "--tranche", tranche.revision, "--instances", tranche.tasks)
    if any(each.months["available"] for each in ready):
        return suggest(workspace, "build", "--tranche", "YYYY-MM", "--instances", "N")
    for operator in operators:
        if operator.state == "held back":
            return suggest(workspace, "words", operator.operator)
        if operator.notes:
            return f"mend what is noted above. Its settings are in {workspace.operator(operator.operator)}."
    return suggest(workspace, "add", "NAME", "FILE", "--consent", "TEXT")


def _operator(state: OperatorState) -> list[str]:
    months = [_months(state.months.get(name, [])) for name in _MONTHS]
    files = {"waiting": state.files_waiting, "rejected": state.files_rejected}
    intake = ", ".join(f"{count} {what}" for what, count in files.items() if count)
    kept = "" if state.words_kept_percent is None else f"{state.words_kept_percent}%"
    cells = [state.operator, state.split, state.state, state.consent_expires, *months, intake, kept]
    return [cell or "-" for cell in cells]


def _months(periods: list[str]) -> str:
    return f"{len(periods)} months" if len(periods) > 1 else periods[0] if periods else "-"


def _tranche(state: TrancheState) -> list[str]:
    counts = (state.tasks, state.operators, state.open_queues, len(state.superseded))
    return [state.tranche, state.state, *(f"{n:,}" if n else "-" for n in counts), ", ".join(state.recipients) or "-"]


def _table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in (header, *rows)]
