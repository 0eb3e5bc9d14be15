"""SWIFT MT940 statements."""

import datetime
import re
from collections.abc import Iterator
from typing import Any

from books.dates import month_bounds
from books.export import MAX_FIELD_CHARS, TOO_LONG, Export, ReadOptions, SourceFile
from books.readers.reading import Reading, given, joined

TITLE = "MT940"

# Only these start a field: text that wraps inside a time of day gives a line such as ":26:37".
_TAG = re.compile(r"(?:\{.*\{4:)?:(13D?|2[01]|25P?|28C?|34F|6[02][FM]|6[145]|86|90[CD]|NS|940):(.*)")
_BALANCE = re.compile(r"([CD]) ?([0-9]{6}) ?([A-Z]{3})? ?([0-9,.]+)\s*")
_ENTRY = re.compile(
    r"(?P<valued>[0-9]{6})(?P<booked>[0-9]{4}| {4})?(?P<mark>R?[CD])[A-Z]?(?P<amount>[0-9]+(?:[,.][0-9]*)?)"
    r"[A-Z][A-Z0-9 ]{0,3}(?P<reference>.*?)(?://(?P<bank_reference>.*))?"
)
_SWIFT_CODES = "EREF|BENM|ORDP|NAME|REMI|ISDT|ADDR|IBAN|BIC|CSID|MARF|PREF|TRTP|PURP|RTRN|CNTP|ULTC|ULTD|USTD|STRD|ID"
_SEPA_CODES = "EREF|KREF|MREF|CRED|DEBT|SVWZ|ABWA|ABWE"
_IBAN = re.compile(r"\b[A-Z]{2}[0-9]{2}[A-Z0-9]{11,30}\b")


def recognises(source: SourceFile) -> bool:
    return all(re.search(rf"(?m)(^|@@)[ \t]*:{tag}:", source.head) for tag in ("25", "60[FM]"))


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
        elif tag == "NS":  # A bank's own notes, each line with a code.
            reading.name("detail", *(text[2:] for text in lines if re.search(r"[^\W\d]{3}", text)))
        elif tag == "86" and not entry:
            reading.name("detail", *lines)  # About the account: often its holder.
    if statement:
        raise source.refuse("the file is cut short: the closing balance, field 62F, is missing", statement["line"])
    return reading.export("mt940")


def _fields(source: SourceFile) -> Iterator[tuple[int, str, list[str]]]:
    """Each field with its lines. What stands between messages is their envelope."""
    field: tuple[int, str, list[str]] | None = None
    for number, text in _lines(source):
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


def _lines(source: SourceFile) -> Iterator[tuple[int, str]]:
    """German banks may write @@ for each line break."""
    if "@@:25:" not in source.head:
        return source.lines()
    lines = list(enumerate(re.split("@@\n?|\n", source.text), 1))
    if long := next((number for number, text in lines if len(text) > MAX_FIELD_CHARS), None):
        raise source.refuse(TOO_LONG, long)
    return iter(lines)


def _balance(reading: Reading, line: int, tag: str, text: str) -> tuple[datetime.date | None, int | None]:
    if not (balance := _BALANCE.fullmatch(text)):
        reading.report(line, tag, "not a balance: C or D, a date, a currency and an amount", text)
        return None, None
    reading.state_currency(balance[3], line)
    cents = reading.cents(balance[4], line, tag)
    return reading.day(balance[2], line, tag), cents and (cents if balance[1] == "C" else -cents)


def _entry(reading: Reading, line: int, lines: list[str], statement: int) -> dict[str, Any] | None:
    if len(lines) > 1 and re.fullmatch(r"[0-9]{6,10}R?[CD][A-Z]?", lines[0].strip()):  # Cut before its amount.
        lines = [lines[0].strip() + lines[1], *lines[2:]]
    if not (entry := _ENTRY.fullmatch(lines[0].strip())):
        reading.report(line, "61", "not an entry: a date, C, D, RC or RD, an amount and a type", lines[0])
        return None
    day, cents = (
        _booking_day(reading, line, entry["valued"], entry["booked"]),
        reading.cents(entry["amount"], line, "61"),
    )
    # A reference has 16 characters. Some Dutch banks pad it, and put the other party's name after it.
    padded = re.fullmatch(r"(.{15}) (\S.*)", entry["reference"]) if "  " in entry["reference"][:16] else None
    reference = given(re.sub(r"^(EREF|KREF|MARF|PREF)\+?$", "", (padded[1] if padded else entry["reference"]).strip()))
    reading.name("detail", *_IBAN.findall(" ".join(lines[1:])))
    return {
        "statement": statement,
        "date": day,
        "amount_cents": cents and (cents if entry["mark"] in ("C", "RD") else -cents),  # RC takes a credit back.
        "party": padded and padded[2],
        "reference": reference or given(entry["bank_reference"]),
        "description": joined(*lines[1:]),
        "line": line,
    }


def _booking_day(reading: Reading, line: int, valued: str, booked: str | None) -> datetime.date | None:
    """It has no year, and may lie across New Year from the value date. That one may be 30 February, for interest."""
    is_booked = booked and booked.strip()
    if not is_booked and valued[2:] not in ("0229", "0230"):
        return reading.day(valued, line, "61")
    if not (month := reading.day(f"{valued[:4]}01", line, "61")):
        return None
    if not booked or not is_booked:
        return month_bounds(f"{month:%Y-%m}")[1]
    months_apart = int(booked[:2]) - month.month
    return reading.day(f"{month.year - (months_apart > 6) + (months_apart < -6)}{booked}", line, "61")


def _describe(reading: Reading, entry: dict[str, Any], lines: list[str]) -> None:
    """Field 86 is free text, or has numbered or named subfields, which wrap in mid-word."""
    solid, party, codes = "".join(lines), None, {}
    if numbered := re.match(r"[0-9]{3,4}([?~<>])[0-9]{2}", solid):
        parts = dict(re.findall(f"[{numbered[1]}]([0-9]{{2}})([^{numbered[1]}]*)", solid))
        party = parts.get("32", "") + parts.get("33", "")
        purpose = "".join(text for code, text in parts.items() if code[0] in "26")
        codes = _by_code(rf"({_SEPA_CODES})\+", purpose)
        reading.name("party", codes.get("ABWA"), codes.get("ABWE"))
        reading.name("detail", *map(parts.get, ("30", "31", "38")), codes.get("CRED"), codes.get("MREF"))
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
        party = "".join(re.findall(r"\bNAAM: *([^/]+)", text)[:1])
    entry["party"] = given(party) or entry["party"]
    entry["reference"] = given(codes.get("EREF")) or entry["reference"]
    entry["description"] = joined(entry["description"], text)


def _by_code(pattern: str, text: str) -> dict[str, str]:
    _, *pieces = re.split(pattern, text)
    return {code: value.strip("/ ") for code, value in zip(pieces[::2], pieces[1::2], strict=True)}
