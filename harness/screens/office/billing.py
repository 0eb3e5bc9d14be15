"""The form that corrects a claim. Only a close with linked records has it."""

import re

from flask import Blueprint

from harness.screens.office.amounts import BadField
from harness.screens.office.visit import entered, page, required, takes, visit

pages = Blueprint("billing", __name__)


def _correct() -> str:
    record = required("record", "Give the claim to correct, or NEW to raise one.")
    if not re.fullmatch(r"[0-9]{0,7}", units := entered("units")):
        raise BadField("units", "Units are a whole number.")
    done = visit().call(
        "correct_record",
        record=record,
        service_id=entered("service") or None,
        case_id=entered("case") or None,
        units=int(units) if units else None,
        rate_cents=visit().typed(entered("rate"), "rate") if entered("rate") else None,
        reason=required("reason", "Give a reason."),
    )
    return f"/records/{done['claim_id']}"


@pages.route("/billing/correct", methods=["GET", "POST"])
@takes(_correct)
def correct() -> str:
    return page("correct.html")
