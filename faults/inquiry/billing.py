"""The inquiry into a month's billing: the one record at fault, and what its claim should have been."""

from typing import Any

import polars as pl

from faults.auditor.billing import Due, audit_billing, claims_due
from faults.auditor.sources import divided
from faults.inquiry.sums import Unexplained, lines_of, sums_for
from faults.policy import Policy
from harness.schema.inquiry import Inquiry, Lead, Rules, Working
from harness.schema.submission import NEW_CLAIM, Correction
from harness.schema.task import Task


def inquiry(task: Task, policy: Policy) -> Inquiry:
    answers = audit_billing(task, policy).answers
    if len(answers) != 1 or len(answers[0].errors) != 1:
        raise Unexplained
    ((effect, proof),) = answers[0].errors.items()
    (record,), due, lines = proof.records, claims_due(task), lines_of(dict(effect))
    claims = task.tables["claims"].filter(pl.col("claim_id").is_in(list(proof.evidence))).rows(named=True)
    cards = task.tables["rate_cards"]
    posted = task.month.filter(pl.col("voucher_id").is_in(list(proof.evidence)))["amount_cents"]

    services = [due[name] for name in sorted(proof.evidence) if name in due and due[name].units]
    workings = [Working(f"{{}} * {each.units}", (each.rate_cents,), each.units * each.rate_cents) for each in services]
    amounts = list(dict.fromkeys([*(each.result for each in workings), *(claim["amount_cents"] for claim in claims)]))
    for rate in sorted(set(cards["tax_millionths"]) - {0}):
        workings += [Working(f"round({{}} * {rate} / 1000000)", (a,), divided(a * rate, 10**6)) for a in amounts]
    known = [*amounts, *(working.result for working in workings), *posted]
    sums = sums_for((line.amount_cents for line in lines), known)
    used = {*(abs(line.amount_cents) for line in lines), *(cents for each in sums for cents in each.amounts)}
    used |= {cents for each in workings if each.result in used for cents in each.amounts}

    sort, corrections = _remedy(record, claims, due)
    lead = Lead(
        sort=sort,
        record=record,
        left_over=(record,),
        support=tuple(sorted(proof.evidence - {record})),
        cited=claims[0]["claim_id"] if claims else record,
        parties=(),
        workings=(*(each for each in dict.fromkeys(workings) if each.result in used), *sums),
        lines=lines,
        corrections=corrections,
    )
    return Inquiry(Rules(), [lead])


def _remedy(record: str, claims: list[dict[str, Any]], due: dict[str, Due]) -> tuple[str, tuple[Correction, ...]]:
    def fields(own: Due) -> dict[str, object]:
        return {"case_id": own.case, "units": own.units, "rate_cents": own.rate_cents}

    if record in due:
        return "unbilled", (
            Correction.model_validate({"record": NEW_CLAIM, "service_id": record, **fields(due[record])}),
        )
    if not (claim := next((claim for claim in claims if claim["claim_id"] == record), None)):
        return "misposted", ()
    right = fields(due[claim["service_id"]]) if claim["service_id"] in due else {"units": 0}
    changes = {name: value for name, value in right.items() if value != claim[name]}
    return "wrong_claim", (Correction.model_validate({"record": record, **changes}),)
