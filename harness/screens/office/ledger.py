"""The lists and reports of the general ledger, of payables and receivables, and of every table that needs no more."""

from functools import partial

import polars as pl
from flask import Blueprint, request

from harness.schema.tables import CONTROL_ROLES, PAYMENT_RUN
from harness.schema.task import Task
from harness.screens.office.amounts import BadField
from harness.screens.office.listing import listing
from harness.screens.office.menu import PAGES, Page
from harness.screens.office.visit import page, takes, visit

pages = Blueprint("ledger", __name__)
SIDES = ("debit_cents", "credit_cents")
_BALANCES = ("opening_cents", "ordinary_vouchers_cents", "other_vouchers_cents", "closing_cents")
_SUMMED = ("opening_balances", "bank_lines", "remittances", "outstanding_items", "subledger")


def in_sides(lines: pl.DataFrame) -> pl.DataFrame:
    """With debit and credit columns in place of the signed amount."""
    cents = pl.col("amount_cents")
    debit, credit = pl.when(cents >= 0).then(cents), pl.when(cents < 0).then(-cents)
    return lines.with_columns(debit_cents=debit, credit_cents=credit).drop("amount_cents")


def _register(shown: Page, table: str) -> str:
    totals = ["amount_cents"] if table in _SUMMED else []
    return page("list.html", list=listing(visit().tables[table], shown.filters, totals, shown.hidden))


for _page in PAGES.values():
    if _page.table:
        pages.add_url_rule(_page.path, _page.table, partial(_register, _page, _page.table))


@pages.get("/ledger/journal")
def journal() -> str:
    lines = in_sides(visit().tables["journal"])
    found = listing(lines, ("account", "voucher_kind"), SIDES, hidden=("line_no", "currency", "voucher_kind"))
    return page("list.html", list=found)


@pages.get("/ledger/trial-balance")
def trial_balance() -> str:
    chart = visit().tables["accounts"]
    rows = chart.join(balances("account"), "account", "left", maintain_order="left")
    if (chart["name"] == chart["account"]).all():
        rows = rows.drop("name")
    rows = in_sides(
        rows.with_columns(pl.col(_BALANCES).fill_null(0), amount_cents=pl.col("closing_cents").replace(0, None))
    )
    rows = rows.select(pl.exclude(_BALANCES), *_BALANCES)
    found = listing(rows, ("type", "role"), (*SIDES, *_BALANCES), ("type", "role"), drill_down=True)
    about = "Debit and Credit are closing balances, with your posted entries. Elsewhere debits are positive."
    return page("list.html", list=found, about=about)


@pages.get("/parties/balances")
def party_balances() -> str:
    controls = visit().tables["accounts"].filter(pl.col("role").is_in(CONTROL_ROLES)).select("account", "role")
    rows = controls.join(balances("account", "party"), "account").sort("account", "party")
    found = listing(rows, ("role", "account"), _BALANCES)
    return page("list.html", list=found, about="The control accounts of the ledger, by party. Debits are positive.")


@pages.get("/parties/history")
def history() -> str:
    party, tables = request.args.get("party", "").strip(), visit().tables
    party = Task(tables).party_called(party) or party
    named = pl.col("party") == party
    theirs = tables["journal"].filter(pl.col("voucher_id").is_in(pl.col("voucher_id").filter(named).implode()))
    sources = {
        "Vouchers": in_sides(theirs).drop("line_no", "currency", "voucher_kind", "party"),
        "Bank lines": tables["bank_lines"].filter(named | pl.col("description").str.contains(party, literal=True)),
    }
    if not visit().has_files:
        sources["Documents"] = tables["documents"].filter(named).drop("party", "settled_through")
        sources["Coding rules"] = tables["coding_rules"].filter(named).drop("party")
    found = {title: rows for title, rows in sources.items() if party and rows.height}
    lists = {title: listing(rows, pager=f"page{number}") for number, (title, rows) in enumerate(found.items())}
    return page("history.html", party=party, lists=lists)


def _release() -> str:
    if not (payments := request.form.getlist("payment")):
        raise BadField("", "Tick the payments to release.")
    visit().call("release_payments", payments=payments)
    return request.path


@pages.route("/parties/payment-run", methods=["GET", "POST"])
@takes(_release)
def payment_run() -> str:
    return page("payment_run.html", list=listing(visit().tables[PAYMENT_RUN], totals=["amount_cents"]))


def balances(*keys: str) -> pl.DataFrame:
    """At the start of the month and at its end, with what moved in between."""
    tables, terms, cents = visit().tables, visit().terms, pl.col("amount_cents")
    lines = pl.concat(
        [tables["journal"].filter(pl.col("date") <= terms.period_end), tables["opening_balances"]], how="diagonal"
    )
    within, ordinary = (pl.col("date") >= terms.period_start).fill_null(False), pl.col("voucher_kind") == "ordinary"
    parts = (cents.filter(~within), cents.filter(within & ordinary), cents.filter(within & ~ordinary), cents)
    return lines.group_by(keys).agg(part.sum().alias(name) for name, part in zip(_BALANCES, parts, strict=True))
