"""De-identifies an operator's books, column by column, and checks that nothing else changed."""

from collections.abc import Callable, Mapping, Sequence

import polars as pl

from books.operator import Operator
from books.parties import named_parties
from books.tables import ACCOUNTS, POSTINGS, Books, Column
from books.vocabulary import vocabulary, words_of
from deid.names import Names, known_names
from deid.text import rewrite
from deid.tokens import Vault


def deidentify(books: Books, operator: Operator, vault: Vault, reported: Sequence[str] = ()) -> Books:
    """`reported` are phrases that a reviewer has called leaks."""
    postings, known = books.postings, vocabulary()
    declared = {
        **dict.fromkeys([operator.name, *operator.other_names], vault.operator),
        **{name: vault.token("PARTY", name) for name in operator.identities},
    }
    parties = {
        name: declared.get(name) or vault.token("PARTY", name) for name in named_parties(postings, books.accounts)
    }
    denied = {text: parties.get(text) or vault.token("TEXT", text) for text in [*reported, *sorted(known.brands)]}
    identities = {name: token for name, token in parties.items() if not known.is_generic(name)}
    # "Office Supplies" may be a category or a firm. It stays as an account's name, and goes from memos.
    doubtful = {name: token for name, token in parties.items() if name not in identities and len(name.split()) > 1}
    references = postings["reference"].drop_nulls().unique(maintain_order=True)
    citable = {text: vault.token("REF", text) for text in references if _can_be_cited(text)}

    dates = postings["date"].dt.year()
    years = range(dates[0], dates[-1] + 1)
    in_accounts = known_names(declared | identities | denied, {})
    in_memos = known_names(declared | identities | doubtful | denied, citable)
    accounts = _account_names(books.accounts["account"], in_accounts, vault, years)

    def treat(frame: pl.DataFrame, table: Mapping[str, Column]) -> pl.DataFrame:
        treatments: dict[str, Callable[[pl.Series], pl.Series]] = {
            "keep": lambda column: column,
            "identity": lambda column: column.replace(parties),
            "reference": lambda column: vault.tokens("REF", column),
            "text": lambda column: rewrite(column, in_memos, vault, years),
            "account": lambda column: column.replace_strict(accounts),
        }
        classes = {name: table[name].treatment for name in frame.columns if name in table}
        return pl.DataFrame([treatments[c](frame[name]) for name, c in classes.items() if c != "drop"])

    return Books(treat(postings, POSTINGS), treat(books.accounts, ACCOUNTS).sort("account"))


def _can_be_cited(reference: str) -> bool:
    """A reference such as "7" or "Cash" would match text that does not mean it."""
    return sum(map(str.isdigit, reference)) >= 3 or not vocabulary().standalone.issuperset(words_of(reference))


def _account_names(originals: pl.Series, names: Names, vault: Vault, years: range) -> dict[str, str]:
    """Two accounts never become one: where they would, all but the first carry a token of the whole name."""
    taken: dict[str, str] = {}
    for original, name in zip(originals, rewrite(originals, names, vault, years, accounts=True), strict=True):
        if not name or name in taken:
            name = f"{name or ''} {vault.token('TEXT', original.encode().hex())}".strip()
        taken[name] = original
    return {original: name for name, original in taken.items()}


def differences(before: Books, after: Books) -> list[str]:
    """What changed besides who: an amount, a date, the order, or which lines share an account, party or reference."""
    old, new = before.postings, after.postings
    if old.height != new.height:
        return ["the number of lines changed"]
    kept = [name for name, column in POSTINGS.items() if column.treatment == "keep"]
    found = [f"the column {name} changed" for name in kept if not old[name].equals(new[name])]
    for name in ("account", "party", "reference"):
        pairs = pl.DataFrame({"old": old[name], "new": new[name]}).unique()
        merged = name == "account" and pairs["new"].is_duplicated().any()
        if merged or pairs["old"].is_duplicated().any() or not old[name].is_null().equals(new[name].is_null()):
            found.append(f"lines no longer share the same {name}")
    charts = [
        postings.join(books.accounts, on="account", how="left", maintain_order="left").select("type", "role")
        for postings, books in ((old, before), (new, after))
    ]
    if not charts[0].equals(charts[1]):
        found.append("an account's type or role changed")
    return found
