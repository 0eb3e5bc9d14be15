"""A home care agency's year: cases, authorisations, visits, claims and their ledger, as its systems export them."""

import csv
import datetime
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import NamedTuple

from faker import Faker

from books.synthetic.business import Business, InventedVoucher, simulate
from books.synthetic.exports import amount_text, write_table


class _Habit(NamedTuple):
    """How a payer's claims are posted."""

    batch: str | None = None  # Each `week`, or each `month` in arrears. Otherwise each claim has its own voucher.
    itemised: bool = False  # Whether a batch has a line of income for each claim.
    tax_millionths: int = 0


_HABITS = (_Habit(), _Habit("week", itemised=True), _Habit("month"), _Habit("week", tax_millionths=72_500))
_CASES, _RECEIVABLES, _TAX = 9, "Assets:Accounts Receivable", "Liabilities:Sales Tax"
_SERVICES = {"SVC-1019": ("Income:Care Services", 2_800), "SVC-5130": ("Income:Support Services", 2_100)}
_DIAGNOSES = ("Osteoarthritis", "Multiple sclerosis", "Macular degeneration", "Emphysema")
_DAY = datetime.timedelta(days=1)

# Each table's fields with their headers, as operator.toml declares them, and then its further columns.
_COLUMNS = {
    "cases": {"case": "Case no", "client": "Client", "payer": "Funder"},
    "authorisations": {"authorisation": "Auth no", "case": "Case no", "service": "Service code"}
    | {"first_day": "Valid from", "last_day": "Valid to", "units": "Hours approved"},
    "services": {"service_record": "Visit no", "authorisation": "Auth no", "date": "Visit date", "units": "Hours"}
    | {"worker": "Carer"},
    "claims": {"claim": "Claim no", "case": "Case no", "service_record": "Visit no", "date": "Billed on"}
    | {"units": "Hours billed", "rate": "Rate", "amount": "Total", "batch": "Invoice no"},
    "rate_cards": {"payer": "Funder", "service": "Service code", "first_day": "Effective", "rate": "Rate"},
    "case_messages": {"message": "Message no", "case": "Case no", "date": "Sent", "sender": "From"},
}
_FURTHER = {
    "cases": ["Date of birth", "Address", "Diagnosis"],
    "services": ["Visit notes"],
    "case_messages": ["Service description", "Body"],
}
DECLARED: dict[str, dict[str, dict[str, str]]] = {name: {"columns": columns} for name, columns in _COLUMNS.items()}
DECLARED["case_messages"]["classes"] = {"Service description": "text"}


