"""The blind auditor: given a task and nothing else, finds every single correction that reconciles it.

It follows policy.md, and shares no code with the injector, so that one mistake cannot be made on both sides.
"""

import datetime
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from harness.submission import Adjustment, Finding, Line, Submission
from harness.tables import DOCUMENT_SIGNS, RESULT_TYPES
from harness.task import Balances, Task

STEP_BUDGET = 100_000


class OutOfSteps(Exception):
    pass


class Item(NamedTuple):
    """What a bank line or a document says, and so what a voucher must agree with."""

    source: str
    date: datetime.date
    party: str | None
    reference: str | None
    account: str | None  # The bank account, or the account that a document was settled through.
    cents: int


@dataclass(frozen=True)
class Entry:
    date: datetime.date
    party: str | None
    reference: str | None
    lines: tuple[tuple[str, str | None, int], ...]  # account, party, cents

    def with_lines(self, lines: Iterable[tuple[str, str | None, int]]) -> "Entry":
        return Entry(self.date, self.party, self.reference, tuple(lines))


@dataclass(frozen=True)
class Answer:
    effect: Balances
    records: frozenset[str]  # Naming any of these is right.
    evidence: frozenset[str]

    def submission(self, task: Task) -> Submission:
        lines = [Line(account=account, party=party, amount_cents=c) for (account, party), c in self.effect.items()]
        return Submission(
            instance_id=task.terms.instance_id,
            findings=[Finding(record=min(self.records))],
            tie_out_cents=task.figure(self.effect),
            adjustments=[Adjustment(date=task.terms.period_end, evidence=[min(self.evidence)], lines=lines)],
        )


@dataclass(frozen=True)
class Audit:
    exceptions: int  # Unmatched items and broken coding rules.
    answers: list[Answer]  # One for each distinct effect on the balances.


def audit(task: Task, budget: int = STEP_BUDGET) -> Audit:
    books = _Reconciliation(task)
    answers: dict[object, Answer] = {}
    for step, (voucher_id, entry) in enumerate(books.repairs()):
        if step >= budget:
            raise OutOfSteps
        if books.is_reconciled_by(voucher_id, entry):
            answer = books.answer(voucher_id, entry)
            same = answers.get(key := frozenset(answer.effect.items()), answer)
            answers[key] = Answer(answer.effect, same.records | answer.records, same.evidence | answer.evidence)
    return Audit(books.unbooked.total() + books.unsupported.total() + len(books.miscoded), list(answers.values()))


