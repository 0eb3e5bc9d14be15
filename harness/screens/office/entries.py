"""Journal entries: the form, the receipt, approval and reversal."""

import polars as pl
from flask import Blueprint, abort

from harness.close.controls import debits
from harness.schema.state import Entry
from harness.schema.tables import TABLES
from harness.screens.office.amounts import BadField
from harness.screens.office.ledger import SIDES, in_sides
from harness.screens.office.listing import Cell, day, details, listing
from harness.screens.office.visit import entered, form_rows, page, record_ids, required, takes, visit

pages = Blueprint("entries", __name__)
FORM_LINES = 5
_COLUMNS = {
    "entry_id": pl.String,
    "date": pl.Date,
    "memo": pl.String,
    "amount_cents": pl.Int64,
    "status": pl.String,
    "approved_by": pl.String,
    "reverses": pl.String,
}


def _propose() -> str | None:
    if entered("do") == "add":
        return None
    date = day(entered("date"), "date")
    lines = [line for number in range(1, form_rows("account", FORM_LINES) + 1) if (line := _line(number))]
    if not lines:
        raise BadField("account-1", "The entry has no lines.")
    evidence = record_ids(entered("evidence"))
    entry = visit().call(
        "propose_journal_entry", date=date, memo=entered("memo") or None, evidence=evidence, lines=lines
    )
    return f"/receipts/{entry['entry_id']}"


def _line(number: int) -> dict[str, object] | None:
    account, party, debit, credit = (entered(f"{part}-{number}") for part in ("account", "party", "debit", "credit"))
    if not (account or party or debit or credit):
        return None
    if not account:
        raise BadField(f"account-{number}", f"Line {number} of the entry has no account.")
    debited = visit().typed(debit or "0", f"debit-{number}")
    credited = visit().typed(credit or "0", f"credit-{number}")
    if not (debit or credit) or (debited and credited) or min(debited, credited) < 0:
        raise BadField(f"debit-{number}", f"Line {number} needs either a debit or a credit, without a sign.")
    return {"account": _in_chart(account), "party": party or None, "amount_cents": debited - credited}


def _in_chart(typed: str) -> str:
    """A screen wraps a key, and so hides its spacing. What fits no single account is left for the tool to refuse."""
    keys = visit().tables["accounts"]["account"].to_list()
    alike = [key for key in keys if "".join(key.casefold().split()) == "".join(typed.casefold().split())]
    return alike[0] if len(alike) == 1 else typed


@pages.route("/ledger/new-entry", methods=["GET", "POST"])
@takes(_propose)
def new_entry() -> str:
    return page("new_entry.html", lines=form_rows("account", FORM_LINES))


@pages.get("/receipts/ADJ<int:number>")
def receipt(number: int) -> str:
    entry_id = _entry(number).entry_id
    text = "This confirms only that the request arrived. Open the entry to see whether it is posted."
    return page("notice.html", "Receipt", "/close/approvals", text=text, link=Cell(entry_id, f"/records/{entry_id}"))


def _act(number: int) -> str:
    entry_id = _entry(number).entry_id
    if entered("do") == "reverse":
        visit().call("reverse_journal_entry", entry_id=entry_id, reason=required("reason", "Give a reason."))
    else:
        visit().call("request_approval", entry_id=entry_id, approver=entered("approver"))
    return f"/receipts/{entry_id}"


@pages.route("/records/ADJ<int:number>", methods=["GET", "POST"])
@takes(_act)
def show_entry(number: int) -> str:
    entry, columns = _entry(number), {name: TABLES["journal"][name] for name in ("account", "party", "amount_cents")}
    lines = pl.DataFrame([line.model_dump() for line in entry.adjustment.lines], columns)
    log = visit().environment.state.log
    return page(
        "entry.html",
        f"Entry {entry.entry_id}",
        "/close/approvals",
        entry=entry,
        details=details(_frame([entry]).drop("entry_id")),
        list=listing(in_sides(lines), totals=SIDES),
        objections=[event.detail for event in log if (event.action, event.subject) == ("return", entry.entry_id)],
    )


@pages.get("/close/approvals")
def approvals() -> str:
    found = listing(_frame(list(visit().environment.state.entries)), ("status",))
    return page("list.html", list=found, about="Your entries. Open one to ask for approval, or to reverse it.")


def _entry(number: int) -> Entry:
    found = [entry for entry in visit().environment.state.entries if entry.entry_id == f"ADJ{number}"]
    return found[0] if found else abort(404)


def _frame(entries: list[Entry]) -> pl.DataFrame:
    rows = [
        (e.entry_id, e.adjustment.date, e.adjustment.memo, debits(e.adjustment), e.status, e.approved_by, e.reverses)
        for e in entries
    ]
    return pl.DataFrame(rows, _COLUMNS, orient="row")
