"""Puts display names and references in place of the tokens in a spine's accounts and memos."""

import datetime
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from random import Random

from scenarios.business.names import Names
from scenarios.business.records import Account, Party
from scenarios.business.spine import Spine
from scenarios.business.trades import GENERAL, SALES, UNKNOWN, trade_of

HIDDEN = "…"  # Stands for words that de-identification removed.
_TOKEN = re.compile(r"\b(OP|PARTY|REF|TEXT)_[0-9a-f]{16}\b")
_HIDDEN_RUN = re.compile(rf"{HIDDEN}(?:\W*{HIDDEN})+")
_PARTY_TRADES = {SALES: "customer", "donations": "customer", "gains": "bank", "wages": "staff", "valuation": UNKNOWN}


@dataclass
class Display:
    names: Names
    own: Party
    trades: Mapping[str, str]  # By party's token.
    parties: dict[str, Party] = field(default_factory=dict)
    references: dict[tuple[str, Party | None], str] = field(default_factory=dict)  # By token and party.

    def party(self, token: str, trade: str = UNKNOWN) -> Party:
        if token not in self.parties:
            trade = self.trades.get(token) or party_trade(token, trade)
            self.parties[token] = self.names.party(token, trade, is_person=trade == "staff")
        return self.parties[token]

    def reference(self, token: str, party: Party | None, date: datetime.date, issuer: Party | None = None) -> str:
        """Two parties may use one number, which means nothing. `issuer` is that of an invoice."""
        if (token, party) not in self.references:
            self.references[token, party] = self.names.reference(issuer or self.own, date, of_invoice=bool(issuer))
        return self.references[token, party]

    def text(self, text: str, party: Party | None = None) -> str:
        """A reference is hidden, unless it is that of one of the party's vouchers."""

        def shown(found: re.Match[str]) -> str:
            if found[1] == "REF":
                return self.references.get((found[0], party), HIDDEN)
            return self.party(found[0]).name if found[1] == "PARTY" else self.own.name if found[1] == "OP" else HIDDEN

        return _HIDDEN_RUN.sub(HIDDEN, _TOKEN.sub(shown, text))


def party_trade(token: str, account_trade: str) -> str:
    """That of a party who is first seen on such an account."""
    trade = _PARTY_TRADES.get(account_trade, account_trade)
    return Random(token).choice(GENERAL) if trade == UNKNOWN else trade


def displayed(spine: Spine, names: Names) -> tuple[Display, dict[str, Account]]:
    """With the accounts, by their keys in the spine."""
    rows = spine.accounts.select("account", "name", "type", "role").rows()
    raw = {k: Account(k, n or k, t, r, trade_of(k, n or k, t, r, spine.facts.language)) for k, n, t, r in rows}
    display = Display(names, names.party(spine.origin.operator, "own"), _trades(spine, raw))
    accounts, keys = {}, set[str]()
    for old, account in raw.items():
        key = first = display.text(old)
        while key in keys:
            key = f"{first} ({len(keys)})"
        keys.add(key)
        name = key if account.name == old else display.text(account.name)
        is_one_partys = "PARTY_" in account.name and account.trade == SALES
        accounts[old] = Account(key, name, account.type, account.role, UNKNOWN if is_one_partys else account.trade)
    return display, accounts


def _trades(spine: Spine, accounts: Mapping[str, Account]) -> dict[str, str]:
    """A party goes by the first income or expense account that it is on, unless it is paid wages or names a bank."""
    trades: dict[str, str] = {}
    for token, key in spine.postings.select("party", "account").drop_nulls().unique(maintain_order=True).rows():
        if accounts[key].is_result and (token not in trades or accounts[key].trade == "wages"):
            trades[token] = party_trade(token, accounts[key].trade)
    for account in accounts.values():
        if account.role == "cash":
            trades |= {found[0]: "bank" for found in _TOKEN.finditer(account.name)}
    return trades
