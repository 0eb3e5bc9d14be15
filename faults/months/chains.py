"""The records that a month's billing rests on, as chains from case to claim."""

import datetime
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import polars as pl

from books.mapping import KEYS
from books.tables import Books

Row = dict[str, Any]
Cards = Mapping[tuple[str, str], list[Row]]  # By payer and service, oldest first.
_date = pl.col("date")


class Claim(NamedTuple):
    key: str
    case: str
    service_record: str | None
    date: datetime.date
    units: int
    rate_cents: int
    reference: str  # Of its voucher: its own key, or its batch's.

    @property
    def cents(self) -> int:
        return self.units * self.rate_cents


@dataclass(frozen=True)
class Chain:
    """One service record, with all that governs it and the claims that follow from it."""

    service: Row
    case: str
    payer: str
    code: str
    billable: int  # units
    card: Row
    claims: list[Row]

    @property
    def key(self) -> str:
        return str(self.service["service_record"])

    @property
    def claim(self) -> Claim:
        (row,) = self.claims
        return Claim(row["claim"], *(row[field] for field in Claim._fields[1:]))

    @property
    def is_claimed_rightly(self) -> bool:
        due = self.case, self.billable, self.card["rate_cents"]
        return [(row["case"], row["units"], row["rate_cents"]) for row in self.claims] == [due] and self.claim.cents > 0


def chains_of(frames: Mapping[str, pl.DataFrame], payers: Mapping[str, str], cards: Cards) -> Iterator[Chain]:
    """Those that have a rate, in the order in which they use up their authorisations."""
    claims = defaultdict(list)
    for row in frames["claims"].iter_rows(named=True):
        claims[row["service_record"]].append(row)
    granted = {row["authorisation"]: row for row in frames["authorisations"].iter_rows(named=True)}
    for service in frames["services"].iter_rows(named=True):
        grant, date = granted[service["authorisation"]], service["date"]
        billable = min(service["units"], grant["units"] - grant["used"])
        billable *= grant["first_day"] <= date <= grant["last_day"]
        grant["used"] += billable
        head = grant["case"], payers[grant["case"]], grant["service"]
        if current := [card for card in cards.get(head[1:], []) if card["first_day"] <= date]:
            yield Chain(service, *head, billable, current[-1], claims[service["service_record"]])


def linked_frames(books: Books, start: datetime.date, end: datetime.date) -> dict[str, pl.DataFrame]:
    """The rows that bear on the month's billing. Orphans fall away here, and so do keys that share a token."""
    if books.services.is_empty():
        return {}
    own = {name: getattr(books, name).unique(key, keep="none", maintain_order=True) for name, key in KEYS.items()}
    grants = own["authorisations"].join(own["cases"], on="case")
    services = own["services"].join(grants.select("authorisation", "payer", "first_day", "last_day"), "authorisation")
    posted = _posted_references(books, start, end)
    reference = pl.when(pl.col("claim").is_in(posted)).then("claim").otherwise(pl.coalesce("batch", "claim"))
    claims = own["claims"].with_columns(reference=reference)
    billed = claims.filter(pl.col("reference").is_in(posted) | _date.is_between(start, end))

    # An authorisation's services are shown without a gap, since each uses up units before the next.
    due = _due(services, claims, billed, start)
    spans = due.group_by("authorisation").agg(since=_date.min(), until=_date.max())
    services = services.join(spans, on="authorisation")
    earlier = services.filter(_date < pl.col("since"), _date.is_between("first_day", "last_day"))
    used = earlier.group_by("authorisation").agg(used=pl.sum("units"))
    services = services.filter(_date.is_between("since", "until")).select(books.services.columns)
    authorisations = (
        _among(own["authorisations"], spans, "authorisation")
        .join(used, on="authorisation", how="left", maintain_order="left")
        .with_columns(used=pl.min_horizontal(pl.col("used").fill_null(0), "units"))
    )
    cases = _among(own["cases"], authorisations, "case")
    frames = {
        "cases": cases,
        "authorisations": authorisations,
        "services": services.sort("date", "service_record"),
        "claims": _among(claims, services, "service_record"),
        "rate_cards": _among(own["rate_cards"], cases, "payer").sort(KEYS["rate_cards"]),
        "case_messages": _among(own["case_messages"].filter(_date.is_between(start, end)), cases, "case"),
    }
    keys = pl.concat(frame.to_series() for name, frame in frames.items() if name != "rate_cards")
    return frames | {"linked_details": books.linked_details.filter(pl.col("record").is_in(keys.implode()))}


def _posted_references(books: Books, start: datetime.date, end: datetime.date) -> pl.Series:
    """Those of the month's vouchers on income accounts, as one list."""
    income = books.accounts.filter(type="income")["account"].implode()
    month = books.postings.filter(_date.is_between(start, end), voucher_kind="ordinary")
    return month.filter(pl.col("account").is_in(income).any().over("voucher"))["reference"].drop_nulls().implode()


def _due(services: pl.DataFrame, claims: pl.DataFrame, billed: pl.DataFrame, start: datetime.date) -> pl.DataFrame:
    """The services billed in the month, and those with no claim from the month that their payer was billed for."""
    given, claimed = _date.dt.month_start(), _among(services, billed, "service_record")
    usual = claimed.group_by("payer").agg(usual=given.mode().max())
    idle = services.join(claims, on="service_record", how="anti").join(usual, on="payer", how="left")
    return pl.concat([claimed, idle.filter(given == pl.col("usual").fill_null(start)).drop("usual")])


def _among(rows: pl.DataFrame, others: pl.DataFrame, key: str) -> pl.DataFrame:
    return rows.filter(pl.col(key).is_in(others[key].implode()))
