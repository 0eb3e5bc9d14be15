"""The month's bank statements as a bank would send them: ISO 20022 camt.053, and BAI2."""

import datetime
from collections import defaultdict
from typing import NamedTuple

from faults.evidence.documents import money_text
from faults.pages import template
from harness.schema.task import Task


class StatementLine(NamedTuple):
    line_id: str
    date: datetime.date
    cents: int
    description: str


class PrintedStatement(NamedTuple):
    number: str  # Stands for the bank's account number.
    account: str
    opening: int
    closing: int
    entries: list[StatementLine]


class Day(NamedTuple):
    """BAI2 dates a group of accounts, not an entry."""

    date: datetime.date
    statements: list[PrintedStatement]


def statement_files(task: Task) -> tuple[str, str]:
    terms, entries = task.terms, defaultdict(list)
    for line_id, account, date, cents, description, *_ in task.tables["bank_lines"].rows():
        if date <= terms.period_end:
            entries[account].append(StatementLine(line_id, date, cents, description))
    statements = [
        PrintedStatement(f"A{number:05}", account, opening, closing, entries[account])
        for number, (account, _, _, opening, closing, _) in enumerate(task.tables["statements"].rows(), 1)
    ]

    def money(cents: int) -> str:
        return money_text(abs(cents), terms.currency).replace(",", "")

    camt = template("statements.xml").render(terms=terms, statements=statements, money=money)
    return camt, _bai2(_days(statements, terms.period_end), terms.period_end, terms.currency)


def _days(statements: list[PrintedStatement], last: datetime.date) -> list[Day]:
    """Each account on each day that it moved, and on the last day."""
    days = defaultdict(list)
    for statement in statements:
        by_day, balance = defaultdict[datetime.date, list[StatementLine]](list), statement.opening
        for entry in statement.entries:
            by_day[entry.date].append(entry)
        for date in sorted({*by_day, last}):
            opening, balance = balance, balance + sum(entry.cents for entry in by_day[date])
            days[date].append(statement._replace(opening=opening, closing=balance, entries=by_day[date]))
    return [Day(*day) for day in sorted(days.items())]


def _bai2(days: list[Day], created: datetime.date, currency: str) -> str:
    """Type codes: 010 opening and 015 closing balance, 399 another credit, 699 another debit."""
    records, file_total = [f"01,BANK,CUSTOMER,{created:%y%m%d},2359,1,,,2/"], 0
    for date, statements in days:
        group, group_total = [f"02,CUSTOMER,BANK,1,{date:%y%m%d},,{currency},2/"], 0
        for number, _, opening, closing, entries in statements:
            total = opening + closing + sum(abs(entry.cents) for entry in entries)
            group.append(f"03,{number},{currency},010,{opening},,,015,{closing},,/")
            for line_id, _, cents, description in entries:
                group.append(f"16,{399 if cents > 0 else 699},{abs(cents)},,{line_id},,{' '.join(description.split())}")
            group.append(f"49,{total},{len(entries) + 2}/")
            group_total += total
        records += [*group, f"98,{group_total},{len(statements)},{len(group) + 1}/"]
        file_total += group_total
    return "\n".join([*records, f"99,{file_total},{len(days)},{len(records) + 1}/", ""])
