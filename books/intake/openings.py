"""Opening balances: the first ones are booked, and later ones are checked against what the books carry."""

import datetime
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

import polars as pl

from books.export import Export

OPENING_DIFFERENCE = "Opening balance difference"

_DIFFERS = "its opening balances differ from the balances that the earlier exports carry forward"
_MOST_OF_A_YEAR = datetime.timedelta(days=330)
_OPENING = pl.col("voucher_kind") == "opening"

Balances = Counter[tuple[str, str | None]]  # By account and party.


@dataclass
class Openings:
    """Works through the books in date order."""

    postings: pl.DataFrame  # With `number` for each voucher, and `position` for each export.
    types: dict[str, str]
    restated: list[pl.DataFrame] = field(default_factory=list)
    unusable: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    compared: list[tuple[str, str, int, int]] = field(default_factory=list)  # Month, account, stated and carried.

    def without_restated(self) -> None:
        """A yearly file may open with balances that the books already carry. Those are not booked again."""
        starts = dict(self.postings.group_by("position").agg(pl.min("date")).iter_rows())
        openings = self.postings.filter(_OPENING).group_by("date", "position").agg(pl.col("declared").any())
        for day, position, declared in openings.sort("date", "position").iter_rows():
            opens = _OPENING & (pl.col("date") == day) & (pl.col("position") == position)
            # A year's opening journal may be posted weeks into that year.
            since = starts[position] if declared and day - starts[position] < _MOST_OF_A_YEAR else day
            closed = (pl.col("date") == since) & (pl.col("voucher_kind") == "closing")
            carried, stated = self._held((pl.col("date") < since) | closed), self._held(opens)
            # In the middle of a file, words alone do not tell a restatement from the opening of one more account.
            if carried.keys() & stated.keys() and (declared or day == starts[position] or carried == stated):
                # It may also be dated on the last day of the export before it, and follow that day's vouchers.
                by_night = self._held(
                    (pl.col("date") < day) | ((pl.col("date") == day) & (pl.col("position") != position))
                )
                self._compare(day, stated, by_night if by_night == stated else carried)
                self.restated.append(self.postings.filter(opens))
                self.postings = self.postings.filter(~opens)

    def voucher_from(self, stated: Sequence[pl.DataFrame]) -> pl.DataFrame | None:
        """The opening voucher that the stated balances give, if the books lack one."""
        first, last = self.postings.select(first=pl.min("date"), last=pl.max("date")).row(0)
        by_day = {frame["date"][0] or first: self._signed(frame) for frame in stated if frame.height}
        # Of those up to the first voucher, only the last can open these books.
        start = max((day for day in by_day if day <= first), default=first)
        is_open, voucher = self.postings.filter(_OPENING, pl.col("date") == first).height > 0, None
        booked: Balances = Counter()
        for day in sorted(day for day in by_day if start <= day <= last + datetime.timedelta(days=1)):
            carried = self._held((pl.col("date") < day) | (_OPENING & (pl.col("date") == max(day, first))))
            held = self._on_balance_sheet(by_day[day])
            # The first voucher may open one more account, and so say nothing of those that the report opens.
            if is_open and (day > first or carried.keys() & held.keys()):
                carried.update(self._on_balance_sheet(booked))
                self._compare(min(max(day, first), last), held, _nonzero(carried))
            elif booked := self._implied(by_day[day], carried, day > first):
                month = first.replace(day=1)
                voucher = self._voucher(booked, day if month <= day <= first else month, day > first)
            is_open = True
        if by_day and not is_open:
            self.notes.append(
                "The balances that the files state are from after the last voucher, so they are not used."
            )
        return voucher

    def _compare(self, day: datetime.date, stated: Counter[str], carried: Counter[str]) -> None:
        month = f"{day:%Y-%m}"
        self.compared += [
            (month, account, stated[account], carried[account]) for account in sorted({*stated, *carried})
        ]
        if carried != stated:
            self.unusable[month] = _DIFFERS

    def _implied(self, stated: Balances, carried: Counter[str], is_later: bool) -> Balances:
        """Balances from a later day, less the postings since the start, are the opening ones."""
        if not is_later:
            return Counter({key: cents for key, cents in stated.items() if cents})
        opening = Counter(self._on_balance_sheet(stated))
        opening.subtract(carried)
        return Counter({(account, None): cents for account, cents in opening.items() if cents})

    def _voucher(self, balances: Balances, day: datetime.date, is_derived: bool) -> pl.DataFrame:
        if not self.postings["account"].is_in([account for account, _ in balances]).any():
            self.notes.append("No account with an opening balance has a voucher. Do the files name them differently?")
        lines = [(account, party, cents) for (account, party), cents in balances.items()]
        if difference := sum(balances.values()):
            lines.append((OPENING_DIFFERENCE, None, -difference))
            why = "are worked back from a later day's" if is_derived else "do not add up to nothing"
            self.notes.append(f'The opening balances {why}. The rest is booked to equity, as "{OPENING_DIFFERENCE}".')
        frame = pl.DataFrame(lines, {"account": pl.String, "party": pl.String, "amount_cents": pl.Int64}, orient="row")
        return frame.with_columns(date=day, voucher_kind=pl.lit("opening"), memo=pl.lit("Opening balances"), number=-1)

    def _signed(self, frame: pl.DataFrame) -> Balances:
        balances: Balances = Counter()
        for account, party, cents, natural in frame.select("account", "party", "amount_cents", "natural").iter_rows():
            is_credit = natural and self.types.get(account) in ("liability", "equity", "income")
            balances[account, party] += -cents if is_credit else cents
        return balances

    def _held(self, rows: pl.Expr) -> Counter[str]:
        totals = self.postings.lazy().filter(rows).group_by("account").agg(pl.sum("amount_cents")).collect()
        return self._on_balance_sheet(Counter({(account, None): cents for account, cents in sorted(totals.rows())}))

    def _on_balance_sheet(self, balances: Balances) -> Counter[str]:
        """Equity is left out, since a year's result moves into it between one export and the next."""
        totals = Counter[str]()
        for (account, _), cents in balances.items():
            if self.types.get(account) in ("asset", "liability"):
                totals[account] += cents
        return _nonzero(totals)


