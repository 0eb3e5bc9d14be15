"""Cuts a month out of the books: as one scope with history round it or, if it is too long, as several."""

import datetime

import polars as pl

from books.dates import month_bounds
from books.tables import DEBITS, Books
from faults.months.chains import linked_frames
from faults.months.coding_rules import coding_rules
from faults.months.facts import DAYS_AFTER, LONGEST_LAG, REFUNDS_ACCOUNT, MonthFacts
from faults.months.month import MAX_JOURNAL_LINES, Month, Origin, UnusableMonth
from faults.months.purposes import purposes_of
from harness.schema.tables import CONTROL_ROLES, RESULT_TYPES, Measure

_DAY = datetime.timedelta(days=1)
_date, _key = pl.col("date"), pl.col("voucher")


def scopes(books: Books, period: str, origin: Origin, max_lines: int = MAX_JOURNAL_LINES) -> list[Month]:
    start, end = month_bounds(period)
    so_far = books.postings.filter(_date <= end + DAYS_AFTER * _DAY)
    accounts = books.accounts.filter(pl.col("account").is_in(so_far["account"].unique().implode()))
    month = so_far.filter(_date.is_between(start, end))
    ordinary = month.filter(voucher_kind="ordinary").join(accounts, on="account")
    measures = _measures(accounts, ordinary)
    if not measures or not (ordinary["type"].is_in(RESULT_TYPES).any() or "cash" in ordinary["role"]):
        raise UnusableMonth("it has no ordinary voucher on a cash, income or expense account; check operator.toml")

    year = so_far.filter(_date > end - 365 * _DAY, voucher_kind="ordinary")
    purposes = purposes_of(accounts, year)
    capital = [account for account, purpose in purposes.items() if purpose == "capital"]
    refunds = pl.DataFrame(
        {"account": REFUNDS_ACCOUNT, "name": REFUNDS_ACCOUNT, "type": "asset", "role": "receivables"}
    )
    shared = {
        "accounts": pl.concat([accounts.filter(pl.col("account") != REFUNDS_ACCOUNT), refunds], how="diagonal"),
        "coding_rules": coding_rules(year, accounts, capital),
        "invoices": books.invoices.filter(_date.is_between(start, end + DAYS_AFTER * _DAY)),
        "statement_lines": books.statement_lines.filter(_date.is_between(start, end + 2 * LONGEST_LAG * _DAY)),
    }
    totals = month.group_by("voucher").agg(pl.first("date"), DEBITS)
    room = max_lines - min(24, max_lines // 5)  # Faults may add copies of vouchers.
    if month.height > room:
        parts = _parts(month, room)
    else:
        parts = [so_far.filter(_date.is_between(*_window(so_far, start, end, room - month.height)))]
    shared |= linked_frames(books, start, end) if len(parts) == 1 else {}  # A chain must not be cut in two.
    openings = _supplied_openings(books, start, end, accounts)

    def scope(number: int, postings: pl.DataFrame) -> Month:
        facts = MonthFacts(
            period=period,
            scope=number,
            scopes=len(parts),
            max_lines=max_lines,
            currency=so_far["currency"][0],
            has_opening_balances=(so_far["voucher_kind"] == "opening").any(),
            measures=measures,
            # Round, or it would hint at the total.
            materiality_cents=round_down(max(int(ordinary.select(DEBITS).item()) // 100, 10_000)),
            vouchers=totals.height,
            unique_vouchers=int(totals.select("date", "debit_cents").is_unique().sum()),
            purposes=purposes,
            supplied_openings=openings if number == 1 else dict.fromkeys(openings),
        )
        before = _balances(so_far.filter(_key < postings["voucher"][0]), accounts)
        return Month(origin, facts, {**shared, "opening_balances": before, "postings": postings})

    return [scope(number, postings) for number, postings in enumerate(parts, 1)]


def round_down(cents: int) -> int:
    """To one significant digit."""
    return cents - cents % int(10 ** (len(str(cents)) - 1))


def _parts(month: pl.DataFrame, room: int) -> list[pl.DataFrame]:
    """Runs of whole vouchers, of about equal length."""
    sizes = month.group_by("voucher", maintain_order=True).len()["len"].to_list()
    if max(sizes) > room:
        raise UnusableMonth("one of its vouchers has more lines than a task may hold; raise --max-lines")
    aim, lengths = month.height / -(-month.height // room), [0]
    for size in sizes:
        if lengths[-1] >= aim or lengths[-1] + size > room:
            lengths.append(0)
        lengths[-1] += size
    return [month.slice(sum(lengths[:number]), length) for number, length in enumerate(lengths)]


def _window(
    postings: pl.DataFrame, first: datetime.date, last: datetime.date, room: int
) -> tuple[datetime.date, datetime.date]:
    """The month, then as many of the days after it and of the month before it as there is room for."""
    earliest, latest = (first - _DAY).replace(day=1), last + DAYS_AFTER * _DAY
    lines = dict(postings.filter(_date >= earliest).group_by("date").len().iter_rows())
    while last < latest and (count := lines.get(last + _DAY, 0)) <= room:
        last, room = last + _DAY, room - count
    while first > earliest and (count := lines.get(first - _DAY, 0)) <= room:
        first, room = first - _DAY, room - count
    return first, last


def _balances(postings: pl.DataFrame, accounts: pl.DataFrame) -> pl.DataFrame:
    control = accounts.filter(pl.col("role").is_in(CONTROL_ROLES))["account"].implode()
    party = pl.when(pl.col("account").is_in(control)).then("party")
    totals = postings.group_by("account", party).agg(pl.sum("amount_cents"))
    return totals.filter(pl.col("amount_cents") != 0).sort("account", "party")


def _measures(accounts: pl.DataFrame, month: pl.DataFrame) -> list[Measure]:
    """The net result means nothing while some of the month's accounts have no type."""
    has_result = accounts["type"].is_in(RESULT_TYPES).any() and "unclassified" not in month["type"]
    by_role: list[Measure] = ["cash", "receivables", "payables"]
    measures: list[Measure] = ["net_result"] if has_result else []
    return measures + [role for role in by_role if role in accounts["role"]]


def _supplied_openings(
    books: Books, start: datetime.date, end: datetime.date, accounts: pl.DataFrame
) -> dict[str, int | None]:
    """The bank's balance at the month's start, where a statement gives it, for each account with supplied lines."""
    openings: dict[str, int | None] = {}
    supplied = set(books.statement_lines.filter(_date.is_between(start, end))["account"])
    for account in sorted(supplied & set(accounts.filter(role="cash")["account"])):
        covering = (pl.col("first_day") <= end) & (pl.col("last_day") >= start)
        stated = books.statements.filter(covering, account=account).drop_nulls("opening_cents").sort("first_day")
        openings[account] = None
        if stated.height:
            earlier = books.statement_lines.filter(_date >= stated["first_day"][0], _date < start, account=account)
            openings[account] = stated["opening_cents"][0] + int(earlier["amount_cents"].sum())
    return openings
