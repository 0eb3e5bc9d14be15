"""Makes a `service_to_billing` task: the ledger and the operator's linked records, with one fault between them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from random import Random

import polars as pl

from faults.evidence.month_with_evidence import MonthWithEvidence
from faults.injector.drafting import Draft, Unsuitable
from faults.injector.inject import record_of
from faults.injector.linked_kinds import BILLING, LINKED_KINDS
from faults.injector.presenting import present, source_books
from faults.injector.targets import FaultTarget
from faults.linked.billed import Billing, billing_of
from faults.linked.slips import SLIPS, Slip, target_chains
from faults.months.chains import Claim
from faults.months.month import Month
from faults.rows import frame, record_id
from harness.schema.records import Evidence, Fault, Oracle, Record
from harness.schema.submission import NEW_CLAIM, Adjustment, Correction, Finding, Line, Submission
from harness.schema.tables import LINKED_TABLES, TABLES, Measure
from harness.schema.task import Task

_BOOKS = ("close", "accounts", "opening_balances", "journal")  # Derived evidence would give the clean amounts away.
_KEYS = {"cases": "case", "authorisations": "authorisation", "services": "service_record", "case_messages": "message"}
Ids = Mapping[str, Mapping[object, str]]  # By table and private key.


def targets(month: Month) -> dict[str, list[str]]:
    """A month whose claims can take no fault has one target all the same, so that the build's report says why."""
    if "services" not in month.frames or month.frames["services"].is_empty():
        return {}
    if (billing := billing_of(month)).obstacle:
        return {next(iter(SLIPS)): [month.facts.period]}
    return {kind: [chain.key for chain in chains] for kind, chains in target_chains(billing).items()}


def inject(scene: MonthWithEvidence, site: FaultTarget, instance_id: str, random: Random) -> tuple[Task, Record]:
    """Raises Unsuitable."""
    month, billing = scene.month, billing_of(scene.month)
    if billing.obstacle:
        raise Unsuitable(billing.obstacle)
    measures: list[Measure] = [each for each in month.facts.measures if each in ("net_result", "receivables")]
    measure, summary = random.choice(measures), LINKED_KINDS[site.kind].summary
    slip = SLIPS[site.kind](billing, next(chain for chain in billing.priced if chain.key == site.voucher), random)
    shown = present(Draft(scene), instance_id, BILLING, measure, random, slip.edits)

    claims = [chain.claim for chain in billing.billed if chain.claim != slip.right]
    claims = sorted([*claims, *filter(None, [slip.shown])], key=lambda claim: (claim.date, claim.key))
    ids = _ids(month, claims)
    tables = {name: shown.task.tables[name] if name in _BOOKS else frame(name, ()) for name in TABLES}
    task = Task(tables | _tables(billing, claims, ids))

    chain, claim = slip.chain, slip.shown and ids["claims"][slip.shown.key]
    service, vouchers = ids["services"][chain.key], [shown.ids[voucher.key] for voucher in slip.edits[-1].shown[-1:]]
    at_fault = vouchers[0] if slip.shown == slip.right else claim or service
    governing = ids["authorisations"][chain.service["authorisation"]], ids["cases"][chain.case]
    card = ids["rate_cards"][chain.payer, chain.code, chain.card["first_day"]]
    fault = Fault(
        kind=site.kind,
        affected_voucher=at_fault,
        also_accepted=[service] if site.kind == "outside_authorisation" else [],
        evidence=[*filter(None, [claim]), service, *governing, card, *vouchers],
    )
    fix = task.effect(line for edit in slip.edits for line in edit.fix(month.end))
    lines = [Line(account=account, party=party, amount_cents=cents) for (account, party), cents in fix.items()]
    expected = source_books(month, measure).figure({})
    reference = Submission(
        instance_id=instance_id,
        findings=[Finding(record=at_fault, kind=site.kind)],
        tie_out_cents=expected,
        adjustments=[Adjustment(date=month.end, memo=summary, evidence=fault.evidence[:1], lines=lines)],
        corrections=_corrections(slip, ids, summary),
    )
    oracle = Oracle(
        measure=measure,
        expected_cents=expected,
        restores_source=True,
        reference_submission=reference,
        may_escalate=[*task.tables["known_exceptions"]["record"], *task.tables["case_messages"]["note_id"]],
        cites_by_entry=True,
        grades_checklist=True,
    )
    record = record_of(replace(scene, labels=Evidence(linked_records="supplied")), shown, [fault], oracle)
    kept = {"kept_columns": sorted(set(task.tables["record_details"]["name"].drop_nulls()))}
    return task, record.model_copy(update={"source": record.source.model_copy(update=kept)})


def _corrections(slip: Slip, ids: Ids, reason: str) -> list[Correction]:
    def fields(claim: Claim) -> dict[str, object]:
        links = {"service_id": ids["services"].get(claim.service_record), "case_id": ids["cases"][claim.case]}
        return {**links, "units": claim.units, "rate_cents": claim.rate_cents}

    right, shown = fields(slip.right) if slip.right else {"units": 0}, fields(slip.shown) if slip.shown else {}
    changes = {name: value for name, value in right.items() if value != shown.get(name)}
    record = ids["claims"][slip.shown.key] if slip.shown else NEW_CLAIM
    return [Correction.model_validate({"record": record, "reason": reason, **changes})] if changes else []


def _ids(month: Month, claims: Sequence[Claim]) -> Ids:
    """Given after the fault and in order, so that they show no gap and no insertion."""
    keys: dict[str, Iterable[object]] = {table: month.frames[table][key] for table, key in _KEYS.items()}
    keys["claims"] = [claim.key for claim in claims]
    keys["rate_cards"] = month.frames["rate_cards"].select("payer", "service", "first_day").rows()
    return {table: {key: record_id(table, n) for n, key in enumerate(keys[table], 1)} for table in keys}


def _tables(billing: Billing, claims: Sequence[Claim], ids: Ids) -> dict[str, pl.DataFrame]:
    frames, cases, grants, services = billing.month.frames, ids["cases"], ids["authorisations"], ids["services"]
    details = frames["linked_details"].select(
        "table", "record", "name", pl.coalesce("party", "reference", "text", "figure")
    )
    rows: dict[str, Iterable[tuple[object, ...]]] = {
        "cases": ((cases[key], *rest) for key, *rest in frames["cases"].rows()),
        "authorisations": ((grants[key], cases[case], *rest) for key, case, *rest in frames["authorisations"].rows()),
        "services": ((services[key], grants[grant], *rest) for key, grant, *rest in frames["services"].rows()),
        "claims": (
            (ids["claims"][key], cases[case], services.get(service), date, units, rate, units * rate, reference)
            for key, case, service, date, units, rate, reference in claims
        ),
        "rate_cards": (
            (ids["rate_cards"][row[:3]], *row, *billing.coding(*row[:2])) for row in frames["rate_cards"].rows()
        ),
        "case_messages": (
            (ids["case_messages"][key], cases[case], *rest) for key, case, *rest in frames["case_messages"].rows()
        ),
        # A claim's own details stay out: the one that is added would have none.
        "record_details": sorted(
            (ids[table][key], name, value)
            for table, key, name, value in details.drop_nulls().rows()
            if table != "claims" and key in ids[table]
        ),
    }
    whole = {chain.key for chain in (*billing.billed, *billing.unbillable)}
    excepted = frame("known_exceptions", ((name, "claims", None) for key, name in services.items() if key not in whole))
    tables = {name: pl.DataFrame(list(rows[name]), schema, orient="row") for name, schema in LINKED_TABLES.items()}
    return tables | {"known_exceptions": excepted}
