"""A small business's year: trade, payroll, card spend and month-end entries, with names where books put them."""

import datetime
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from random import Random

from faker import Faker

# Each kind of spending, with its usual amount in cents and what its memos say.
_BILLS = {
    "Materials": (90_000, "Materials for {customer} project"),
    "Subcontractors": (160_000, "{person} hours for the month"),
    "Legal": (70_000, "Contract review, {customer}"),
    "Marketing": (45_000, "Campaign design by {person}"),
    "Repairs": (25_000, "Repairs at {street}"),
}
_CARD = {
    "Meals": (4_500, "Lunch with {person}"),
    "Travel": (18_000, "Train to {city} for {customer} meeting"),
    "Software": (6_000, "Monthly subscription for {email}"),
    "Office Supplies": (3_500, "Paper and toner, card ending {digits}"),
    "Postage": (1_800, "Parcel to {person}, call {phone}"),
}
_EQUIPMENT, _PREPAID, _ACCRUED = "Assets:Equipment", "Assets:Prepaid Insurance", "Liabilities:Accrued Expenses"


@dataclass(frozen=True)
class Business:
    locale: str
    currency: str
    revenue: str
    staff: int
    invoices: int  # This and the next two are counts for a typical month.
    bills: int
    card_spends: int
    seed: int
    vat: int = 0  # percent
    imports_in: str | None = None  # The currency of its foreign suppliers.


@dataclass(frozen=True)
class InventedVoucher:
    date: datetime.date
    party: str
    memo: str
    reference: str
    lines: tuple[tuple[str, int], ...]
    foreign: tuple[str, int] | None = None  # The currency and cents of the first line, where it was priced abroad.


def simulate(business: Business, year: int) -> tuple[str, list[InventedVoucher]]:
    """The business's name and its vouchers in date order. The same business gives the same year."""
    fake = Faker(business.locale)
    fake.seed_instance(business.seed)
    books = _Year(business, fake, Random(business.seed))
    books.trade(year)
    return books.name, sorted((v for v in books.vouchers if v.date.year == year), key=lambda voucher: voucher.date)


