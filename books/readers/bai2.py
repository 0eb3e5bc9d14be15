"""BAI2 cash management files. Amounts are in minor units, and each account of a group is one statement."""

import datetime
import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field

from books.export import Export, ReadOptions, SourceFile
from books.money import MAX_WHOLE_DIGITS
from books.readers.reading import Reading, given

TITLE = "BAI2"

_CODE = r"(?:01|02|03|16|49|88|98|99),"
# Some banks put several records on a line. A slash ends one only where another plainly starts.
_NEXT_RECORD = re.compile(
    r"/\s*(?=02,[^,]*,[^,]*,[1-4]?,[0-9]{6},|03,[^, ]+,(?:[A-Z]{3})?,|16,[0-9]{3},|(?:49|98|99),[-+]?[0-9]+,[0-9]+[,/]|"
    r"(?<![0-9]/)88,)"
)
_OPENING, _CLOSING = "010", "015"
_LOAN_CREDITS = [str(code) for code in range(721, 729)]  # Amounts applied to interest, principal and the like.
_NAMED = re.compile(r"\b(CRNM|DBNM): *(.+)")


@dataclass
class _Record:
    line: int
    parts: list[str]  # The record itself and its continuations, each without its code.
    code: str

    def fields(self) -> deque[str]:
        """A part that ends in a slash or a comma ends a field. Any other was cut in the middle of one."""
        text = "".join(part[:-1] + "," if part.endswith("/") else part + "\n" for part in self.parts)
        return deque(text.split(","))


@dataclass
class _Level:
    """The file, a group or an account, with what its trailer must state."""

    records: int = 0
    total: int = 0


@dataclass
class _Parser:
    reading: Reading
    levels: list[_Level] = field(default_factory=list)
    day: datetime.date | None = None
    group_currency: str | None = None
    statement: dict[str, object] = field(default_factory=dict)
    count: int = 0
    line: int = 0
    fields: deque[str] = field(default_factory=deque)

    def record(self, record: _Record) -> None:
        self.line, self.fields = record.line, record.fields()
        depth = {"01": 0, "02": 1, "03": 2, "16": 3, "49": 3, "98": 2, "99": 1}[record.code]
        if len(self.levels) != depth:
            raise self.reading.source.refuse(f"record {record.code} is out of place", self.line)
        if record.code in ("01", "02", "03"):
            self.levels.append(_Level())
        for level in self.levels:
            level.records += len(record.parts)
        if record.code == "01":
            self.reading.name("detail", self.take(), self.take())
        elif record.code == "02":
            self.group()
        elif record.code == "03":
            self.account()
        elif record.code == "16":
            self.detail(record)
        else:
            self.trailer(record.code)

    def take(self) -> str:
        return self.fields.popleft().replace("\n", "").strip() if self.fields else ""

    def number(self, column: str, counted: bool = True) -> int | None:
        if not (text := self.take()):
            return None
        if not re.fullmatch(rf"[-+]?0*[0-9]{{1,{MAX_WHOLE_DIGITS + (2 if counted else 5)}}}", text[-40:]):
            self.reading.report(self.line, column, "not an amount in minor units", text)
            return None
        for level in self.levels if counted else ():
            level.total += int(text[-40:])
        return int(text[-40:])

    def skip_availability(self) -> None:
        funds = self.take().upper()
        if len(funds) == 3:  # The line before left out its slash, and this is the next type code already.
            self.fields.appendleft(funds)
        count = 2 * (self.number("distributions", False) or 0) if funds == "D" else {"S": 3, "V": 2}.get(funds, 0)
        for _ in range(min(count, len(self.fields))):
            self.take()

    def group(self) -> None:
        receiver, originator, status, day, _, self.group_currency = (self.take() for _ in range(6))
        self.reading.name("detail", receiver, originator)
        self.day = self.reading.day(day, self.line, "as-of date")
        if status in ("2", "4"):
            self.reading.report(self.line, "group status", "the group is a deletion or a test, and no statement")

    def account(self) -> None:
        number, currency = self.take(), self.take()
        self.reading.state_currency(
            currency or self.group_currency or self.reading.options.currency or "USD", self.line
        )
        self.reading.name("detail", number)
        stated = {}
        while self.fields:
            if not (code := self.take()):  # Some banks end a line with one comma too many.
                continue
            stated[code] = self.number("amount")
            self.take()
            self.skip_availability()
        self.statement = {"statement": self.count, "bank_account": number, "currency": self.reading.currency}
        self.statement |= {"first_day": self.day, "last_day": self.day, "line": self.line}
        self.statement |= {"opening_cents": stated.get(_OPENING), "closing_cents": stated.get(_CLOSING)}

    def detail(self, record: _Record) -> None:
        code, cents = self.take(), self.number("amount")
        if code == "890":  # Information, and no money.
            self.reading.leave_out("text", [self.line])
            return
        if not (re.fullmatch(r"[1-6][0-9]{2}|9[2-9][0-9]", code) or code in _LOAN_CREDITS) or cents is None:
            cause = "the amount is missing" if cents is None else "the type code is neither a credit nor a debit"
            self.reading.report(self.line, "type code", cause, code)
            return
        is_credit = code < "400" or "920" <= code < "960" or code in _LOAN_CREDITS
        valued = self.fields[1].strip() if len(self.fields) > 1 and self.fields[0].strip().upper() == "V" else None
        self.skip_availability()
        bank_reference, reference = self.take(), self.take()
        names = {found[1]: found[2] for part in record.parts if (found := _NAMED.match(part.rstrip("/")))}
        self.reading.name("party", *names.values())
        # An entry belongs to its group's day. A file that holds a longer period dates its entries by their value.
        day = self.reading.day(valued, self.line, "value date") if valued else None
        self.reading.add(
            "statement_lines",
            statement=self.count,
            date=min(day, self.day) if day and self.day else self.day,
            amount_cents=cents if is_credit else -cents,
            party=names.get("DBNM" if is_credit else "CRNM"),
            reference=given(reference) or given(bank_reference),
            description=_text(record, len(",".join(self.fields))),
            line=self.line,
        )

    def trailer(self, code: str) -> None:
        level, total = self.levels.pop(), self.number("control total", False)
        if code != "49":
            self.take()
        cause = None if (total or 0) == level.total else "the control total differs from the sum of the amounts"
        if cause:
            self.reading.tolerate(self.line, cause)
        records, day = self.number("number of records", False), None if code == "99" else self.day
        self.reading.state_total(f"control total in record {code}", total, level.total, day)
        self.reading.state_total(f"number of records in record {code}", records, level.records, day)
        if records not in (None, level.records):
            self.reading.tolerate(self.line, "the number of records differs from the one that the trailer states")
        if code == "49":
            self.reading.add("statements", **self.statement, cause=cause)
            self.count += 1


