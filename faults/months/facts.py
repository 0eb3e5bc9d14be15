"""What is settled about a month when it is cut: the days and the account that it gains, and its facts."""

from dataclasses import dataclass

from harness.schema.tables import Measure

DAYS_AFTER = 5  # The journal runs on so long after the month.
LONGEST_LAG = 7  # Days from a voucher to its bank line.
REFUNDS_ACCOUNT = "Refunds due from suppliers"  # Added to every task's chart, so that it hints at nothing.


@dataclass(frozen=True)
class MonthFacts:
    period: str
    scope: int
    scopes: int
    max_lines: int
    currency: str
    has_opening_balances: bool
    measures: list[Measure]  # The figures that make sense for these books.
    materiality_cents: int
    vouchers: int
    unique_vouchers: int
    purposes: dict[str, str]  # By account; see data/accounts.toml.
    supplied_openings: dict[str, int | None]  # For each account whose statements the operator supplied.
