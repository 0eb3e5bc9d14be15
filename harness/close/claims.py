"""The claims of a billing task, as the preparer's corrections leave them. Nothing here knows the answer."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

import polars as pl

from harness.schema.submission import NEW_CLAIM, Correction
from harness.schema.tables import LINKED_TABLES
from harness.schema.task import Task

_FIELDS = {"service_id", "case_id", "units", "rate_cents"}


def claim_after(task: Task, earlier: Iterable[Correction]) -> str:
    """The id that a new claim takes."""
    return _claim_id(task.tables["claims"].height + sum(each.record == NEW_CLAIM for each in earlier) + 1)


def obstacle(task: Task, earlier: Sequence[Correction], correction: Correction) -> str | None:
    """Why the preparer may not make this correction."""
    if "claims" not in task.tables:
        return "this close has no claims, and no other record can be changed"
    given = _changes(correction)
    if correction.record == NEW_CLAIM:
        if given.keys() != _FIELDS:
            return "a new claim needs its service record, case, units and rate"
    elif not (
        re.fullmatch("K[0-9]{5}", correction.record) and "K00001" <= correction.record < claim_after(task, earlier)
    ):
        return "it names no claim, and the preparer may change no other record"
    for table, column in (("services", "service_id"), ("cases", "case_id")):
        if column in given and given[column] not in task.tables[table][column]:
            return "it names a service record or a case that does not exist"
    return None


def corrected(task: Task, corrections: Iterable[Correction]) -> pl.DataFrame:
    """The `claims` table. A correction of a claim that does not exist changes nothing."""
    claims = {row["claim_id"]: row for row in task.tables["claims"].iter_rows(named=True)}
    for correction in corrections:
        name = correction.record
        if name == NEW_CLAIM:
            name = _claim_id(len(claims) + 1)
            claims[name] = {"claim_id": name, "date": task.terms.period_end, "units": 0, "rate_cents": 0}
        if claim := claims.get(name):
            claim |= _changes(correction)
            claim["amount_cents"] = claim["units"] * claim["rate_cents"]
    return pl.DataFrame(list(claims.values()), LINKED_TABLES["claims"])


def billed(task: Task, corrections: Iterable[Correction]) -> Counter[tuple[str, str, int]]:
    """Units by service record, case and rate, however they are spread over claims."""
    units = Counter[tuple[str, str, int]]()
    for claim in corrected(task, corrections).iter_rows(named=True):
        units[claim["service_id"], claim["case_id"], claim["rate_cents"]] += claim["units"]
    return +units


def _changes(correction: Correction) -> dict[str, object]:
    return correction.model_dump(include=_FIELDS, exclude_none=True)


def _claim_id(number: int) -> str:
    return f"K{number:05}"
