"""SWIFT MT940 statements."""

import datetime
import re
from collections.abc import Iterator
from typing import Any

from books.export import Export, ReadOptions, SourceFile
from books.readers.reading import Reading, given, joined

TITLE = "MT940"

_TAG = re.compile(r"(?:\{.*\{4:)?:([0-9]{2}[A-Z]?|NS|940):(.*)")
_BALANCE = re.compile(r"([CD]) ?([0-9]{6}) ?([A-Z]{3})? ?([0-9,.]+)\s*")
_ENTRY = re.compile(
    r"(?P<valued>[0-9]{6})(?P<booked>[0-9]{4}| {4})?(?P<mark>R?[CD])[A-Z]?(?P<amount>[0-9]+(?:[,.][0-9]*)?)"
    r"[A-Z][A-Z0-9 ]{0,3}(?P<reference>.*?)(?://(?P<bank_reference>.*))?"
)
_SWIFT_CODES = "EREF|BENM|ORDP|NAME|REMI|ISDT|ADDR|IBAN|BIC|CSID|MARF|PREF|TRTP|PURP|RTRN|CNTP|ULTC|ULTD|USTD|STRD|ID"
_SEPA_CODES = "EREF|KREF|MREF|CRED|DEBT|SVWZ|ABWA|ABWE"
_IBAN = re.compile(r"\b[A-Z]{2}[0-9]{2}[A-Z0-9]{11,30}\b")


def recognises(source: SourceFile) -> bool:
    return all(re.search(rf"(?m)^\s*:{tag}:", source.head) for tag in ("25", "60[FM]"))


def read(source: SourceFile, options: ReadOptions) -> Export:
    reading, account, count = Reading(source, options), None, 0
    statement: dict[str, Any] | None = None
    entry: dict[str, Any] | None = None
    for line, tag, lines in _fields(source):
        if entry and tag == "86":
            _describe(reading, entry, lines)
        elif entry and tag != "NS":
            reading.add("statement_lines", **entry)
            entry = None
        if tag in ("25", "60F", "60M") if statement else tag in ("61", "62F", "62M"):
            raise source.refuse(f"field {tag} is out of place: an opening or closing balance is missing", line)
        if tag == "25":
            account = lines[0].strip()
            reading.name("detail", account)
        elif tag in ("60F", "60M"):
            day, cents = _balance(reading, line, tag, lines[0])
            statement = {"statement": count, "bank_account": account, "currency": reading.currency, "line": line}
            statement |= {"opening_cents": cents, "first_day": day and day + datetime.timedelta(days=1)}
        elif tag == "61":
            entry = _entry(reading, line, lines, count)
        elif statement and tag in ("62F", "62M"):
            day, cents = _balance(reading, line, tag, lines[0])
            reading.add("statements", **statement, closing_cents=cents, last_day=day)
            statement, count = None, count + 1
        elif tag == "86" and not entry:
            reading.name("detail", *lines)  # About the account: often its holder.
    if statement:
        raise source.refuse("the file is cut short: the closing balance, field 62F, is missing", statement["line"])
    return reading.export("mt940")


def _fields(source: SourceFile) -> Iterator[tuple[int, str, list[str]]]:
    """Each field with its lines. What stands between messages is their envelope."""
    field: tuple[int, str, list[str]] | None = None
    for number, text in source.lines():
        text = text.strip("\x01\x03\x1a")
        tag = _TAG.fullmatch(text.lstrip())
        if tag or re.fullmatch(r"-(\}.*|XXX)?\s*", text):
            if field:
                yield field
            field = (number, tag[1], [tag[2]]) if tag else None
        elif field and text.strip():
            field[2].append(text)
    if field:
        yield field


def _balance(reading: Reading, line: int, tag: str, text: str) -> tuple[datetime.date | None, int | None]:
    if not (balance := _BALANCE.fullmatch(text)):
        reading.report(line, tag, "not a balance: C or D, a date, a currency and an amount", text)
        return None, None
    reading.state_currency(balance[3], line)
    cents = reading.cents(balance[4], line, tag)
    return reading.day(balance[2], line, tag), cents and (cents if balance[1] == "C" else -cents)


def _entry(reading: Reading, line: int, lines: list[str], statement: int) -> dict[str, Any] | None:
    if not (entry := _ENTRY.fullmatch(lines[0].strip())):
        reading.report(line, "61", "not an entry: a date, C, D, RC or RD, an amount and a type", lines[0])
        return None
    day, cents = reading.day(entry["valued"], line, "61"), reading.cents(entry["amount"], line, "61")
    if day and (booked := (entry["booked"] or "").strip()):
        # The booking date has no year, and may lie across New Year from the value date.
        months_apart = int(booked[:2]) - day.month
        day = reading.day(f"{day.year - (months_apart > 6) + (months_apart < -6)}{booked}", line, "61")
    reference = given(re.sub(r"^(EREF|KREF|MARF|PREF)\+?$", "", entry["reference"].strip()))
    reading.name("detail", *_IBAN.findall(" ".join(lines[1:])))
    return {
        "statement": statement,
        "date": day,
        "amount_cents": cents and (cents if entry["mark"] in ("C", "RD") else -cents),  # RC takes a credit back.
        "reference": reference or given(entry["bank_reference"]),
        "description": joined(*lines[1:]),
        "line": line,
    }


def _describe(reading: Reading, entry: dict[str, Any], lines: list[str]) -> None:
    """Field 86 is free text, or has the subfields of German or of Dutch banks, which wrap in mid-word."""
    solid, party, codes = "".join(lines), None, {}
    if re.match(r"[0-9]{3}\?[0-9]{2}", solid):
        parts = dict(re.findall(r"\?([0-9]{2})([^?]*)", solid))
        party = parts.get("32", "") + parts.get("33", "")
        purpose = "".join(text for code, text in parts.items() if code[0] in "26")
        codes = _by_code(rf"({_SEPA_CODES})\+", purpose)
        reading.name("party", codes.get("ABWA"), codes.get("ABWE"))
        reading.name("detail", parts.get("30"), parts.get("31"), codes.get("CRED"), codes.get("MREF"))
        text = joined(parts.get("00"), codes.get("SVWZ") or re.sub(rf"({_SEPA_CODES})\+", " ", purpose))
    elif re.match(rf"/({_SWIFT_CODES})/", solid):
        codes = _by_code(rf"/({_SWIFT_CODES})(?=/)", solid)
        counterparty = [*codes.get("CNTP", "").split("/"), "", "", ""]  # account, BIC, name and town
        party = codes.get("NAME") or counterparty[2]
        reading.name("party", codes.get("ULTC"), codes.get("ULTD"))
        reading.name(
            "detail", codes.get("IBAN"), codes.get("ADDR"), codes.get("CSID"), counterparty[0], counterparty[3]
        )
        text = joined(*(codes.get(code) for code in ("TRTP", "REMI", "USTD", "STRD", "RTRN")))
    else:
        text = "".join(line if len(line) >= 65 else f"{line} " for line in lines)
        reading.name("detail", *_IBAN.findall(text))
    entry["party"] = given(party) or entry.get("party")
    entry["reference"] = given(codes.get("EREF")) or entry["reference"]
    entry["description"] = joined(entry["description"], text)


def _by_code(pattern: str, text: str) -> dict[str, str]:
    _, *pieces = re.split(pattern, text)
    return {code: value.strip("/ ") for code, value in zip(pieces[::2], pieces[1::2], strict=True)}
