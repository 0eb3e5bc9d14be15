"""Audits the chain from case to ledger. The governing records fix every claim and posting, so there is no search."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from faults.auditor import Answer, Audit, Proof
from faults.auditor.sources import divided
from faults.policy import Policy
from harness.schema.task import Balances, Task, combine


class Due(NamedTuple):
    case: str
    units: int
    rate_cents: int
    postings: Balances
    governing: tuple[str, ...]


class _Batch(NamedTuple):
    """The claims that one voucher posts."""

    vouchers: tuple[str, ...]
    claims: list[dict[str, Any]]
    reversal: Balances  # Of what it posted.


_NOTHING = Due("", 0, 0, {}, ())


def claims_due(task: Task) -> dict[str, Due]:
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
            tax = divided(cents * card["tax_millionths"], 10**6)
            lines = [(card["receivables_account"], wanted[0], cents + tax), (card["income_account"], None, -cents)]
            postings = task.net([*lines, (card["tax_account"], None, -tax)] if tax else lines)
            governing = name, grant_id, grant["case_id"], card["card_id"]
            due[name] = Due(grant["case_id"], units, card["rate_cents"], postings, governing)
    return due


def units_due(task: Task) -> Counter[tuple[str, str, int]]:
    """By service record, case and rate."""
    return +Counter({(name, due.case, due.rate_cents): due.units for name, due in claims_due(task).items()})


def audit_billing(task: Task, policy: Policy) -> Audit:
    """The correction is all that is due less all that was posted. It is an answer only if one record is at fault."""
    due, batches = claims_due(task), _batches(task)
    errors = list(_errors(due, batches))
    fix = combine(*(each.postings for each in due.values()), *(batch.reversal for batch in batches))
    answers = [Answer({frozenset(fix.items()): proof for proof in errors}, frozenset())] if len(errors) <= 1 else []
    return Audit(answers, frozenset(), task.tables["services"].height + task.tables["claims"].height)


def _batches(task: Task) -> list[_Batch]:
    lines, vouchers, claims = defaultdict(list), defaultdict[str, set[str]](set), defaultdict(list)
    columns = "voucher_id", "reference", "account", "party", "amount_cents"
    for voucher, reference, account, party, cents in task.month.select(columns).iter_rows():
        lines[voucher].append((account, party, -cents))
        vouchers[reference].add(voucher)
    on_income = {voucher for voucher, own in lines.items() if any(task.types[line[0]] == "income" for line in own)}
    for claim in task.tables["claims"].iter_rows(named=True):
        claims[tuple(sorted(vouchers[claim["reference"]] & on_income))].append(claim)
    return [
        _Batch(posted, own, task.net(line for voucher in posted for line in lines[voucher]))
        for posted, own in claims.items()
    ]


def _errors(due: dict[str, Due], batches: list[_Batch]) -> Iterator[Proof]:
    """Each record at fault. A voucher is judged only where all its claims are right."""
    unbilled = dict(due)
    for batch in batches:
        wrong, owed, proof = [], [], list(batch.vouchers)
        for claim in batch.claims:
            name, own = claim["claim_id"], unbilled.pop(claim["service_id"], _NOTHING)
            stated = claim["case_id"], claim["units"], claim["rate_cents"], claim["amount_cents"]
            if stated != (own.case, own.units, own.rate_cents, own.units * own.rate_cents):
                wrong.append(Proof(frozenset([name]), frozenset([name, *own.governing, *batch.vouchers])))
            owed.append(own.postings)
            proof += [name, *own.governing]
        yield from wrong
        if not wrong and combine(batch.reversal, *owed):
            yield Proof(frozenset(proof[:1]), frozenset(proof))
    yield from (Proof(frozenset([name]), frozenset(own.governing)) for name, own in unbilled.items() if own.units)
