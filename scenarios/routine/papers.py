"""Writes one routine document of any genre."""

import datetime
from collections.abc import Callable
from random import Random

from scenarios.business.records import Party, Voucher
from scenarios.business.trades import GENERAL
from scenarios.matters.bookkeeping import Bookkeeper
from scenarios.matters.pen import Pen
from scenarios.matters.world import World
from scenarios.methods.periods import after, month_start
from scenarios.papers.document import Block, Clause, Document, Genre, Paragraph
from scenarios.papers.phrases import Phrases
from scenarios.papers.text import code, money, month, number, text

PHRASES = Phrases.beside(__file__)
_TOPICS: dict[Genre, tuple[str, ...]] = {
    "contract": ("secrecy", "framework"),
    "letter": ("closure", "offer"),
    "mail": ("closure", "offer", "meeting"),
    "note": ("reminders",),
}
_AUTHORED_SHARE = 0.1  # Of routine invoices, so that a party with one voucher is no sign of a matter.


class RoutineWriter:
    def __init__(self, world: World, random: Random) -> None:
        business = world.business
        self.world, self.random, self.books = world, random, Bookkeeper(world, random)
        self.pen = Pen(business, world.manual, world.names, PHRASES, random)
        free = [v for v in business.trades if not world.engaged[v.party] and v.date <= business.end]
        free = [
            voucher for voucher in free if voucher.key not in world.claimed and voucher.net >= business.smallest // 10
        ]
        self._undocumented = sorted(free, key=lambda voucher: (voucher.date >= business.start) + 1.2 * random.random())
        self._suppliers = list(dict.fromkeys(voucher.party for voucher in free if voucher.account.type == "expense"))

    def write(self, genre: Genre) -> Document:
        writers: dict[Genre, Callable[[], Document]] = {
            "invoice": self._invoice,
            "report": self._price_list,
            "workpaper": self._budget,
        }
        document = writers[genre]() if genre in writers else self._prose(genre)
        self.books.commit()
        return document

    def _purchase(self) -> Voucher:
        if self._undocumented and self.random.random() > _AUTHORED_SHARE:
            return self._undocumented.pop()
        books, trade = self.books, self.random.choice(GENERAL)
        date = books.day(max(books.first_day, month_start(books.start, -2)), books.end)
        bill = books.bill(self._supplier(trade), books.manual.accounts[trade], date, books.amount(0.5, 3))
        books.settle(bill)
        return bill

    def _supplier(self, trade: str | None = None) -> Party:
        known = [party for party in self._suppliers if trade in (None, party.trade)]
        if len(known) > 5 or (known and self.random.random() < 0.3):
            return self.random.choice(known)
        self._suppliers.append(self.books.party(trade or self.random.choice(GENERAL)))
        return self._suppliers[-1]

    def _date(self) -> datetime.date:
        return self.books.day(month_start(self.books.start, -self.random.choice((0, 0, 1, 3, 9))), self.books.today)

    def _invoice(self) -> Document:
        voucher, pen = self._purchase(), self.pen
        extras = [
            pen.fields(ordered_by=text(pen.own.contact)),
            pen.fields(order_number=pen.reference(pen.own, voucher.date)),
            pen.fields(supplied_on=voucher.date),
        ]
        return pen.invoice(voucher, *self.random.sample(extras, self.random.choice((0, 1, 1, 2))))

    def _price_list(self) -> Document:
        pen, trade = self.pen, self.random.choice(("supplies", "marketing"))
        goods = dict.fromkeys(pen.goods(trade) for _ in range(self.random.randint(2, 9)))
        rows = [
            (name, code(str(self.random.randrange(100, 999))), money(self.books.round_amount(0.1, 1))) for name in goods
        ]
        table = pen.table(("description", "reference", "unit_price"), rows)
        return pen.report(self._supplier(trade), pen.own, self._date(), "price_list", table)

    def _budget(self) -> Document:
        pen, books = self.pen, self.books
        trades = self.random.sample(GENERAL, self.random.randint(3, len(GENERAL)))
        rows = [(books.manual.accounts[trade], money(books.round_amount(2, 20))) for trade in trades]
        title = pen.say("budget", month=month(month_start(books.start, self.random.randint(1, 9))))
        table = pen.table(("account", "amount"), rows, totals=[1])
        return pen.workpaper(self._date(), title, pen.paragraph("budget_remark"), table)

    def _prose(self, genre: Genre) -> Document:
        pen, topic, date = self.pen, self.random.choice(_TOPICS[genre]), self._date()
        slots = {
            "past": text(pen.text(date)),
            "future": text(pen.text(after(self.books.today, self.random.randint(5, 60)))),
            "amount": text(money(self.books.round_amount(1, 9))),
            "count": text(number(self.random.choice((10, 20, 30, 45)))),
        }
        said = [pen.say(name, **slots) for name in PHRASES.table if name.startswith(topic) and name[-1].isdigit()]
        blocks: list[Block] = [Paragraph(each) for each in said]
        if genre == "note":
            return pen.note(date, f"{topic}_title", *blocks)
        if genre == "contract":
            clauses = [Clause(pen.say("description"), each) for each in said]
            return pen.contract(self._supplier(), pen.own, date, f"{topic}_title", *clauses)
        return pen.paper(genre, self._supplier(), pen.own, date, f"{topic}_title", blocks)