def recognises(source: SourceFile) -> bool:
    return bool(re.match(r"\s*01,[^,\n]*,[^,\n]*,[0-9]{6},", source.head))


def read(source: SourceFile, options: ReadOptions) -> Export:
    parser = _Parser(Reading(source, options))
    for record in _records(source):
        parser.record(record)
    if parser.levels:
        raise source.refuse("the file is cut short: its trailer, record 99, is missing", parser.line)
    return parser.reading.export("bai2")


def _text(record: _Record, length: int) -> str:
    """The last characters of a record. Text runs on to the end, through any comma or slash."""
    # As long as what `fields` splits, so that `length` counts the same characters.
    text = "".join(part[:-1] + " " if part.endswith("/") else part + "\n" for part in record.parts)
    tail = text[len(text) - length :]
    return re.sub(r"\n(?![A-Z]{4}:)", "", tail).strip(" ,")


def _records(source: SourceFile) -> Iterator[_Record]:
    record = None
    for line, text in source.lines():
        for piece in _NEXT_RECORD.sub("/\n", text.strip(" \x1a") if text.rstrip().endswith("/") else text).split("\n"):
            code = piece.lstrip()[:2] if re.match(rf"\s*{_CODE}", piece) else None
            body = piece.lstrip()[3:]
            if code and code != "88":
                if record:
                    yield record
                record = _Record(line, [body], code)
            elif code and record:
                record.parts.append(body)
            elif record and record.code == "16" and not record.parts[-1].endswith("/"):
                record.parts[-1] += f" {piece}"  # Text with a line break in it.
            elif piece.strip(" \t\x1a"):
                raise source.refuse("this line is no BAI2 record", line, text)
    if record:
        yield record