def write_service_business(folder: Path, year: int) -> tuple[str, list[Path]]:
    """Its name, and its ledger followed by its linked tables."""
    office = Business("en_US", "USD", "Training", staff=2, invoices=2, bills=2, card_spends=4, seed=4)
    name, vouchers = simulate(office, year)
    agency = _Agency(year, next(a for a, _ in vouchers[0].lines if a.endswith("Checking")))
    folder.mkdir(parents=True, exist_ok=True)
    claims = list(agency.vouchers())
    booked = sorted([*vouchers, *claims, *agency.receipts(claims)], key=lambda voucher: voucher.date)
    write_table([voucher for voucher in booked if voucher.date.year == year], "USD", folder / "agency.csv")
    for table, columns in _COLUMNS.items():
        with (folder / f"{table}.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([[*columns.values(), *_FURTHER.get(table, [])], *agency.rows[table]])
    return name, [folder / f"{table}.csv" for table in ("agency", *_COLUMNS)]


class _Agency:
    def __init__(self, year: int, bank: str) -> None:
        self.year, self.bank, self.random, self.fake = year, bank, Random(4), Faker("en_US")
        self.fake.seed_instance(40)
        self.rows = defaultdict[str, list[list[object]]](list)
        self.batches: dict[tuple[datetime.date, str], str] = {}
        self.billed = defaultdict[tuple[datetime.date, str, str], list[tuple[str, int]]](list)  # Income, by voucher.
        self.rates: dict[tuple[str, str], list[tuple[datetime.date, int]]] = {}
        self.carers = [self.fake.unique.name() for _ in range(4)]
        self.habits = {f"{self.fake.unique.last_name()} Mutual": habit for habit in _HABITS}
        payers = list(self.habits)
        for payer in payers:
            for code in _SERVICES:
                self.rate_card(payer, code)
        for number in range(_CASES):
            self.case(payers[number % len(payers)], self.random.choice(list(_SERVICES)))

    def add(self, table: str, prefix: str, *cells: object) -> str:
        key = f"{prefix}-{4001 + len(self.rows[table])}"
        self.rows[table].append([key, *cells])
        return key

    def rate_card(self, payer: str, code: str) -> None:
        cents, days = _SERVICES[code][1], [datetime.date(self.year - 1, 7, 1)]
        days += [datetime.date(self.year, month, self.random.choice([1, 10, 15])) for month in (1, 5, 9)]
        self.rates[payer, code] = [(day, cents := cents + 5 * self.random.randint(7, 45)) for day in days]
        self.rows["rate_cards"] += [[payer, code, day, amount_text(c, "USD")] for day, c in self.rates[payer, code]]

    def case(self, payer: str, code: str) -> None:
        """Authorisations follow one another, and may lapse or run out before the next one starts."""
        fake, random, client = self.fake, self.random, self.fake.unique.name()
        born = datetime.date(1935, 1, 1) + random.randrange(9000) * _DAY
        case = self.add("cases", "CS", client, payer, born, fake.street_address(), random.choice(_DIAGNOSES))
        first = datetime.date(self.year, 1, 2)
        while first.year == self.year:
            days, limit = random.randint(50, 80), random.randint(36, 64)
            last = first + (days - random.choice([1, 1, 9])) * _DAY
            authorisation = self.add("authorisations", "AU", case, code, first, last, limit)
            body = f"Hours for {client} are approved. Call {fake.phone_number()} with any question."
            self.add("case_messages", "MS", case, first, payer, "Service hours approved", body)
            for date in (first + offset * _DAY for offset in range(random.randrange(4), days, 6)):
                hours = 0 if random.random() < 0.06 else random.randint(2, 7)  # A visit may be called off.
                notes = f"{client.split()[0]} was with {fake.first_name()} today"
                if date.year == self.year:
                    visit = self.add("services", "VS", authorisation, date, hours, random.choice(self.carers), notes)
                    if billed := min(hours, limit) * (date <= last):
                        self.claim(case, payer, code, visit, date, billed)
                        limit -= billed
            first += days * _DAY

    def claim(self, case: str, payer: str, code: str, visit: str, date: datetime.date, hours: int) -> None:
        rate = max(each for each in self.rates[payer, code] if each[0] <= date)[1]
        billed, batch = date + self.random.randint(0, 3) * _DAY, ""
        if every := self.habits[payer].batch:
            billed = date + (7 - date.weekday()) * _DAY if every == "week" else _next_month(date, 3)
            batch = self.batches.setdefault((billed, payer), f"BT-{7001 + len(self.batches)}")
        if billed.year == self.year:
            amounts = (amount_text(cents, "USD") for cents in (rate, hours * rate))
            claim = self.add("claims", "CL", case, visit, billed, hours, *amounts, batch)
            self.billed[billed, payer, batch or claim].append((_SERVICES[code][0], hours * rate))

    def vouchers(self) -> Iterator[InventedVoucher]:
        for (date, payer, reference), claims in self.billed.items():
            habit, totals = self.habits[payer], Counter[str]()
            for account, cents in claims:
                totals[account] += cents
            tax = sum((cents * habit.tax_millionths + 500_000) // 1_000_000 for _, cents in claims)
            credits = [*(claims if habit.itemised else totals.items()), (_TAX, tax)]
            lines = (_RECEIVABLES, totals.total() + tax), *((account, -cents) for account, cents in credits if cents)
            yield InventedVoucher(date, payer, "Claim for services", reference, lines)

    def receipts(self, claims: list[InventedVoucher]) -> Iterator[InventedVoucher]:
        """Each payer settles a month's claims in one sum, late in the next."""
        owed = Counter[tuple[datetime.date, str]]()
        for voucher in claims:
            owed[_next_month(voucher.date, 22), voucher.party] += voucher.lines[0][1]
        for (date, payer), cents in owed.items():
            yield InventedVoucher(date, payer, "Payment of claims", "", ((self.bank, cents), (_RECEIVABLES, -cents)))


def _next_month(date: datetime.date, day: int) -> datetime.date:
    return (date.replace(day=1) + 31 * _DAY).replace(day=day)
