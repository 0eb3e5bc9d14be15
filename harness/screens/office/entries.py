"""Journal entries: the form, the receipt, approval and reversal."""

import datetime
import re

import polars as pl
from flask import Blueprint, abort, request

from harness.close.controls import debits
from harness.schema.state import Entry
from harness.schema.submission import Adjustment, Line
from harness.schema.tables import CONTROL_ROLES, TABLES
from harness.schema.task import Task
from harness.screens.office.amounts import BadField
from harness.screens.office.ledger import SIDES, in_sides
from harness.screens.office.listing import day, details, listing
from harness.screens.office.visit import entered, fill_in, form_rows, page, required, takes, visit, warn

pages = Blueprint("entries", __name__)
FORM_LINES = 5
NO_PARTY = "No party"  # The choice for a line of receivables or payables that is meant to have none.
_TOKEN = re.compile(r"PARTY_[0-9a-f]+")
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
    date, numbers = day(entered("date"), "date"), range(1, form_rows("account", FORM_LINES) + 1)
    lines = {number: line for number in numbers if (line := _line(number))}
    if not lines:
        raise BadField("account-1", "The entry has no lines.")
    if not any(line.amount_cents for line in lines.values()):
        raise BadField(f"debit-{min(lines)}", "The entry has no amount.")
    given = [line.model_dump() for line in _with_parties(lines, date)]
    evidence = re.findall(r"(?i:files/)[^\s,;]+|\w+", entered("evidence"))
    entry = visit().call(
        "propose_journal_entry", date=date, memo=entered("memo") or None, evidence=evidence, lines=given
    )
    return _to_receipt(entry["entry_id"], entry["status"])


def _line(number: int) -> Line | None:
    account, party, debit, credit = (entered(f"{part}-{number}") for part in ("account", "party", "debit", "credit"))
    if not (account or party or debit or credit):
        return None
    if not account:
        raise BadField(f"account-{number}", f"Line {number} of the entry has no account.")
    debited = visit().typed(debit or "0", f"debit-{number}")
    credited = visit().typed(credit or "0", f"credit-{number}")
    if not (debit or credit) or (debited and credited) or min(debited, credited) < 0:
        raise BadField(f"debit-{number}", f"Line {number} needs either a debit or a credit, without a sign.")
    if (key := _one_of(visit().tables["accounts"]["account"].to_list(), account)) is None:
        raise BadField(f"account-{number}", f"The account on line {number} is not in the chart.")
    return Line.model_construct(account=key, party=party or None, amount_cents=debited - credited)


def _with_parties(lines: dict[int, Line], date: datetime.date) -> list[Line]:
    """With each party as the books spell it. Receivables and payables need one, unless the books give them none."""
    task, known, checked = Task(visit().tables), _parties(), []
    whole = task.with_parties(Adjustment.model_construct(date=date, lines=list(lines.values())))
    for number, line in zip(lines, whole.lines, strict=True):
        party, field = line.party, f"party-{number}"
        if party and party.casefold() == NO_PARTY.casefold():
            party = None
        elif party and line.account in task.by_party:
            if (party := task.party_called(party) or _one_of(known, party)) is None:
                raise BadField(field, f"The party on line {number} is in no record. Choose one from the list.")
        elif task.roles[line.account] in CONTROL_ROLES and not party:
            postings = (task.tables[name].filter(account=line.account) for name in ("journal", "opening_balances"))
            if any(rows["party"].count() for rows in postings):
                raise BadField(
                    field, f"Line {number} is on an account that is kept by party. Choose one from the list."
                )
        checked.append(line.model_copy(update={"party": party}))
    return checked


def _parties() -> list[str]:
    """All that some record names, by their display names where they have any."""
    tables, found = visit().tables, set[str]()
    if visit().has_files:
        return sorted(tables["parties"]["name"])
    for column in (column for table in tables.values() for column in table):
        if column.name in ("party", "payer", "client"):
            found.update(column.drop_nulls().unique())
        elif column.name in ("description", "text", "body"):
            found.update(_TOKEN.findall(" ".join(column.drop_nulls())))
    return sorted(found)


