"""Reads parties, accounts, vouchers and bank lines from a task's tables."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

import polars as pl

from scenarios.business.records import Account, BankLine, Line, Party, Voucher


@dataclass(frozen=True, eq=False)
class Lookup:
    tables: Mapping[str, pl.DataFrame]

    @cached_property
    def parties(self) -> dict[str, Party]:
        return {token: Party(token, name) for token, name in self.tables["parties"].iter_rows()}

    @cached_property
    def accounts(self) -> dict[str, Account]:
        return {row[0]: Account(*row) for row in self.tables["accounts"].iter_rows()}

    @cached_property
    def journal(self) -> dict[str, Voucher]:
        found = {}
        for key, grouped in groupby(self.tables["journal"].iter_rows(named=True), lambda row: row["voucher_id"]):
            rows = list(grouped)
            lines = (Line(self.accounts[r["account"]], self.parties.get(r["party"]), r["amount_cents"]) for r in rows)
            found[key] = Voucher(key, rows[0]["date"], tuple(lines), rows[0]["reference"], rows[0]["memo"])
        return found

    @cached_property
    def bank_lines(self) -> dict[str, BankLine]:
        rows = self.tables["bank_lines"].select("line_id", "date", "account", "amount_cents", "party", "reference")
        return {
            key: BankLine(key, date, self.accounts[account], cents, self.parties.get(party), reference)
            for key, date, account, cents, party, reference in rows.iter_rows()
        }

    @cached_property
    def by_party(self) -> Mapping[str, list[Voucher]]:
        found = defaultdict(list)
        for voucher in self.journal.values():
            for party in voucher.parties:
                found[party.token].append(voucher)
        return found
