"""De-identifies an operator's books, table by table and column by column."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import filterfalse

import polars as pl

from books.operator import Operator
from books.parties import without_code
from books.tables import BOOK_TABLES, Books, Column, ColumnClass
from books.vocabulary import Vocabulary, spellings, vocabulary, words_of
from deid.accounts import account_names
from deid.parties import Parties, party_tokens
from deid.sensitive import sensitive_accounts, sensitive_bank_lines, sensitive_postings
from deid.text.names import NOBODY, known_names
from deid.text.rewriter import Rewriter
from deid.tokens import Vault, mapped


@dataclass(frozen=True)
class Rules:
    """All that decides what one operator's books become."""

    parties: Parties
    references: pl.Series
    cited: pl.Series  # The token of each reference.
    text: Rewriter
    labels: Rewriter
    accounts: dict[str, str]  # What each key and label of the chart becomes.
    name_words: set[str]  # No approval keeps these.
    private: pl.Series  # Whether each posting's memo is withheld.
    memos: pl.Series  # Each posting's text, before it is rewritten.


def rules_for(
    books: Books, operator: Operator, vault: Vault, reported: Sequence[str] = (), restored: Sequence[str] = ()
) -> Rules:
    known, parties = vocabulary(operator.language), _parties(books, operator, vault)
    references = _values(books, "reference")
    cited = vault.tokens("REF", references)

    in_accounts, in_text = _names(books, parties, reported, known)
    name_words = _naming_words(in_text, known)
    if extra := {word for text in [*operator.words, *restored] for word in words_of(text)}:
        known = vocabulary(operator.language, extra - name_words)
    citable = _can_be_cited(references, known)
    names = known_names(in_text, known).with_short_names(in_text, known)
    years = books.postings["date"].unique().dt.year().unique().sort().to_list()
    text = Rewriter(known, names.with_references(references.filter(citable), cited.filter(citable)), vault, years)
    if len(in_accounts) < len(in_text):
        names = known_names(in_accounts, known).with_short_names(in_accounts, known)
    labels = replace(text, names=names)
    accounts = account_names(_in_order_of_use(books), labels)

    private = sensitive_postings(books, sensitive_accounts(books, operator))
    postings = books.postings.with_columns(memo=pl.when(~private).then(_described_memo(parties, known)))
    text = text.having_read(_values(replace(books, postings=postings), "text"))
    return Rules(parties, references, cited, text, labels, accounts, name_words, private, postings["memo"])


def deidentify(
    books: Books, operator: Operator, vault: Vault, reported: Sequence[str] = (), restored: Sequence[str] = ()
) -> Books:
    """`reported` are phrases that a reviewer has called leaks, and `restored` words that one has called harmless."""
    rules = rules_for(books, operator, vault, reported, restored)
    source = replace(books, postings=books.postings.with_columns(rules.memos))
    treatments: dict[str, Callable[[pl.Series], pl.Series]] = {
        "keep": lambda column: column,
        "identity": lambda column: _looked_up(column, rules.parties.tokens),
        "reference": lambda column: mapped(column, rules.references, rules.cited),
        "text": rules.text.rewrite,
        "account": lambda column: _looked_up(column, rules.accounts),
    }

    def treat(frame: pl.DataFrame, table: Mapping[str, Column]) -> pl.DataFrame:
        classes = {name: table[name].treatment for name in frame.columns if name in table}
        treated = [treatments[c](frame[name]) for name, c in classes.items() if c != "drop"]
        return pl.DataFrame(treated) if treated else frame.select(*classes).clear()

    after = Books(**{name: treat(getattr(source, name), table) for name, table in BOOK_TABLES.items()})
    who_and_which = pl.col("description").str.extract_all(r"(OP|PARTY|REF)_\w+").list.join(" ").replace("", None)
    description = pl.when(sensitive_bank_lines(books, rules.private)).then(who_and_which)
    lines = after.statement_lines.with_columns(description=description.otherwise("description"))
    vault.entries()  # A collision fails here.
    return replace(after, accounts=after.accounts.sort("account"), statement_lines=lines)


