"""Charts of accounts, and lists of parties."""

import polars as pl

from books.chart import declared_class
from books.export import Export
from books.readers.tabular.rows import Rows, all_empty, names_total

_FOOTER = r"(?i)^(accrual|cash) basis|^(mon|tues|wednes|thurs|fri|satur|sun)day, "


def read_accounts(rows: Rows) -> Export:
    rows.derive(account=pl.coalesce("account", "account_name"))
    is_layout = all_empty("type") & (names_total("account") | pl.col("account").str.contains(_FOOTER))
    rows.keep(~is_layout)
    add_accounts(rows)
    return rows.reading.export(rows.layout.preset.format)


def add_accounts(rows: Rows) -> None:
    rows.report_spoilt("account")
    for account, name, stated, line in rows.frame.select("account", "account_name", "type", "line").iter_rows():
        kind, role = declared_class(stated or "")
        rows.reading.add("accounts", account=account, name=name, type=kind, role=role, line=line)


def read_parties(rows: Rows) -> Export:
    person = pl.concat_str("forename", "surname", separator=" ", ignore_nulls=True).replace("", None)
    rows.derive(name=pl.coalesce("party", person), person=person)
    rows.keep(~pl.col("name").str.contains(_FOOTER))
    rows.reading.extend("parties", rows.frame)
    rows.reading.name("party", *rows.frame["person"].drop_nulls())
    return rows.reading.export(rows.layout.preset.format)