def _one_of(keys: list[str], typed: str) -> str | None:
    """A screen wraps a key, and so hides its spacing."""
    alike = [key for key in keys if "".join(key.casefold().split()) == "".join(typed.casefold().split())]
    return typed if typed in keys else alike[0] if len(alike) == 1 else None


@pages.route("/ledger/new-entry", methods=["GET", "POST"])
@takes(_propose)
def new_entry() -> str:
    if number := request.args.get("copy", type=int):
        fill_in(_fields(_entry(number).adjustment))
    choices = {
        "accounts": visit().tables["accounts"]["account", "name"].rows(),
        "parties": [(party, party) for party in (*_parties(), NO_PARTY)],
    }
    return page("new_entry.html", lines=form_rows("account", FORM_LINES), choices=choices)


def _fields(adjustment: Adjustment) -> dict[str, str]:
    fields = {"memo": adjustment.memo or "", "evidence": " ".join(adjustment.evidence)}
    fields["date"] = str(adjustment.date if adjustment.date >= visit().terms.period_start else visit().terms.period_end)
    names = dict(visit().tables["parties"]["party", "name"].rows()) if visit().has_files else {}
    for number, line in enumerate(adjustment.lines, 1):
        fields[f"account-{number}"], fields[f"party-{number}"] = line.account, names.get(line.party, line.party or "")
        fields[f"{'credit' if line.amount_cents < 0 else 'debit'}-{number}"] = visit().shown(abs(line.amount_cents))
    return fields


def _to_receipt(entry_id: str, status: str) -> str:
    if status == "awaiting_approval":
        warn("The entry is not posted yet. Open it, and request approval.")
    elif status == "returned":
        warn("The controller returned the entry, and it is not posted.")
    return f"/receipts/{entry_id}"


@pages.get("/receipts/ADJ<int:number>")
def receipt(number: int) -> str:
    entry = _entry(number)
    return page("receipt.html", "Receipt", "/close/approvals", entry=entry, objections=_objections(entry))


def _act(number: int) -> str:
    entry_id = _entry(number).entry_id
    if entered("do") != "reverse":
        return _to_receipt(
            entry_id, visit().call("request_approval", entry_id=entry_id, approver=entered("approver"))["status"]
        )
    visit().call("reverse_journal_entry", entry_id=entry_id, reason=required("reason", "Give a reason."))
    if any(entry_id in match.vouchers for match in visit().environment.state.matches):
        visit().call("update_reconciliation", remove=[entry_id])
        warn("The entry is reversed, and the bank match that held it is removed.")
    return f"/receipts/{entry_id}"


def _objections(entry: Entry) -> list[str | None]:
    log = visit().environment.state.log
    return [event.detail for event in log if (event.action, event.subject) == ("return", entry.entry_id)]


@pages.route("/records/ADJ<int:number>", methods=["GET", "POST"])
@takes(_act)
def show_entry(number: int) -> str:
    entry, columns = _entry(number), {name: TABLES["journal"][name] for name in ("account", "party", "amount_cents")}
    lines = pl.DataFrame([line.model_dump() for line in entry.adjustment.lines], columns)
    return page(
        "entry.html",
        f"Entry {entry.entry_id}",
        "/close/approvals",
        entry=entry,
        details=details(_frame([entry]).drop("entry_id")),
        list=listing(in_sides(lines), totals=SIDES),
        objections=_objections(entry),
    )


@pages.get("/close/approvals")
def approvals() -> str:
    found = listing(_frame(list(visit().environment.state.entries)), ("status",))
    return page("list.html", list=found, about="Your entries. Open one to ask for approval, or to reverse it.")


def _entry(number: int) -> Entry:
    months = visit().environment.state.months
    found = [entry for month in months for entry in month.entries if entry.entry_id == f"ADJ{number}"]
    return found[0] if found else abort(404)


def _frame(entries: list[Entry]) -> pl.DataFrame:
    rows = [
        (e.entry_id, e.adjustment.date, e.adjustment.memo, debits(e.adjustment), e.status, e.approved_by, e.reverses)
        for e in entries
    ]
    return pl.DataFrame(rows, _COLUMNS, orient="row")