class _Reconciliation:
    def __init__(self, task: Task) -> None:
        self.task = task
        self.entries = _entries(task)
        self.ids = defaultdict[Item, list[str]](list)
        for row in task.tables["bank_lines"].iter_rows(named=True):
            item = Item("bank_line", row["date"], row["party"], row["reference"], row["account"], row["amount_cents"])
            self.ids[item].append(row["line_id"])
        for row in task.tables["documents"].iter_rows(named=True):
            cents = DOCUMENT_SIGNS[row["kind"]] * row["amount_cents"]
            item = Item("document", row["date"], row["party"], row["reference"], row["settled_through"], cents)
            self.ids[item].append(row["document_id"])
        self.rules = defaultdict[tuple[str | None, str], dict[str, str]](dict)
        for row in task.tables["coding_rules"].iter_rows(named=True):
            self.rules[row["party"], row["applies_to"]][row["account"]] = row["rule_id"]

        self.claims = {voucher_id: self.items(entry) for voucher_id, entry in self.entries.items()}
        booked = Counter(item for items in self.claims.values() for item in items)
        evidenced = Counter({item: len(ids) for item, ids in self.ids.items()})
        self.unbooked, self.unsupported = evidenced - booked, booked - evidenced
        self.miscoded = {voucher_id for voucher_id, entry in self.entries.items() if self.breaches(entry)}

    def net(self, entry: Entry) -> dict[str, int]:
        totals = defaultdict[str, int](int)
        for account, _, cents in entry.lines:
            totals[account] += cents
        return {account: cents for account, cents in totals.items() if cents}

    def items(self, entry: Entry | None) -> list[Item]:
        """The evidence that a voucher needs."""
        if entry is None:
            return []
        net, head = self.net(entry), (entry.date, entry.party, entry.reference)
        items = [Item("bank_line", *head, a, cents) for a, cents in net.items() if self.task.roles[a] == "cash"]
        others = [account for account in net if self.task.types[account] not in RESULT_TYPES]
        if result := -sum(net[account] for account in others):
            items.append(Item("document", *head, others[0] if len(others) == 1 else None, result))
        return items

    def governed(self, entry: Entry) -> tuple[dict[str, str], list[str]]:
        """The rules that cover a voucher, by account, and the voucher's accounts that they govern."""
        sources, accounts = {item.source for item in self.items(entry)}, self.net(entry)
        if "document" in sources:
            return self.rules[entry.party, "document"], [a for a in accounts if self.task.types[a] in RESULT_TYPES]
        if "bank_line" in sources:
            return self.rules[entry.party, "bank_line"], [a for a in accounts if self.task.roles[a] != "cash"]
        return {}, []

    def breaches(self, entry: Entry) -> list[str]:
        allowed, accounts = self.governed(entry)
        return [account for account in accounts if allowed and account not in allowed]

    def repairs(self) -> Iterator[tuple[str | None, Entry | None]]:
        """Every single change that might help: a voucher (or None, to add one), and what should stand in its place."""
        for voucher_id, entry in self.entries.items():
            if voucher_id not in self.miscoded and not any(i in self.unsupported for i in self.claims[voucher_id]):
                continue
            yield voucher_id, None
            if len(entry.lines) == 2:
                for cents in {sign * item.cents for item in self.unbooked for sign in (1, -1)}:
                    (first, first_party, _), (second, second_party, _) = entry.lines
                    yield voucher_id, entry.with_lines([(first, first_party, cents), (second, second_party, -cents)])
            for wrong in self.net(entry):
                for right in self.task.types:
                    yield voucher_id, entry.with_lines((right if a == wrong else a, p, c) for a, p, c in entry.lines)
        for item in self.unbooked:
            cents = item.cents if item.source == "bank_line" else -item.cents
            for other in self.task.types if item.account else ():
                lines = ((str(item.account), item.party, cents), (other, item.party, -cents))
                yield None, Entry(item.date, item.party, item.reference, lines)

    def is_reconciled_by(self, voucher_id: str | None, entry: Entry | None) -> bool:
        old, new = Counter(self.claims[voucher_id] if voucher_id else []), Counter(self.items(entry))
        if entry and not new:
            return False  # The policy puts the error in a transaction that has evidence.
        matched = old - new == self.unsupported and new - old == self.unbooked
        return matched and self.miscoded <= {voucher_id} and not (entry and self.breaches(entry))

    def answer(self, voucher_id: str | None, entry: Entry | None) -> Answer:
        old = self.entries[voucher_id].lines if voucher_id else ()
        effect = self.task.net([*(entry.lines if entry else ()), *((a, p, -cents) for a, p, cents in old)])
        evidence = {record for item in self.unbooked + self.unsupported for record in self.ids[item]}
        if entry and not evidence:
            allowed, accounts = self.governed(entry)
            evidence = {allowed[account] for account in accounts if account in allowed}
        return Answer(effect, frozenset([voucher_id] if voucher_id else evidence), frozenset(evidence))


def _entries(task: Task) -> dict[str, Entry]:
    rows = defaultdict(list)
    for row in task.month.select("voucher_id", "date", "reference", "account", "party", "amount_cents").iter_rows():
        rows[row[0]].append(row[1:])

    def sole(values: Iterable[str | None]) -> str | None:
        named = set(values) - {None}
        return named.pop() if len(named) == 1 else None

    entries = {}
    for voucher_id, lines in rows.items():
        dates, references, _, parties, _ = zip(*lines, strict=True)
        entries[voucher_id] = Entry(dates[0], sole(parties), sole(references), tuple(line[2:] for line in lines))
    return entries
