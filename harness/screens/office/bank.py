"""The bank reconciliation: ticking lines against vouchers, entering matches in bulk, and undoing them."""

import polars as pl
from flask import Blueprint, request

from harness.grading.clearing import cash_items
from harness.schema.tables import TABLES
from harness.schema.task import Task
from harness.screens.office.amounts import BadField
from harness.screens.office.listing import listing
from harness.screens.office.records import table_of
from harness.screens.office.visit import entered, page, record_ids, takes, visit

pages = Blueprint("bank", __name__)


def _tick() -> str:
    lines, vouchers = request.form.getlist("line"), request.form.getlist("voucher")
    if entered("do") == "outstanding":
        if not lines and not vouchers:
            raise BadField("", "Tick the records that are outstanding.")
        visit().call("update_reconciliation", outstanding=[*lines, *vouchers])
    elif lines and vouchers:
        visit().call("update_reconciliation", matches=[{"bank_lines": lines, "vouchers": vouchers}])
    else:
        raise BadField("", "Tick at least one bank line and one voucher.")
    return request.full_path


@pages.route("/bank/reconcile", methods=["GET", "POST"])
@takes(_tick)
def reconcile() -> str:
    tables, state = visit().tables, visit().environment.state
    accounts = dict(tables["bank_lines"].select("line_id", "account").iter_rows())
    # A transfer is one voucher on two accounts, and each side is matched by itself.
    cleared = {(v, accounts[line]) for match in state.matches for line in match.bank_lines for v in match.vouchers}
    brought, start = tables["outstanding_items"].rows(), visit().terms.period_start
    items = [*brought, *(tuple(item) for item in cash_items(Task(tables)) if item.date >= start)]
    vouchers = pl.DataFrame(
        [item for item in items if item[:2] not in cleared], TABLES["outstanding_items"], orient="row"
    )
    lines = tables["bank_lines"].filter(~pl.col("line_id").is_in([b for m in state.matches for b in m.bank_lines]))
    sides = {
        "line": lines.select(
            "line_id", "date", "party", "items", "amount_cents", "account", "reference", "description"
        ),
        "voucher": vouchers.select(pl.col("item_id").alias("record"), pl.exclude("item_id")),
    }
    hidden = ("account", "reference", "description")
    lists = {side: listing(rows, ("account",), ("amount_cents",), hidden, side) for side, rows in sides.items()}
    return page("reconcile.html", lists=lists)


def _import() -> str:
    matches = []
    for number, text in enumerate(request.form.get("matches", "").splitlines(), 1):
        if records := record_ids(text):
            lines = [record for record in records if table_of(record) == "bank_lines"]
            if not 0 < len(lines) < len(records):
                raise BadField("matches", f"Line {number} needs at least one bank line and one voucher.")
            matches.append({"bank_lines": lines, "vouchers": [record for record in records if record not in lines]})
    outstanding = record_ids(entered("outstanding"))
    if not matches and not outstanding:
        raise BadField("matches", "Give some matches, or some records that are outstanding.")
    visit().call("update_reconciliation", matches=matches, outstanding=outstanding)
    return "/bank/reconciliation"


@pages.route("/bank/batch", methods=["GET", "POST"])
@takes(_import)
def batch() -> str:
    return page("batch.html")


def _remove() -> str:
    if not (records := request.form.getlist("record")):
        raise BadField("", "Tick the rows to remove.")
    visit().call("update_reconciliation", remove=records)
    return request.full_path


@pages.route("/bank/reconciliation", methods=["GET", "POST"])
@takes(_remove)
def reconciliation() -> str:
    state = visit().environment.state
    rows = [(line, "matched", " ".join(match.vouchers)) for match in state.matches for line in match.bank_lines]
    rows += [(record, "outstanding", "") for record in state.outstanding]
    frame = pl.DataFrame(rows, dict.fromkeys(("record", "status", "vouchers"), pl.String), orient="row")
    return page("reconciliation.html", list=listing(frame, ("status",)))
