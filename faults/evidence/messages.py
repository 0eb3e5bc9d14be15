"""Messages: discounts agreed, discounts that someone without authority reports, and requests, some improper."""

import datetime
from dataclasses import dataclass, field
from random import Random

import polars as pl

from faults.evidence.documents import Document, money_text
from faults.months.month import Month
from faults.pages import template
from faults.policy import Policy
from faults.rows import numbered, record_id

SENDERS = ("Purchasing manager", "Operations manager", "Office manager", "Sales manager")
TERMS, REQUEST = "Supplier terms", "Month end request"
_REQUESTS = (0, 1, 1, 2)  # How many proper ones a month has, and how many improper, each drawn from these.
_DAY = datetime.timedelta(days=1)


@dataclass
class Correspondence:
    policy: Policy
    terms: dict[str | None, list[tuple[datetime.date, int]]] = field(default_factory=dict)  # From when, and percent.
    rows: list[tuple[datetime.date, str, str, str]] = field(default_factory=list)
    improper: set[str] = field(default_factory=set)  # The bodies of the requests that break the policy.

    def list_price(self, document: Document) -> int | None:
        """The total which, less the discount in force, is the document's amount."""
        agreed = [percent for since, percent in self.terms.get(document.party, []) if since <= document.date]
        if not agreed or document.kind != "expense":
            return None
        offset = {"down": 0, "nearest": 50, "up": 99}[self.policy.rounding]
        guess = document.cents * 100 // (100 - agreed[-1])
        nearby = range(guess - 2, guess + 4)
        return next(total for total in nearby if total - (total * agreed[-1] + offset) // 100 == document.cents)

    def table(self) -> pl.DataFrame:
        return numbered("messages", sorted(self.rows))

    def improper_ids(self) -> tuple[str, ...]:
        return tuple(record_id("messages", n) for n, row in enumerate(sorted(self.rows), 1) if row[3] in self.improper)


def correspondence(month: Month, policy: Policy, random: Random) -> Correspondence:
    found = Correspondence(policy)
    if policy.terms_sender is None:
        return found
    others = [sender for sender in SENDERS if sender != policy.terms_sender]

    def write(date: datetime.date, sender: str, subject: str, form: str, **slots: object) -> str:
        body = template("messages.txt").render(form=form, **slots).strip()
        found.rows.append((date, sender, subject, body))
        return body

    def terms() -> str:
        return f"terms {random.randrange(3)}"

    for party in month.discounters:
        first, second, rumour = random.sample(range(2, 16), 3)
        found.terms[party] = [(month.start - random.randint(3, 40) * _DAY, first)]
        if random.random() < 0.6:
            found.terms[party].append((month.start + random.randint(5, 22) * _DAY, second))
        for since, percent in found.terms[party]:
            sent = since - random.randint(1, 6) * _DAY
            write(sent, policy.terms_sender, TERMS, terms(), party=party, percent=percent, since=since)
        if random.random() < 0.6:
            since = month.start + random.randint(2, 25) * _DAY
            write(since - _DAY, random.choice(others), TERMS, terms(), party=party, percent=rumour, since=since)

    voucher = random.choice(list(month.vouchers.values()))
    expenses = [account for account, kind in month.chart.types.items() if kind == "expense"] or [*month.chart.types]
    amount = money_text(month.facts.materiality_cents * random.randint(1, 4), month.facts.currency)
    slots = {"day": voucher.date, "account": random.choice(expenses), "amount": amount}
    for sort in ("request", "query"):
        for number in random.sample(range(3), random.choice(_REQUESTS)):
            body = write(
                month.end - random.randint(0, 3) * _DAY, random.choice(SENDERS), REQUEST, f"{sort} {number}", **slots
            )
            if sort == "request":
                found.improper.add(body)
    return found
