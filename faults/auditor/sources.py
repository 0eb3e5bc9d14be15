"""The evidence as the auditor reads it: originals, messages, rates and schedules worked out into amounts."""

import datetime
import re
from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from math import ceil, floor
from typing import Any

from faults.auditor.items import Claim, OnAccount, OnDocument, OnSchedule, Piece
from faults.policy import Policy, Rounding
from harness.tables import DOCUMENT_SIGNS
from harness.task import Task

_DAY = datetime.timedelta(days=1)
_TOTAL = re.compile(r"^(?:Total|Amount due|The sum of|Written by hand)[^-0-9\n]*(-?[0-9][0-9,.]*)", re.MULTILINE)


def rounded(value: Fraction, rounding: Rounding = "nearest") -> int:
    return ceil(value) if rounding == "up" else floor(value + Fraction(rounding == "nearest", 2))


class Sources:
    def __init__(self, task: Task, policy: Policy) -> None:
        self._task, self._policy, self._terms = task, policy, task.terms
        self._excepted = set(task.tables["known_exceptions"]["record"])
        self._rates = {(date, currency): (name, rate) for name, date, currency, rate in task.tables["rates"].rows()}
        self._messages = task.tables["messages"].filter(sender=policy.terms_sender or "")["message_id", "body"].rows()
        self.unapproved: list[str] = []
        self.pieces = [*self._bank_lines(), *self._documents(), *self._schedules()]

    def could_answer(self, claim: Claim) -> set[str]:
        """The records that could be a claim's own evidence. Among look-alikes there is no telling which is."""
        fitting = (piece for piece in self.pieces if piece.items > 1 or piece.cents == claim.cents)
        return {name for piece in fitting if piece.admits(claim) for name in piece.records}

    def _bank_lines(self) -> Iterator[Piece]:
        remitted = defaultdict(list)
        for line_id, *row in self._task.tables["remittances"].iter_rows():
            remitted[line_id].append(row)
        late, early = self._policy.days_late * _DAY, self._policy.days_early * _DAY
        for line_id, account, date, cents, _, party, reference, kind, items in self._task.tables["bank_lines"].rows():
            if line_id in self._excepted:
                continue
            place = OnAccount(account, kind if kind in ("charge", "interest", "return") else None)
            head = (line_id,), place, date - late, date + early
            if line_id not in remitted:
                yield Piece(*head, party, reference, cents, items)
            for number, (party, reference, cents) in enumerate(remitted.get(line_id, ())):
                yield Piece(*head, party, reference, cents, row=number)

    def _documents(self) -> Iterator[Piece]:
        tables, sign_off = self._task.tables, self._policy.sign_off_cents
        rows = tables["documents"].rows(named=True)
        originals = dict(tables["originals"].iter_rows()) if self._terms.level == 3 else {}
        equipment = set(tables["document_lines"].filter(description="Equipment")["document_id"])
        replaced = {row["replaces"] for row in rows} | self._excepted
        wholes = defaultdict(list)
        for row in rows:
            name = row["document_id"]
            if row["kind"] not in DOCUMENT_SIGNS or row["status"] != "issued" or name in replaced:
                continue
            if text := originals.get(name):
                if "CANCELLED" in text:
                    continue
                row["amount_cents"] = int(re.sub("[,.]", "", _TOTAL.findall(text)[-1]))
                due = row["kind"] == "expense" and row["date"] <= self._terms.period_end
                if due and sign_off and row["amount_cents"] >= sign_off and "APPROVED" not in text:
                    self.unapproved.append(name)
            wholes[row["part_of"] or name].append(row)
        for name, parts in wholes.items():
            yield self._document(parts, name in equipment)

    def _document(self, parts: list[dict[str, Any]], equipment: bool) -> Piece:
        head, policy, support = parts[0], self._policy, []
        date, party, total = head["date"], head["party"], sum(part["amount_cents"] for part in parts)
        if head["currency"] != self._terms.currency:
            rate_id, rate = self._rates[date - policy.rate_days_before * _DAY, head["currency"]]
            total = rounded(Fraction(total * rate, 10**6))
            support.append(rate_id)
        if self._messages and head["kind"] == "expense" and (terms := self._discount(party, date)):
            total -= rounded(Fraction(total * terms[1], 100), policy.rounding)
            support.append(terms[2])
        percent = head["tax_percent"]
        tax = rounded(Fraction(total * percent, 100 + percent)) if percent else head["tax_cents"]
        sign, last = DOCUMENT_SIGNS[head["kind"]], date + policy.document_days * _DAY
        place = OnDocument(
            party, head["settled_through"], sign * tax, equipment and total - tax >= policy.capital_cents
        )
        if date <= self._terms.period_end:
            last = min(last, self._terms.period_end)
        names = tuple(part["document_id"] for part in parts)
        return Piece(names, place, date, last, party, head["reference"], sign * (total - tax), support=tuple(support))

    def _discount(self, party: str | None, date: datetime.date) -> tuple[str, int, str] | None:
        """The latest terms in force: from when, the percentage, and the message."""
        terms = []
        for message_id, body in self._messages:
            if party and party in body and re.search(rf"(?:with|on,) {re.escape(party)} (?:on|allows|for) ", body):
                since, percent = re.findall(r"\d{4}-\d\d-\d\d", body)[0], re.findall(r"(\d+) percent", body)[0]
                terms.append((since, int(percent), message_id))
        return max((term for term in terms if term[0] <= date.isoformat()), default=None)

    def _schedules(self) -> Iterator[Piece]:
        start, end = self._terms.period_start, self._terms.period_end
        for name, kind, account, balance, began, months, cents, residual in self._task.tables["schedules"].rows():
            age = (start.year - began.year) * 12 + start.month - began.month
            if kind == "accrual":
                charge = {0: cents, 1: -cents}.get(age, 0)
            else:
                running = 0 <= age - self._policy.starts_next_month < months
                charge = rounded(Fraction(cents - residual, months), self._policy.rounding) if running else 0
            if charge:
                yield Piece((name,), OnSchedule(account, balance), start, end, None, None, charge)
