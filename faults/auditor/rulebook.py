"""What the policy and the coding rules ask of a voucher: which evidence it must have, and which accounts it may use."""

from collections import defaultdict
from typing import NamedTuple

from faults.auditor.items import OnAccount, OnDocument, OnSchedule, Place
from faults.policy import Policy
from harness.schema.tables import RESULT_TYPES
from harness.schema.task import Task

EntryLine = tuple[str, str | None, int]  # account, party, cents
Waived = tuple[str | None, ...]  # A voucher's known exceptions: each a cash account, or None for its document.


class Ruling(NamedTuple):
    wants: list[tuple[Place, int]]  # Where its evidence must be, and for how much.
    allowed: dict[str, str]  # The coding rules that cover it, by account.
    is_miscoded: bool


def net_of(lines: tuple[EntryLine, ...]) -> dict[str, int]:
    totals = defaultdict[str, int](int)
    for account, _, cents in lines:
        totals[account] += cents
    return {account: cents for account, cents in totals.items() if cents}


class Rulebook:
    def __init__(self, task: Task, policy: Policy) -> None:
        self._policy, self._types = policy, task.types
        self.cash = {account for account, role in task.roles.items() if role == "cash"}
        self._results = {account for account, kind in task.types.items() if kind in RESULT_TYPES}
        self.costs = self._results | set(filter(None, [policy.capital_account]))
        self.taxes = {account for account, role in task.roles.items() if role == "tax"} - self.costs
        self._scheduled = set(task.tables["schedules"]["balance_account"])
        self._bank_items = {policy.charges_account: "charge", policy.interest_account: "interest"}
        self.rules: dict[tuple[str | None, str], dict[str, str]] = {}
        for rule_id, party, applies_to, account in task.tables["coding_rules"].iter_rows():
            self.rules.setdefault((party, applies_to), {})[account] = rule_id
        self._rulings: dict[object, Ruling] = {}

    def ruling(self, party: str | None, lines: tuple[EntryLine, ...], waived: Waived) -> Ruling:
        """Kept, since tasks with the same rules have nearly all their vouchers in common."""
        key = party, lines, waived
        return self._rulings.get(key) or self._rulings.setdefault(key, self._ruling(*key))

    def _ruling(self, party: str | None, lines: tuple[EntryLine, ...], waived: Waived) -> Ruling:
        net = net_of(lines)
        wants = self._wants(party, net, waived)
        place = wants[-1][0] if wants else None
        if isinstance(place, OnDocument):
            allowed, coded = self.rules.get((party, "document"), {}), net.keys() & self._results
        elif isinstance(place, OnAccount) and not place.kind and None not in waived:
            allowed = self.rules.get((party, "bank_line"), {})
            coded = net.keys() - self.cash - {self._policy.refunds_account}
        else:
            return Ruling(wants, {}, False)
        return Ruling(wants, allowed, bool(allowed and coded.difference(allowed)))

    def _wants(self, party: str | None, net: dict[str, int], waived: Waived) -> list[tuple[Place, int]]:
        kind = None
        if len(net) == 2:
            for account, other in (tuple(net), tuple(net)[::-1]):
                if other in self.cash and account in self._bank_items:
                    kind = self._bank_items[account]
                elif other in self._scheduled and self._types[account] == "expense":
                    return [(OnSchedule(account, other), net[account])]
        costs, others, cost, tax = [], [], 0, 0
        for account, cents in net.items():
            if account in self.costs:
                cost += cents
                costs.append(account)
            elif account in self.taxes:
                tax += cents
            else:
                others.append(account)
        wants: list[tuple[Place, int]]
        wants = [(OnAccount(a, kind), net[a]) for a in others if a in self.cash and a not in waived]
        if cost and cost * tax >= 0 and not kind and None not in waived:
            capital = cost > 0 and costs == [self._policy.capital_account]
            wants.append((OnDocument(party, others[0] if len(others) == 1 else None, tax, capital), cost))
        return wants
