"""Who the books name: the party column, and the parts of account names that are somebody."""

import re
from collections.abc import Iterator
from itertools import pairwise

import polars as pl

from books.vocabulary import vocabulary, words_of

_HOLDS_PARTIES = re.compile(r"(?i)receivable|payable|debtor|creditor|reimburs|customer|client|supplier|vendor|donor")
_HOLDS_BANKS = re.compile(r"(?i)bank|card|loan|mortgage|checking|savings")


def named_parties(postings: pl.DataFrame, accounts: pl.DataFrame) -> list[str]:
    """In order of first appearance, so that a later name never takes over an earlier one's mentions."""
    in_accounts = [name for row in accounts.select("account", "type").iter_rows() for name in _in_account(*row)]
    return list(dict.fromkeys([*postings["party"].drop_nulls().unique(maintain_order=True), *in_accounts]))


def _in_account(account: str, kind: str) -> Iterator[str]:
    """Below a parent such as Receivable, any part is a party. Elsewhere on the balance sheet, an unknown one is."""
    known, parts = vocabulary(), [part.strip() for part in account.split(":")]
    on_balance_sheet = kind in ("asset", "liability", "equity")
    for parent, part in pairwise(parts):
        if known.is_generic(part) or " ".join(words_of(part)) in known.phrases:
            continue
        if _HOLDS_PARTIES.search(parent):
            yield part
        elif on_balance_sheet and (_HOLDS_BANKS.search(parent) or not known.standalone.issuperset(words_of(part))):
            yield _without_terms(part)


def _without_terms(part: str) -> str:
    """The name inside a part such as "Acme Savings 2"."""
    words = part.split()
    naming = [index for index, word in enumerate(words) if not vocabulary().generic.issuperset(words_of(word))]
    name = " ".join(words[naming[0] : naming[-1] + 1]) if naming else part
    return part if vocabulary().standalone.issuperset(words_of(name)) else name