@dataclass
class _Year:
    business: Business
    fake: Faker
    random: Random
    vouchers: list[InventedVoucher] = field(default_factory=list)

    def __post_init__(self) -> None:
        company, person = self.fake.unique.company, self.fake.unique.name
        self.name, self.landlord, self.insurer = company(), company(), company()
        self.bank = f"{self.fake.last_name()} Bank"
        self.checking, self.card = f"Assets:{self.bank}:Checking", f"Liabilities:{self.bank}:Credit Card"
        self.savings = f"Assets:{self.bank}:Savings"
        self.utility, self.dealer, *self.exporters = (company() for _ in range(4))
        self.salaries = {person(): self.random.randrange(280_000, 620_000, 2_500) for _ in range(self.business.staff)}
        self.customers = [company() for _ in range(2 * self.business.invoices)]
        self.suppliers = [(company(), kind) for kind in _BILLS for _ in range(2)]
        self.merchants = [(company(), kind) for kind in _CARD for _ in range(3)]
        self.rent = self.random.randrange(150_000, 420_000, 5_000)

    def book(self, date: datetime.date, party: str, memo: str, lines: dict[str, int], rest: str, ref: str = "") -> int:
        """Books the lines, and their balance to the account `rest`. Returns their total."""
        total = sum(lines.values())
        postings = (*((account, cents) for account, cents in lines.items() if cents), (rest, -total))
        self.vouchers.append(InventedVoucher(date, party, memo, ref, postings))
        return total

    def trade(self, year: int) -> None:
        opening = {self.checking: 9_000_000 + self.amount(500_000), self.savings: 2_000_000, _EQUIPMENT: 1_800_000}
        self.book(datetime.date(year, 1, 1), "", "Opening balances", opening, "Equity:Opening Balances")
        for month in range(1, 13):
            first = datetime.date(year, month, 1)
            self.standing_costs(first)
            self.month_end(first)
            self.imports(first)
            self.payroll(first)
            self.card_spend(first)
            vat = self.purchases(first) + self.equipment(first) + self.sales(first)
            due = _working_day(first + datetime.timedelta(days=37))
            if vat:
                self.book(due, "Tax office", "VAT return", {"Liabilities:VAT": -vat}, self.checking)

    def standing_costs(self, first: datetime.date) -> None:
        memo = f"Rent for {first:%B %Y}"
        self.book(_working_day(first), self.landlord, memo, {"Expenses:Rent": self.rent}, self.checking)
        if first.month == 1:
            premium = {_PREPAID: self.rent // 11 * 12}
            self.book(
                _working_day(first.replace(day=9)), self.insurer, "Insurance for the year", premium, self.checking
            )
        if first.month % 3 == 0:
            self.book(_working_day(self.day(first)), "", "Transfer to savings", {self.savings: 250_000}, self.checking)
        interest = {self.savings: self.amount(4_000)}
        self.book(_working_day(first.replace(day=25)), self.bank, "Interest earned", interest, "Income:Interest")
        fee = {"Expenses:Bank Fees": self.amount(2_200)}
        self.book(_working_day(first.replace(day=26)), self.bank, "Monthly account fee", fee, self.checking)

    def month_end(self, first: datetime.date) -> None:
        """Depreciation, the month's insurance, and power that is accrued now and billed next month."""
        following = (first + datetime.timedelta(days=31)).replace(day=1)
        last = following - datetime.timedelta(days=1)
        for memo, cents in (("Depreciation of equipment", 30_000), ("Depreciation of furniture", self.rent // 37)):
            self.book(last, "", memo, {"Expenses:Depreciation": cents}, "Assets:Accumulated Depreciation")
        self.book(last, "", "Insurance for the month", {"Expenses:Insurance": self.rent // 11}, _PREPAID)
        used = self.amount(38_000)
        self.book(last, "", "Accrued electricity", {"Expenses:Utilities": round(used, -3)}, _ACCRUED)
        self.book(following, "", "Reverse accrued electricity", {"Expenses:Utilities": -round(used, -3)}, _ACCRUED)
        paid = _working_day(following.replace(day=12))
        self.book(paid, self.utility, "Electricity", {"Expenses:Utilities": used}, self.checking)

    def equipment(self, first: datetime.date) -> int:
        """Small tools one month and a machine the next, from the same dealer. Returns the VAT."""
        number = self.fake.bothify("??-#####").upper()
        if first.month % 2:
            return self.on_credit(first, self.dealer, "Small tools", "Expenses:Supplies", self.amount(9_000), number)
        return self.on_credit(first, self.dealer, "New equipment", _EQUIPMENT, 120_000 + self.amount(90_000), number)

    def imports(self, first: datetime.date) -> None:
        for supplier in self.exporters if self.business.imports_in else ():
            priced, rate = self.amount(70_000), self.random.randint(8_300, 8_800)
            number, at = self.fake.bothify("??-#####").upper(), len(self.vouchers)
            cents = (priced * rate + 5_000) // 10_000
            self.on_credit(first, supplier, "Imported materials", "Expenses:Materials", cents, number, taxed=False)
            self.vouchers[at] = replace(self.vouchers[at], foreign=(str(self.business.imports_in), priced))

    def payroll(self, first: datetime.date) -> None:
        payday, withheld = _working_day(first.replace(day=24)), 0
        for employee, gross in self.salaries.items():
            withheld += (tax := gross * 22 // 100)
            lines = {"Expenses:Salaries": gross, "Liabilities:Payroll Tax": -tax}
            self.book(payday, employee, f"Salary for {employee}", lines, self.checking)
        due = _working_day(payday + datetime.timedelta(days=20))
        self.book(due, "Tax office", "Payroll tax withheld", {"Liabilities:Payroll Tax": withheld}, self.checking)

    def card_spend(self, first: datetime.date) -> None:
        owed = 0
        for _ in range(self.count(self.business.card_spends)):
            merchant, kind = self.random.choice(self.merchants)
            usual, memo = _CARD[kind]
            receipt = f"{self.fake.last_name().lower()}-receipt-{self.random.randrange(10**5)}.pdf"
            lines = {f"Expenses:{kind}": self.amount(usual)}
            owed += self.book(self.day(first), merchant, self.memo(memo), lines, self.card, receipt)
        due = _working_day(first + datetime.timedelta(days=42))
        self.book(due, self.bank, "Credit card payment", {self.card: owed}, self.checking)

    def purchases(self, first: datetime.date) -> int:
        vat = 0
        for _ in range(self.count(self.business.bills)):
            supplier, kind = self.random.choice(self.suppliers)
            usual, memo = _BILLS[kind]
            number = self.fake.bothify("??-#####").upper()
            vat += self.on_credit(first, supplier, self.memo(memo), f"Expenses:{kind}", self.amount(usual), number)
        return vat

    def sales(self, first: datetime.date) -> int:
        usual = (sum(self.salaries.values()) + self.rent + 100_000 * self.business.bills) // self.business.invoices
        vat, account = 0, f"Income:{self.business.revenue}"
        for n in range(self.count(self.business.invoices)):
            customer, number = self.random.choice(self.customers), f"INV-{first:%y%m}{n + 1:02}"
            memo = self.memo(f"{self.business.revenue} invoice {number}, contact {{person}}")
            vat += self.on_credit(first, customer, memo, account, -round(self.amount(usual), -2), number)
        return vat

    def on_credit(
        self, first: datetime.date, party: str, memo: str, account: str, net: int, number: str, taxed: bool = True
    ) -> int:
        """An invoice, and its settlement some weeks later. Returns the VAT."""
        control = "Liabilities:Accounts Payable" if net > 0 else "Assets:Accounts Receivable"
        date, vat = _working_day(self.day(first)), round(net * self.business.vat * taxed / 100)
        gross = self.book(date, party, memo, {account: net, "Liabilities:VAT": vat}, control, number)
        paid = _working_day(date + datetime.timedelta(days=self.random.randint(10, 45)))
        self.book(paid, party, f"Payment of {number}, {party}", {control: gross}, self.checking, number)
        return vat

    def amount(self, usual: int) -> int:
        return round(usual * self.random.lognormvariate(0, 0.45))

    def count(self, usual: int) -> int:
        return self.random.randint(usual - usual // 4, usual + usual // 4)

    def day(self, first: datetime.date) -> datetime.date:
        return first.replace(day=self.random.randint(2, 26))

    def memo(self, pattern: str) -> str:
        fake = self.fake
        makers: dict[str, Callable[[], str]] = {
            "person": fake.name,
            "customer": lambda: self.random.choice(self.customers),
            "street": lambda: fake.street_address().replace("\n", ", "),
            "city": fake.city,
            "email": fake.email,
            "phone": fake.phone_number,
            "digits": lambda: fake.numerify("####"),
        }
        return pattern.format(**{name: make() for name, make in makers.items() if f"{{{name}}}" in pattern})


def _working_day(date: datetime.date) -> datetime.date:
    return date + datetime.timedelta(days={5: 2, 6: 1}.get(date.weekday(), 0))
