"""The errors that the policy lists, each as the voucher that would stand in a suspect one's place."""

import datetime
from collections.abc import Iterator, Sequence

from faults.auditor.items import OnAccount, OnDocument, OnSchedule, Piece, Place
from faults.auditor.ledger import BookedVoucher, Ledger
from harness.schema.tables import CONTROL_ROLES

MISSING = ""  # The id of a voucher that is not in the journal.


def rewritten(
    entry: BookedVoucher, ledger: Ledger, unmatched: Sequence[Piece], parties: set[str | None]
) -> Iterator[BookedVoucher]:
    """The voucher with one thing changed: its date, amount, sign, tax, an account or its party."""
    expectations = ledger.claims_of(entry)
    documents = [piece for piece in unmatched if isinstance(piece.place, OnDocument)]
    for piece in documents:
        if (piece.first > ledger.end) != (entry.date > ledger.end):
            yield entry._replace(date=piece.first)
    if entry.date > ledger.end:
        return

    yield entry.with_lines((account, party, -cents) for account, party, cents in entry.lines)
    if len(entry.lines) == 2:
        stated = (p for p in unmatched if p.items == 1 and any(p.admits(expectation) for expectation in expectations))
        for right in {abs(piece.cents) for piece in stated} | _mistaken_for(abs(entry.lines[0][2])):
            yield entry.with_lines((a, party, right if cents > 0 else -right) for a, party, cents in entry.lines)

    places = [piece.place for piece in documents if isinstance(piece.place, OnDocument)]
    for tax in {place.tax for place in places}:
        yield from _retaxed(entry, ledger, tax)
    accounts = ledger.rulebook.cash | {ledger.policy.capital_account, *ledger.ruling(entry).allowed}
    for right_account in filter(None, accounts | {place.through for place in places}):
        for wrong in entry.net.keys() - {right_account}:
            yield entry.with_lines((right_account if a == wrong else a, p, cents) for a, p, cents in entry.lines)
    for party in parties | {piece.party for piece in unmatched}:
        yield from reassigned(entry, ledger, party)


def reassigned(entry: BookedVoucher, ledger: Ledger, party: str | None) -> Iterator[BookedVoucher]:
    if party != entry.party and any(ledger.task.roles[account] in CONTROL_ROLES for account in entry.net):
        yield entry._replace(party=party, lines=tuple((account, party, cents) for account, _, cents in entry.lines))


def paid_twice(entry: BookedVoucher, ledger: Ledger) -> Iterator[BookedVoucher]:
    """A second payment that really left the bank is owed back."""
    paid = [line for line in entry.lines if line[0] in ledger.rulebook.cash and line[2] < 0]
    if len(paid) == 1:
        yield entry.with_lines([*paid, (ledger.policy.refunds_account, entry.party, -paid[0][2])])


def omitted(piece: Piece, ledger: Ledger) -> Iterator[BookedVoucher]:
    """Each voucher of the month that the evidence and the coding rules would allow for an unmatched piece."""
    first, last = max(piece.first, ledger.task.terms.period_start), min(piece.last, ledger.end)
    days = [first + datetime.timedelta(days=n) for n in range((last - first).days + 1)]
    for amounts in _bookings(piece.place, piece.cents, piece.party, ledger) if piece.items == 1 else ():
        lines = tuple((account, piece.party, cents) for account, cents in amounts)
        for day in days[-1:] if isinstance(piece.place, OnSchedule) else days:
            yield BookedVoucher(MISSING, day, piece.party, piece.reference, lines)


def rebooked(entry: BookedVoucher, ledger: Ledger, unmatched: Sequence[Piece]) -> Iterator[BookedVoucher]:
    """The voucher booked afresh from its evidence, whatever was done to its lines. It keeps its date and party.

    Some account or amount must stay too, or it would be another voucher. Of several accounts that the coding rules
    allow, its own is kept.
    """
    near = (p for p in unmatched if p.items == 1 and p.first <= entry.date <= p.last and p.party in (None, entry.party))
    sizes = {abs(cents) for cents in entry.net.values()}
    for place, cents in {*((piece.place, piece.cents) for piece in near), *ledger.ruling(entry).wants}:
        ways = [dict(amounts) for amounts in _bookings(place, cents, entry.party, ledger)]
        most_kept = max((len(way.keys() & entry.net.keys()) for way in ways), default=0)
        for way in ways:
            if len(way.keys() & entry.net.keys()) == most_kept and (most_kept or sizes & set(map(abs, way.values()))):
                yield entry.with_lines((account, entry.party, amount) for account, amount in way.items())


def _bookings(place: Place, cents: int, party: str | None, ledger: Ledger) -> Iterator[list[tuple[str, int]]]:
    """Each set of lines that one piece of evidence and the coding rules allow."""
    policy, book = ledger.policy, ledger.rulebook
    if isinstance(place, OnSchedule):
        yield [(place.account, cents), (place.balance_account, -cents)]
    elif isinstance(place, OnAccount):
        named = {"charge": policy.charges_account, "interest": policy.interest_account}.get(place.kind or "")
        others = [named] if named else [*book.rules.get((party, "bank_line"), ()), *book.cash]
        yield from ([(place.account, cents), (other, -cents)] for other in others if other != place.account)
    elif place.through:
        accounts = [policy.capital_account] if place.capital else book.rules.get((party, "document"), ())
        taxes = [[(account, place.tax)] for account in book.taxes] if place.tax else [[]]
        for account in filter(None, accounts):
            yield from ([(account, cents), *tax, (place.through, -cents - place.tax)] for tax in taxes)


def _mistaken_for(cents: int) -> set[int]:
    """The amounts that a swap of neighbouring digits, or a slipped decimal point, would turn into this one."""
    found = {cents * 10, cents * 100} | {cents // shift for shift in (10, 100) if not cents % shift}
    for low in (10**place for place in range(len(str(cents)) - 1)):
        found.add(cents + 9 * low * (cents // low % 10 - cents // low // 10 % 10))
    return found - {cents, 0}


def _retaxed(voucher: BookedVoucher, ledger: Ledger, tax: int) -> Iterator[BookedVoucher]:
    """The same total, shared differently between the one cost line and the one tax line."""
    costs = [line for line in voucher.lines if line[0] in ledger.rulebook.costs]
    taxes = [line for line in voucher.lines if line[0] in ledger.rulebook.taxes]
    if len(costs) == len(taxes) == 1 and (change := tax - taxes[0][2]):
        changes = {costs[0][0]: -change, taxes[0][0]: change}
        yield voucher.with_lines((a, party, cents + changes.get(a, 0)) for a, party, cents in voucher.lines)