def _nonzero(totals: Counter[str]) -> Counter[str]:
    return Counter({account: cents for account, cents in totals.items() if cents})


def stated_balances(exports: Sequence[Export]) -> list[pl.DataFrame]:
    """Each export's balances, under the keys that the postings use."""
    if not any(export.balances.height for export in exports):
        return []
    keys = account_keys(exports, {label for export in exports for label in export.balances["account"].drop_nulls()})
    return [export.balances.with_columns(pl.col("account").replace(keys)) for export in exports]


def account_keys(exports: Sequence[Export], labels: set[str]) -> dict[str, str]:
    """The key that the postings use for each label that has one. A report may write an account in another way."""
    posted = pl.concat(export.postings["account"].unique() for export in exports).drop_nulls().unique().sort()
    listed = pl.concat(export.accounts for export in exports).drop_nulls(["account", "name"])
    spellings = [(account.rpartition(":")[2], account) for account in posted]
    spellings += [(account.lstrip("0"), account) for account in posted if account.startswith("0")]
    spellings += [(part, account) for account in posted for part in _split(account) if part != account]
    spellings += [(name, key) for key, name in listed.select("account", "name").rows() if key in posted]
    spellings += [(key, name) for key, name in listed.select("account", "name").rows() if name in posted]
    counts = Counter(spelling for spelling, _ in set(spellings))
    keys = {spelling: key for spelling, key in spellings if counts[spelling] == 1 and spelling not in posted}
    keys |= {account: account for account in posted}
    for label in labels - keys.keys():
        number, name = _split(label)
        # Another number with the same name is another account.
        if key := keys.get(number) or (name in keys and not re.match("[0-9]", keys[name]) and keys[name]):
            keys[label] = key
    return keys


def _split(label: str) -> tuple[str, str]:
    """The number and the name in "200 - Sales" or "Sales (200)". Any other label is both."""
    both = re.fullmatch(r"([0-9][0-9.-]+) [ ·:-]*(\D.*)", label)
    if both:
        return both[1], both[2]
    both = re.fullmatch(r"(.+) \(([0-9][\w.-]*)\)", label)
    return (both[2], both[1]) if both else (label, label)
