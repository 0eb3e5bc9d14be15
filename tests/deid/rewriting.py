"""Small books and rewriters for these tests. Every name here is invented."""

import datetime
import re

import polars as pl

from books.operator import Operator
from books.tables import BOOK_TABLES, Books, conform, schema
from books.vocabulary import vocabulary
from deid.key import Key
from deid.ledger import deidentify
from deid.text.names import known_names
from deid.text.rewriter import Rewriter
from deid.tokens import Vault
from tests.ledgers import OPERATOR

DAY = datetime.date(2024, 3, 5)
PARTIES = ["Clean Kitchen Ltd", "Bärlund's Deli", "Ysolde Printer", "Quillon Paper Supplies", "Quillon Paints"]


def vault():
    return Vault(Key(b"k"), OPERATOR)


def party(name):
    return vault().token("PARTY", name)


def reference(text):
    return vault().token("REF", text)


def shape(text):
    return text and re.sub(r"_[0-9a-f]{16}", "", text)


def rewritten(*texts, parties=PARTIES, references=("INV-1023",), language="en", **options):
    known, cited = vocabulary(language), pl.Series(references, dtype=pl.String)
    names = known_names({name: party(name) for name in parties}, known)
    names = names.with_references(cited, vault().tokens("REF", cited))
    return Rewriter(known, names, vault(), [2023, 2024]).rewrite(pl.Series(texts), **options).to_list()


def shapes(*texts, **options):
    return list(map(shape, rewritten(*texts, **options)))


def books_of(postings=(), accounts=(), **tables):
    """Rows are dicts. Each posting is a voucher of its own on one day, unless it says otherwise."""
    usual = {"date": DAY, "account": "Sundries", "amount_cents": 100}
    postings = [usual | {"voucher": str(number)} | row for number, row in enumerate(postings)]
    chart = {row["account"]: {"account": row["account"], "type": "expense"} for row in postings}
    chart |= {row["account"]: row for row in accounts}
    rows = {"postings": postings, "accounts": [{"name": key} | row for key, row in chart.items()], **tables}
    return Books(**{name: conform(pl.DataFrame(each), schema(BOOK_TABLES[name])) for name, each in rows.items()})


def cleaned(books, reported=(), restored=(), **settings):
    operator = Operator(**{"format_version": 1, "name": "Zephrine Works", "currency": "USD", **settings})
    return deidentify(books, operator, vault(), reported, restored)
