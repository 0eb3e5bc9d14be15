"""Audits the chain from case to ledger. The governing records fix every claim and posting, so there is no search."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from faults.auditor import Answer, Audit, Proof
from faults.policy import Policy
from harness.task import Balances, Task, combine


class _Due(NamedTuple):
    case: str
    units: int
    rate_cents: int
    postings: Balances
    governing: tuple[str, ...]


def _due(task: Task) -> dict[str, _Due]:
    """By service record."""
    tables, due = task.tables, {}
    payers = dict(tables["cases"].select("case_id", "payer").iter_rows())
    grants = {row["authorisation_id"]: row for row in tables["authorisations"].iter_rows(named=True)}
    left = {name: grant["units"] - grant["used_units"] for name, grant in grants.items()}
    cards, excepted = tables["rate_cards"].sort("first_day").rows(named=True), set(tables["known_exceptions"]["record"])
    for name, grant_id, date, units, _ in tables["services"].sort("date", "service_id").iter_rows():
        grant = grants[grant_id]
        units = max(min(units, left[grant_id]), 0) if grant["first_day"] <= date <= grant["last_day"] else 0
        left[grant_id] -= units
        if name not in excepted:
            wanted = payers[grant["case_id"]], grant["service"]
            card = [c for c in cards if (c["payer"], c["service"]) == wanted and c["first_day"] <= date][-1]
            cents = units * card["rate_cents"]
            postings = task.net(
                [(card["receivables_account"], wanted[0], cents), (card["income_account"], None, -cents)]
            )
            governing = name, grant_id, grant["case_id"], card["card_id"]
            due[name] = _Due(grant["case_id"], units, card["rate_cents"], postings, governing)
    return due


def units_due(task: Task) -> Counter[tuple[str, str, int]]:
    """By service record, case and rate."""
    return +Counter({(name, due.case, due.rate_cents): due.units for name, due in _due(task).items()})


def audit_billing(task: Task, policy: Policy) -> Audit:
    errors = list(_errors(task))
    by_effect = {frozenset(fix.items()): Proof(frozenset([name]), frozenset(proof)) for name, fix, proof in errors}
    answers = [Answer(by_effect, frozenset())] if len(errors) <= 1 else []
    return Audit(answers, frozenset(), task.tables["services"].height + task.tables["claims"].height)


def _errors(task: Task) -> Iterator[tuple[str, Balances, list[str]]]:
    """The record at fault, the effect of its correction, and the records that prove it."""
    unbilled, lines, vouchers = _due(task), defaultdict(list), defaultdict[str, set[str]](set)
    columns = "voucher_id", "reference", "account", "party", "amount_cents"
    for voucher, reference, account, party, cents in task.month.select(columns).iter_rows():
        lines[voucher].append((account, party, -cents))
        vouchers[reference].add(voucher)
    on_income = {voucher for voucher, own in lines.items() if any(task.types[line[0]] == "income" for line in own)}
    for name, case, service, _, units, rate, cents, reference in task.tables["claims"].iter_rows():
        due, posted = unbilled.pop(service, _Due(case, 0, rate, {}, ())), sorted(vouchers[reference] & on_income)
        fix = combine(due.postings, task.net(line for voucher in posted for line in lines[voucher]))
        if (case, units, rate, cents) != (*due[:3], due.units * due.rate_cents):
            yield name, fix, [name, *due.governing, *posted]
        elif fix:
            yield (*posted, name)[0], fix, [name, *due.governing, *posted]
    yield from ((name, due.postings, list(due.governing)) for name, due in unbilled.items() if due.units)
