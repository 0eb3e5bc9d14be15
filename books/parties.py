"""Who the books name: the party column, and the parts of account names that are somebody."""

import re
from collections.abc import Iterator

import polars as pl

from books.vocabulary import vocabulary, words_of

_HOLDS_PARTIES = re.compile(
    r"(?i)receivable|payable|debtor|creditor|reimburs|loan|customer|client|supplier|vendor|donor"
)


def named_parties(postings: pl.DataFrame, accounts: pl.DataFrame) -> list[str]:
    """In order of first appearance, so that a later name never takes over an earlier one's mentions."""
    in_accounts = [name for row in accounts.select("account", "type").iter_rows() for name in _in_account(*row)]
    return list(dict.fromkeys([*postings["party"].drop_nulls().unique(maintain_order=True), *in_accounts]))


def _in_account(account: str, kind: str) -> Iterator[str]:
    """Below a parent such as Receivable, any part is a party. Elsewhere on the balance sheet, an unknown one is."""
    known = vocabulary()
    parts = account.split(":")
    for depth, part in enumerate(parts[1:], 1):
        name = _without_terms(part)
        unknown = not known.standalone.issuperset(words_of(name))
        if name and _HOLDS_PARTIES.search(parts[depth - 1]) and not known.grammar.issuperset(words_of(name)):
            yield part.strip()
        elif unknown and kind in ("asset", "liability", "equity"):
            yield name


def _without_terms(part: str) -> str:
    """The name inside a part such as "Acme Savings 2"."""
    known = vocabulary()
    if " ".join(words_of(part)) in known.phrases:
        return ""
    words = part.split()
    naming = [index for index, word in enumerate(words) if not known.is_generic(word)]
    return " ".join(words[naming[0] : naming[-1] + 1]) if naming else ""
