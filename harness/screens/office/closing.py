"""The close itself: brief, policy, checklist, escalations, findings and the audit log."""

import polars as pl
from flask import Blueprint, request

from harness.close.controls import RIGHTS
from harness.schema.state import CHECKLIST
from harness.screens.office.amounts import BadField
from harness.screens.office.listing import details, listing
from harness.screens.office.visit import entered, form_rows, page, required, takes, visit

pages = Blueprint("closing", __name__)
FORM_LINES = 6
_LOG = {"step": pl.Int64, "actor": pl.String, "action": pl.String, "subject": pl.String, "detail": pl.String}


@pages.get("/close/brief")
def brief() -> str:
    return page("prose.html", text=visit().text_of("task.md"), is_brief=True)


@pages.get("/close/policy")
def policy() -> str:
    return page("prose.html", text=visit().text_of("policy.md"), is_brief=False)


@pages.get("/close/terms")
def terms() -> str:
    return page("terms.html", details=details(visit().tables["close"]), roles=RIGHTS)


def _check() -> str:
    if (decision := entered("decision")) != "":
        visit().call("close_period", decision=decision)
    elif items := list(CHECKLIST) if entered("do") == "all" else request.form.getlist("item"):
        status = "done" if entered("do") == "all" else entered("do")
        visit().call("update_checklist", items=items, status=status, note=entered("note") or None)
    else:
        raise BadField("", "Tick the items to mark.")
    return request.path


@pages.route("/close/checklist", methods=["GET", "POST"])
@takes(_check)
def checklist() -> str:
    return page("checklist.html", labels=CHECKLIST)


def _escalate() -> str:
    if withdrawn := entered("withdraw"):
        visit().call("escalate", record=withdrawn, reason="Withdrawn by the preparer", withdraw=True)
    else:
        record, reason = required("record", "Give the record to escalate."), required("reason", "Give a reason.")
        visit().call("escalate", record=record, reason=reason)
    return request.path


@pages.route("/close/escalations", methods=["GET", "POST"])
@takes(_escalate)
def escalations() -> str:
    return page("escalations.html")


def _report() -> str | None:
    if entered("do") == "add":
        return None
    numbers = [
        n for n in range(1, form_rows("record", FORM_LINES) + 1) if entered(f"record-{n}") or entered(f"kind-{n}")
    ]
    findings = [
        {"record": required(f"record-{n}", f"Finding {n} names no record."), "kind": entered(f"kind-{n}") or None}
        for n in numbers
    ]
    if bool(findings) == bool(entered("clean")):
        raise BadField("record-1", "Either name the records at fault, or tick that the month is clean.")
    figure = visit().typed(required("figure", "Give the figure to tie out."), "figure")
    visit().call("submit_findings", findings=findings, tie_out_cents=figure)
    return request.path


@pages.route("/close/findings", methods=["GET", "POST"])
@takes(_report)
def findings() -> str:
    figure = visit().environment.state.tie_out_cents
    shown = None if figure is None else visit().shown(figure)
    return page("findings.html", lines=form_rows("record", FORM_LINES), figure=shown)


@pages.get("/close/audit-log")
def audit_log() -> str:
    events = pl.DataFrame([event.model_dump() for event in visit().environment.state.log], _LOG)
    return page("list.html", list=listing(events.reverse(), ("actor", "action")))
