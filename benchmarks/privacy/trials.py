"""The three trials: what goes in, and how what comes out is scored. Both systems are scored by the same code."""

import datetime
import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

import polars as pl

from books.chart import classify
from books.intake.combining import Layer, combine
from books.operator import Operator
from books.readers import read_export
from books.tables import ACCOUNTS, POSTINGS, Books, conform, schema
from books.vocabulary import vocabulary
from deid.key import Key
from deid.ledger import deidentify
from deid.sensitive import sensitive_accounts, sensitive_postings
from deid.tokens import TOKEN, Vault

Hide = Callable[[Sequence[str]], list[str]]  # Texts in, and the same texts out with a token for what was hidden.
Figures = dict[str, tuple[int, int]]  # So many out of so many.

CASINGS = (str.title, str.upper, str.lower)
MERCHANT_MEMOS = ("{}", "Payment to {} for supplies", "Card purchase, {}, paid")
PERSON_MEMOS = ("Refund to {} for travel", "{}, expenses", "Meeting with {}")
_NO_IDENTITY = re.compile(r"ATM|Bank|Transfer|Payroll Tax|Anonymous.*")


def words(text: str | None) -> list[str]:
    return re.findall(r"[^\W_]+", re.sub(TOKEN, " hidden0 ", text or "").casefold())


def stands_in(name: str, text: str) -> bool:
    """As its words in a row, or run together."""
    solid = "".join(words(name))
    return f" {' '.join(words(name))} " in f" {' '.join(words(text))} " or (len(solid) >= 8 and solid in words(text))


def _deidentified(books: Books, name: str) -> Books:
    operator = Operator(format_version=1, name=name, currency="USD")
    return deidentify(books, operator, Vault(Key.generate(), "OP_0123456789abcdef"))


def tieout(texts: Sequence[str]) -> list[str]:
    """The texts as the memos of books that list no party."""
    lines = pl.DataFrame({"memo": texts, "voucher": "1"}).with_columns(
        date=datetime.date(2024, 1, 1), account=pl.lit("Sundries")
    )
    chart = pl.DataFrame({"account": ["Sundries"], "name": ["Sundries"], "type": ["expense"]})
    books = Books(conform(lines, schema(POSTINGS)), conform(chart, schema(ACCOUNTS)))
    return _deidentified(books, "Zephrine Works").postings["memo"].fill_null("").to_list()


def _half(text: str) -> int:
    return hashlib.sha256(text.casefold().encode()).digest()[0] % 2


def _kept(before: Sequence[str], after: Sequence[str], counts: Callable[[str], bool]) -> tuple[int, int]:
    """How many of the words that count are still in their text, out of all of them."""
    pairs = [(Counter(filter(counts, words(old))), Counter(words(new))) for old, new in zip(before, after, strict=True)]
    return sum((old & new).total() for old, new in pairs), sum(old.total() for old, _ in pairs)


@dataclass(frozen=True)
class HackClub:
    """Identities are the payees, the words of its people's names, the business, and the receipts' file names."""

    corpus: Path
    dictionary: frozenset[str]

    def figures(self, hide: Hide) -> Figures:
        export = read_export(self.corpus / "hackclub" / "main.ledger")
        accounts = {account: classify(account) for account in export.postings["account"].unique()}
        operator = Operator(format_version=1, name="Hack Club", currency="USD", accounts=accounts)
        books = combine([Layer("export", 0, export)], operator.chart(), "USD").books
        before, columns = books.postings, ("party", "memo", "account", "reference")
        if hide is tieout:
            after = _deidentified(books, "Hack Club").postings
        else:
            values = {name: before[name].drop_nulls().unique().to_list() for name in columns}
            after = before.with_columns(pl.col(name).replace(old, hide(old)) for name, old in values.items())

        people = before["account"].str.extract(r"Reimbursement:(.+)").drop_nulls().unique()
        names = {payee for payee in before["party"].drop_nulls() if not _NO_IDENTITY.fullmatch(payee)}
        names |= {"Hack Club", *(word for person in people for word in words(person))}
        names |= set(before["reference"].str.extract("([0-9a-f]{32})").drop_nulls())
        delivered = " hidden0 ".join(value for name in columns for value in after[name].drop_nulls().unique())
        spaced = f" {' '.join(words(delivered))} "
        payees = {name for name in names if not re.fullmatch("[0-9a-f]{32}", name)}
        left = {name for name in names if f" {' '.join(words(name))} " in spaced}

        def ordinary(word: str) -> bool:
            return word in self.dictionary and word not in personal

        personal = {word for person in people for word in words(person)}
        mentions = "(?i)" + "|".join(rf"\b{re.escape(name)}\b" for name in sorted(payees, key=len, reverse=True))

        def kept(lines: pl.Series, *, distinct: bool) -> tuple[int, int]:
            memos = pl.DataFrame({"old": before["memo"], "new": after["memo"]}).filter(lines)
            texts = memos.vstack(pl.DataFrame({"old": before["account"], "new": after["account"]})).drop_nulls("old")
            texts = texts.unique() if distinct else texts
            return _kept(texts["old"].str.replace_all(mentions, " ").to_list(), texts["new"].to_list(), ordinary)

        payroll = sensitive_postings(books, sensitive_accounts(books, operator))
        return {
            "Hack Club: names hidden": (len(payees - left), len(payees)),
            "Hack Club: receipt ids hidden": (len(names - payees - left), len(names - payees)),
            "Hack Club: ordinary words kept, line by line": kept(payroll | True, distinct=False),
            "Hack Club: in distinct texts, without payroll memos": kept(~payroll, distinct=True),
            "Hack Club: in distinct texts, with them": kept(payroll | True, distinct=True),
        }