def identity_words(books: Books, operator: Operator, vault: Vault, reported: Sequence[str] = ()) -> set[str]:
    """The words that neither the operator nor a reviewer can add to the vocabulary."""
    known = vocabulary(operator.language)
    return _naming_words(_names(books, _parties(books, operator, vault), reported, known)[1], known)


def _naming_words(names: Iterable[str], known: Vocabulary) -> set[str]:
    """With the spellings that a bank gives them. "Paper" does not name Quillon Paper, unless it is all of a name."""
    each = [words_of(name) for name in names]
    whole = {words[0] for words in each if len(words) == 1}
    return set(spellings(whole | set(filterfalse(known.stands_alone, set().union(*each)))))


def _parties(books: Books, operator: Operator, vault: Vault) -> Parties:
    elsewhere = _values(replace(books, postings=books.postings.clear()), "identity").to_list()
    on_sensitive = books.postings["account"].is_in(sensitive_accounts(books, operator) if operator.pool_parties else [])
    pooled = books.postings["party"].filter(on_sensitive).drop_nulls().unique()
    return party_tokens(books, elsewhere, pooled, operator, vocabulary(operator.language), vault)


def _values(books: Books, treatment: ColumnClass) -> pl.Series:
    """The distinct values of every column of this class, the ledger's first."""
    columns: list[pl.Series] = [
        getattr(books, name)[column].unique(maintain_order=True).alias("value")
        for name, table in BOOK_TABLES.items()
        for column in table
        if table[column].treatment == treatment
    ]
    return pl.concat(columns).drop_nulls().unique(maintain_order=True)


def _in_order_of_use(books: Books) -> pl.DataFrame:
    """So that an account which is first used later never takes an earlier one's name."""
    used = books.postings.select(pl.col("account").unique(maintain_order=True)).with_row_index("place")
    return books.accounts.join(used, on="account", how="left").sort("place", "account", nulls_last=True).drop("place")


def _names(
    books: Books, parties: Parties, reported: Sequence[str], known: Vocabulary
) -> tuple[dict[str, str], dict[str, str]]:
    """The names to look for in the chart, and in text.

    "Office Supplies" may be a category or a firm. As a party it stays in an account's name, and goes from memos.
    """
    named = {name: token for name, token in parties.tokens.items() if name not in parties.descriptions}
    details = books.identities.filter(kind="detail")["value"].drop_nulls()
    labels = [":".join(map(without_code, text.split(":"))) for text in reported]  # A whole account may be reported.
    denied = [
        *reported,
        *labels,
        *sorted(known.brands),
        *(detail for detail in details if not known.is_generic(detail)),
    ]
    certain = {name: token for name, token in named.items() if name in parties.declared or not known.is_generic(name)}
    certain |= {text: named.get(text, NOBODY) for text in denied if text not in certain}
    doubtful = {name: token for name, token in named.items() if name not in certain}
    doubtful = {name: token for name, token in doubtful.items() if len(words_of(name)) > 1 or name in parties.traders}
    return certain, certain | doubtful


def _can_be_cited(references: pl.Series, known: Vocabulary) -> pl.Series:
    """A reference such as "7" or "Cash" would match text that does not mean it."""
    long = references.str.contains(r"(?:[0-9][^0-9]*){3}")
    words = references.filter(~long).str.extract_all(r"\p{L}+").explode().drop_nulls().unique()
    unknown = [word for word in words if len(word) > 1 and not known.may_stay(word.lower())]
    return long | references.str.contains_any(unknown) if unknown else long


def _described_memo(parties: Parties, known: Vocabulary) -> pl.Expr:
    """A payee such as "Rent for March" takes a token as any party does, so its words go before the memo."""
    party, memo = pl.col("party"), pl.col("memo")
    # "Bank" adds nothing to a memo, and stands in only for a missing one.
    telling = [text for text in parties.descriptions if not known.is_generic(text)]
    if telling:
        adds = party.is_in(telling) & ~memo.str.starts_with(party)
        memo = pl.when(adds).then(party + ", " + memo).otherwise(memo)
    return pl.coalesce(memo, pl.when(party.is_in(list(parties.descriptions))).then(party))


def _looked_up(column: pl.Series, new: Mapping[str, str]) -> pl.Series:
    return mapped(column, pl.Series(new.keys(), dtype=pl.String), pl.Series(new.values(), dtype=pl.String))
