"""Released tasks whose month was restated afterwards. Their tranche stays as it is, and so does their grading."""

from dataclasses import dataclass

from books.problems import BadInput
from pipeline.intake.book_months import book_months
from pipeline.registers.releases import releases
from pipeline.registers.roster import readable_operators
from pipeline.workspace.home import Workspace


@dataclass(frozen=True)
class Superseded:
    tranche: str
    operator: str
    period: str
    tasks: list[str]

    def __str__(self) -> str:
        return f"{self.operator} restated {self.period}, which supersedes {len(self.tasks):,} tasks of {self.tranche}"


def superseded(workspace: Workspace, token: str | None = None) -> list[Superseded]:
    """Of one operator, or of all."""
    released, found = releases(workspace), []
    for operator in readable_operators(workspace):
        parts = {label: r.operators[operator.token] for label, r in released.items() if operator.token in r.operators}
        if not parts or token not in (None, operator.token):
            continue
        try:
            today = book_months(workspace, operator, {period for part in parts.values() for period in part.months})
        except BadInput:
            continue  # A build reports exports that cannot be read.
        found += [
            Superseded(label, operator.token, period, month.tasks)
            for label, part in parts.items()
            for period, month in part.months.items()
            if month.fingerprint != today.fingerprints[period]
        ]
    return found