@dataclass(frozen=True)
class Birmingham:
    """A merchant is held out if it stands only on odd rows, counting from 0, and a category by its hash."""

    corpus: Path
    held_out: bool

    def merchants(self) -> list[str]:
        rows = self._rows().select(merchant=pl.col("merchant").str.to_lowercase(), odd=pl.int_range(pl.len()) % 2 == 1)
        merchants = rows.drop_nulls().group_by("merchant").agg(pl.all("odd")).filter(odd=self.held_out)["merchant"]
        return sorted(name for name in merchants if re.search(r"[^\W\d_]", name))

    def categories(self) -> list[str]:
        return sorted(
            name for name in self._rows()["expense_category"].drop_nulls().unique() if _half(name) == self.held_out
        )

    def figures(self, hide: Hide) -> Figures:
        merchants, categories = self.merchants(), self.categories()
        mentions = [(name, memo, case) for name in merchants for memo in MERCHANT_MEMOS for case in CASINGS]
        shown = hide([memo.format(case(name)) for name, memo, case in mentions])
        left = {name for (name, *_), text in zip(mentions, shown, strict=True) if stands_in(name, text)}
        named = {name for name in merchants if not vocabulary().is_generic(name)}
        rewritten = dict(zip(categories, hide(categories), strict=True))
        rows = [name for name in self._rows()["expense_category"] if name in rewritten]
        return {
            "Birmingham: merchants hidden": (len(merchants) - len(left), len(merchants)),
            "Birmingham: of those that are more than accounting terms": (len(named - left), len(named)),
            "Birmingham: category words kept, row by row": _kept(rows, [rewritten[name] for name in rows], str.isalpha),
            "Birmingham: in distinct categories": _kept(categories, list(rewritten.values()), str.isalpha),
        }

    def _rows(self) -> pl.DataFrame:
        return pl.read_csv(self.corpus / "birmingham" / "transactions.csv", infer_schema=False)


@dataclass(frozen=True)
class People:
    """Each forename and surname is held out by its hash, and paired by chance, within its country where it can be."""

    corpus: Path
    held_out: bool

    def names(self) -> list[str]:
        random, (forenames, surnames) = Random(1), map(self._by_country, ("forenames", "surnames"))

        def partner(others: dict[str, list[str]], country: str) -> str:
            return random.choice(others.get(country) or others[random.choice(sorted(others))])

        full = {f"{name} {partner(surnames, country)}" for country, names in forenames.items() for name in names}
        full |= {f"{partner(forenames, country)} {name}" for country, names in surnames.items() for name in names}
        return sorted(full)

    def mentions(self) -> list[tuple[str, str, str]]:
        """Each name, a memo, and the memo with the name in it."""
        return [
            (name, memo, memo.format(case(name)))
            for number, name in enumerate(self.names())
            for memo in [PERSON_MEMOS[number % len(PERSON_MEMOS)]]
            for case in CASINGS
        ]

    def figures(self, hide: Hide) -> Figures:
        mentions = self.mentions()
        shown = hide([text for *_, text in mentions])
        left = {
            name
            for (name, memo, _), text in zip(mentions, shown, strict=True)
            if (Counter(words(text)) - Counter(words(memo))).keys() & set(words(name))
        }
        names = {name for name, *_ in mentions}
        return {
            "Names: no part left": (len(names - left), len(names)),
            "Names: words around them kept": _kept([memo for _, memo, _ in mentions], shown, str.isalpha),
        }

    def _by_country(self, kind: str) -> dict[str, list[str]]:
        rows = pl.read_csv(self.corpus / "names" / f"common-{kind}-by-country.csv", infer_schema=False)
        found = defaultdict[str, list[str]](list)
        for country, *spellings in rows.select("Country", "Localized Name", "Romanized Name").iter_rows():
            found[country] += [name for name in dict.fromkeys(spellings) if name and _half(name) == self.held_out]
        return {country: names for country, names in found.items() if names}
