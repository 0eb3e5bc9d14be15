"""The real vouchers that a full close hangs on: one month, up to twelve closed ones, and the first days after."""

import datetime
import zlib
from dataclasses import asdict, dataclass
from pathlib import Path

import polars as pl

from books.dates import month_bounds
from books.tables import DEBITS, Books, Language
from faults.months.facts import DAYS_AFTER
from faults.months.month import Origin
from faults.months.storage import read_month_files, write_month_files
from scenarios.methods.periods import month_start

FOLDER = "spine"  # Inside a month's.
CLOSED_MONTHS, FEWEST_CLOSED_MONTHS = 12, 2
_COLUMNS = ("voucher", "voucher_kind", "date", "account", "party", "amount_cents", "reference", "memo")
_date = pl.col("date")


@dataclass(frozen=True)
class SpineFacts:
    period: str
    first_period: str  # The journal's.
    language: Language
    currency: str
    has_opening_balances: bool
    scopes: int  # Above 1, the books were too long, and the spine has the vouchers of one party in so many.
    vouchers: int  # Of all that is to be closed.
    unique_vouchers: int
    months: int = 1  # That are closed in turn. `period` is the last.


@dataclass(frozen=True, eq=False)
class Spine:
    origin: Origin
    facts: SpineFacts
    accounts: pl.DataFrame
    opening: pl.DataFrame  # By account and party.
    postings: pl.DataFrame

    def write(self, folder: Path) -> None:
        frames = {"accounts": self.accounts, "opening": self.opening, "postings": self.postings}
        write_month_files(folder, {"origin": asdict(self.origin), "facts": asdict(self.facts)}, frames)

    @classmethod
    def read(cls, folder: Path) -> "Spine":
        head, frames = read_month_files(folder).decoded()
        return cls(Origin(**head["origin"]), SpineFacts(**head["facts"]), **frames)


def cut_spine(books: Books, period: str, origin: Origin, language: Language, max_lines: int, months: int = 1) -> Spine:
    """To stay within `max_lines`, the history shrinks first, and then whole parties are left out."""
    end = month_bounds(period)[1]
    start = month_start(end, 1 - months)
    so_far = books.postings.filter(_date <= end + datetime.timedelta(DAYS_AFTER), pl.col("amount_cents") != 0)
    totals = so_far.filter(_date.is_between(start, end)).group_by("voucher").agg(pl.first("date"), DEBITS)
    begun = month_start(so_far.select(_date.min()).item())
    firsts = [max(month_start(start, -back), begun) for back in range(CLOSED_MONTHS, FEWEST_CLOSED_MONTHS - 1, -1)]
    lines = {first: so_far.select((_date >= first).sum()).item() for first in firsts}
    first = next((first for first in firsts if lines[first] <= max_lines), firsts[-1])
    scopes = -(-lines[first] // max_lines)
    kept = _one_in(scopes, so_far) if scopes > 1 else so_far
    facts = SpineFacts(
        period=period,
        first_period=f"{first:%Y-%m}",
        language=language,
        currency=so_far["currency"][0],
        has_opening_balances=(so_far["voucher_kind"] == "opening").any(),
        scopes=scopes,
        vouchers=totals.height,
        unique_vouchers=int(totals.select("date", "debit_cents").is_unique().sum()),
        months=months,
    )
    opening = _opening(kept.filter(_date < first), kept.filter(_date >= first))
    accounts = books.accounts.filter(pl.col("account").is_in(kept["account"].unique().implode()))
    return Spine(origin, facts, accounts, opening, kept.filter(_date >= first).select(_COLUMNS))


def periods_to(period: str, months: int) -> list[str]:
    """So many in a row, of which this is the last."""
    return [f"{month_start(month_bounds(period)[0], back):%Y-%m}" for back in range(1 - months, 1)]


def _one_in(scopes: int, postings: pl.DataFrame) -> pl.DataFrame:
    """A voucher goes with its first party, so that invoices keep their payments."""
    owner = pl.coalesce(pl.col("party").drop_nulls().first().over("voucher"), "voucher")
    owners = postings.select(owner.unique()).to_series()
    chosen = [each for each in owners if zlib.crc32(each.encode()) % scopes == 0]
    return postings.filter(owner.is_in(chosen) | (pl.col("voucher_kind") == "opening"))


def _opening(before: pl.DataFrame, journal: pl.DataFrame) -> pl.DataFrame:
    """Parties that the journal never shows are summed as one."""
    party = pl.when(pl.col("party").is_in(journal["party"].drop_nulls().unique().implode())).then("party")
    totals = before.group_by("account", party).agg(pl.sum("amount_cents"))
    return totals.filter(pl.col("amount_cents") != 0).sort("account", "party")
