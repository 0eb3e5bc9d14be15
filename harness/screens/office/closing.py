"""The close itself: brief, policy, checklist, escalations, findings and the audit log."""

import polars as pl
from flask import Blueprint, request

from harness.close.controls import RIGHTS
from harness.schema.state import CHECKLIST, Event
from harness.screens.office.amounts import BadField
from harness.screens.office.listing import details, listing
from harness.screens.office.prose import for_screens, in_words, refusal_on_screen
from harness.screens.office.visit import entered, fill_in, form_rows, page, required, takes, visit, warn

pages = Blueprint("closing", __name__)
FORM_LINES = 6
_LOG = {"step": pl.Int64, "actor": pl.String, "action": pl.String, "subject": pl.String, "detail": pl.String}


@pages.get("/close/brief")
def brief() -> str:
    return page("prose.html", text=for_screens(visit().text_of("task.md"), visit().shown))


@pages.get("/close/policy")
def policy() -> str:
    return page("prose.html", text=for_screens(visit().text_of("policy.md"), visit().shown))


@pages.get("/close/terms")
def terms() -> str:
    return page("terms.html", details=details(visit().tables["close"]), roles=RIGHTS)


def _check() -> str:
    if (decision := entered("decision")) != "":
        if "open" in (reply := visit().call("close_period", decision=decision)):
            warn("That month is locked, and the next is open. Read its brief.")
        elif not reply["finished"]:
            warn("The period is still open. Review the late records, and ask again.")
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
    if bool(findings) == bool(entered("clean")) and not visit().has_files:
        raise BadField("record-1", "Either name the records at fault, or tick that the month is clean.")
    figure = visit().typed(required("figure", "Give the figure to tie out."), "figure")
    visit().call("submit_findings", findings=findings, tie_out_cents=figure)
    return request.path


@pages.route("/close/findings", methods=["GET", "POST"])
@takes(_report)
def findings() -> str:
    state = visit().environment.state
    shown = None if state.tie_out_cents is None else visit().shown(state.tie_out_cents)
    if state.findings is not None:
        sent = {"figure": shown or ""} | ({} if state.findings else {"clean": "on"})
        for number, finding in enumerate(state.findings, 1):
            sent |= {f"record-{number}": finding.record, f"kind-{number}": finding.kind or ""}
        fill_in(sent)
    return page("findings.html", lines=form_rows("record", FORM_LINES), figure=shown)


@pages.get("/close/audit-log")
def audit_log() -> str:
    events = pl.DataFrame([_worded(event) for event in visit().environment.state.log], _LOG)
    return page("list.html", list=listing(events.reverse(), ("actor", "action")))


def _worded(event: Event) -> dict[str, object]:
    """Without the names of tools and of their arguments."""
    row, subject, detail = event.model_dump(), event.subject or "", event.detail or ""
    if event.action == "attempt":
        row |= {"subject": in_words(subject), "detail": refusal_on_screen(detail, visit().shown)}
    elif event.action == "check":
        status, colon, note = detail.partition(":")
        row |= {"subject": subject.replace("_", " "), "detail": in_words(status) + colon + note}
    return row
