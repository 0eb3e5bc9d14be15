"""Makes a `cross_tool` task: an expense whose price change, credit note and netted payment are in three systems.

The bank keeps the operator's own amount. The invoice is raised above it and the true cost is set below it, each by a
draw of its own, so that no two of the sources give the third. Other invoices get the same papers, rightly booked.
"""

import datetime
from dataclasses import dataclass, field, replace
from random import Random

import polars as pl

from faults.drafting import Draft, Unsuitable
from faults.evidence.bank import Bank, BankLine, bank_line, in_order
from faults.evidence.documents import LAYOUTS, Document, Papers
from faults.evidence.messages import SENDERS
from faults.evidence.rows import numbered, record_id
from faults.inject import oracle_of, record_of
from faults.injection import Injection, Kind
from faults.linked.kinds import CROSS_TOOL, LINKED_KINDS, SETTLEMENT
from faults.month import REFUNDS_ACCOUNT, Month
from faults.pages import template
from faults.policy import CREDIT_NOTE, PRICE_SENDER
from faults.presenting import present, source_books
from faults.scene import Scene
from faults.sites import Site
from faults.vouchers import Posting, Voucher
from harness.records import Fault, Record
from harness.task import Task

SUBJECT = "Price change"
DECOYS = 4
_SMALLEST = 2_000  # cents
_DAY = datetime.timedelta(days=1)


def applies(voucher: Voucher, month: Month) -> bool:
    needs = month.needs[voucher.key]
    paid = bool(needs.cash) and needs.net >= _SMALLEST and voucher.is_simple and not voucher.foreign
    return paid and month.is_expense(needs) and month.chart.roles[needs.costs[0]] != "payroll"


def sites(month: Month) -> dict[str, list[str]]:
    alike = {voucher.likeness: key for key, voucher in month.vouchers.items() if applies(voucher, month)}
    return {SETTLEMENT: list(alike.values())}


_KIND = Kind(SETTLEMENT, LINKED_KINDS[SETTLEMENT].summary, LINKED_KINDS[SETTLEMENT].needs, applies, lambda *_: None)


@dataclass
class _Story:
    """The scene's evidence, as it is rewritten."""

    scene: Scene
    random: Random
    lines: list[BankLine]
    invoices: dict[str, Document] = field(default_factory=dict)
    notes: list[Document] = field(default_factory=list)
    messages: list[tuple[datetime.date, str, str, str]] = field(default_factory=list)

    def suits(self, voucher: Voucher) -> bool:
        """Nothing that the operator supplied is rewritten."""
        documents, lines = self.scene.documents(voucher), self.scene.bank.by_voucher.get(voucher.key, [])
        if voucher.key in self.scene.excepted or len(documents) != 1 or len(lines) != 1 or not documents[0].plain:
            return False
        return len(lines[0].legs) == 1 or lines[0].account not in self.scene.month.facts.supplied_openings

    def settle(self, voucher: Voucher, cost: int) -> int:
        """Gives it an invoice, a price change and a credit note that come to `cost`. Returns the invoice's total."""
        random, (invoice,) = self.random, self.scene.documents(voucher)
        percent, stale, rumour = random.sample(range(8, 26), 3)
        agreed = cost + random.randint(cost // 12, cost // 4)
        total = -(-agreed * 100 // (100 - percent))
        credit = total - (total * percent + 50) // 100 - cost
        self.invoices[invoice.key] = invoice._replace(cents=total)
        date = min(invoice.date + random.randint(0, 2) * _DAY, self.scene.month.end)
        note = Document("", voucher.key, CREDIT_NOTE, date, invoice.party, credit, invoice.currency)
        self.notes.append(note._replace(part_of=invoice.key, layout=random.randrange(LAYOUTS)))
        if random.random() < 0.3:
            self.notes.append(self.notes[-1]._replace(cents=credit + random.randint(1, credit), status="void"))
        self.write(date, PRICE_SENDER, invoice, percent)
        if date > invoice.date and random.random() < 0.5:
            self.write(invoice.date, PRICE_SENDER, invoice, stale)
        if random.random() < 0.4:
            self.write(date, random.choice([each for each in SENDERS if each != PRICE_SENDER]), invoice, rumour)
        self.pay_alone(voucher)
        return total

    def write(self, date: datetime.date, sender: str, invoice: Document, percent: int) -> None:
        body = template("prices.txt").render(form=self.random.randrange(3), invoice=invoice.key, percent=percent)
        self.messages.append((date, sender, SUBJECT, body.strip()))

    def pay_alone(self, voucher: Voucher) -> None:
        line = next(line for line in self.lines if any(leg.voucher.key == voucher.key for leg in line.legs))
        if len(line.legs) > 1:
            self.lines.remove(line)
            for own in (True, False):
                legs = [leg for leg in line.legs if (leg.voucher.key == voucher.key) == own]
                self.lines.append(bank_line(line.date, legs, self.random))

    def agreed(self, told: Scene, voucher: Voucher) -> list[str]:
        """The id of the message that governs its price."""
        naming = pl.col("body").str.contains(self.scene.documents(voucher)[0].key, literal=True)
        return told.tables["messages"].filter(naming, sender=PRICE_SENDER)["message_id"].tail(1).to_list()

    def told(self) -> Scene:
        scene, documents = self.scene, {**self.scene.papers.documents, **self.invoices}
        for note in sorted(self.notes, key=lambda note: (note.date, self.random.random())):
            key = record_id("documents", len(documents) + 1)
            documents[key] = note._replace(key=key)
        bank = Bank(scene.month, in_order(self.lines), scene.bank.batch_items)
        tables = scene.tables | {"messages": numbered("messages", sorted(self.messages))}
        return replace(scene, bank=bank, papers=Papers(documents), tables=tables)


def inject(scene: Scene, site: Site, instance_id: str, random: Random) -> tuple[Task, Record]:
    """Raises Unsuitable."""
    month, story = scene.month, _Story(scene, random, list(scene.bank.lines))
    if not story.suits(voucher := month.vouchers[site.voucher]):
        raise Unsuitable("the evidence does not suit this fault")
    overpaid = random.randint(voucher.cents // 100, voucher.cents // 9)
    total = story.settle(voucher, voucher.cents - overpaid)
    others = [v for v in month.vouchers.values() if v is not voucher and applies(v, month) and story.suits(v)]
    for other in random.sample(others, min(DECOYS, len(others))):
        story.settle(other, other.cents)
    scene, expense = story.told(), max(voucher.lines, key=lambda line: line.amount_cents)

    owed = Posting(REFUNDS_ACCOUNT, voucher.party, overpaid, None, None), expense._replace(amount_cents=-overpaid)
    injection = Injection(voucher, (voucher.at(total),), unbooked=(replace(voucher, lines=owed),))
    made = Draft(scene, [(_KIND, injection)])
    shown = present(made, instance_id, CROSS_TOOL, "receivables", random)  # The one figure that needs all three.
    evidence = [shown.ids.get(key, key) for key in scene.sources(voucher)]
    fault = Fault(kind=SETTLEMENT, affected_voucher=shown.ids[voucher.key], evidence=evidence)
    oracle = oracle_of(made, shown, [fault], source_books(month, "receivables").figure(shown.unbooked))
    right = oracle.reference_submission
    citing = [
        entry.model_copy(update={"evidence": [*evidence, *story.agreed(scene, voucher)]}) for entry in right.adjustments
    ]
    oracle = oracle.model_copy(update={"reference_submission": right.model_copy(update={"adjustments": citing})})
    return shown.task, record_of(scene, shown, [fault], oracle)
