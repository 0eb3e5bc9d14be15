"""OFX statements of bank and card accounts: version 1, whose fields are never closed, and version 2."""

import html
import re
from collections.abc import Iterator

from books.export import MAX_FIELD_CHARS, TOO_LONG, Export, ReadOptions, SourceFile
from books.readers.reading import Reading, given, joined

TITLE = "OFX"

_TAG = re.compile(r"<(/?[A-Za-z][\w.]*)\s*>\s*(?:<!\[CDATA\[(.*?)(?:\]\]>|\Z)|([^<]*(?:<(?![/A-Za-z!?])[^<]*)*))", re.S)
_STATEMENTS = ("STMTRS", "CCSTMTRS")
_DETAILS = ("ACCTID", "BANKID", "ADDR1", "ADDR2", "ADDR3", "CITY", "POSTALCODE", "PHONE", "INTU.USERID", "USERID")


def recognises(source: SourceFile) -> bool:
    return bool(re.match(r"(?is)\s*(OFXHEADER\s*:|(?>(<[?!][^>]*>\s*)*)<OFX>)", source.head))


def read(source: SourceFile, options: ReadOptions) -> Export:
    reading, count, tag = Reading(source, options), 0, ""
    statement: dict[str, str] | None = None
    entry: dict[str, str] | None = None
    within, statement_line, entry_line, debit_line = "", 0, 0, 0
    for line, tag, value in _tags(source):
        if tag in (*_DETAILS, "ORG"):
            reading.name("party" if tag == "ORG" else "detail", value)
        if entry is not None and tag in ("STMTTRN", "/STMTTRN", "/BANKTRANLIST"):
            _entry(reading, entry, count, entry_line)
            if entry.get("TRNTYPE", "").upper() == "DEBIT" and re.search("[1-9]", entry.get("TRNAMT", "")):
                debit_line = entry_line
            entry = None
        if tag in _STATEMENTS:
            if statement is not None:
                raise source.refuse("the statement before this one is never closed", line)
            statement, statement_line = {}, line
        elif statement is None:
            if tag == "STMTTRN":
                raise source.refuse("this entry is in no bank or card statement; others are not supported", line)
        elif tag == "STMTTRN":
            entry, entry_line = {}, line
        elif tag[0] == "/" and tag[1:] in _STATEMENTS:
            _statement(reading, statement, count, statement_line)
            statement, count = None, count + 1
        elif tag == "TRNAMT" and within != "STMTTRNP" and (entry is None or tag in entry):
            raise source.refuse("this amount belongs to no entry", line)
        elif entry is not None:
            entry.setdefault(tag, value)
        elif tag == "CURDEF":
            reading.state_currency(value, line)
        elif tag in ("LEDGERBAL", "AVAILBAL", "BALLIST", "STMTTRNP"):
            within = tag
        else:
            statement.setdefault(f"{within}.{tag}" if tag in ("BALAMT", "DTASOF") else tag, value)
    if statement is not None or tag != "/OFX":
        raise source.refuse("the file is cut short: its closing tags are missing")
    if debit_line and not (reading.table("statement_lines")["amount_cents"] < 0).any():
        reading.report(
            debit_line, "TRNAMT", "this DEBIT is positive, as every amount is; OFX signs money out with a minus"
        )
    return reading.export("ofx")


def _tags(source: SourceFile) -> Iterator[tuple[int, str, str]]:
    line, position = 1, 0
    for tag in _TAG.finditer(source.text):
        line, position = line + source.text.count("\n", position, tag.start()), tag.start()
        if len(tag[0]) > MAX_FIELD_CHARS:
            raise source.refuse(TOO_LONG, line)
        yield (
            line,
            tag[1].upper(),
            (tag[2] or re.sub(r"&#?\w{1,8};", lambda e: html.unescape(e[0]), tag[3] or "")).strip(),
        )


def _entry(reading: Reading, entry: dict[str, str], statement: int, line: int) -> None:
    """Every entry counts. Banks give different entries the same FITID, so it identifies nothing."""
    if "CURRENCY" in entry and not reading.stated_currency and re.fullmatch(r"1([.,]0*)?", entry.get("CURRATE", "")):
        reading.state_currency(entry.get("CURSYM"), line)  # Some banks leave CURDEF empty.
    if "CURRENCY" in entry and entry.get("CURSYM", reading.currency).upper() != reading.currency:
        reading.report(line, "TRNAMT", "the amount is not in the statement's currency", entry.get("CURSYM"))
    reading.add(
        "statement_lines",
        statement=statement,
        date=reading.day(entry.get("DTPOSTED"), line, "DTPOSTED"),
        amount_cents=reading.cents(entry.get("TRNAMT"), line, "TRNAMT"),
        party=entry.get("NAME"),
        reference=given(entry.get("CHECKNUM")) or given(entry.get("REFNUM")),
        description=joined(entry.get("NAME"), entry.get("MEMO")),
        line=line,
    )


def _statement(reading: Reading, fields: dict[str, str], statement: int, line: int) -> None:
    first, last, as_of = (
        reading.day(fields[tag], line, tag) if fields.get(tag) else None
        for tag in ("DTSTART", "DTEND", "LEDGERBAL.DTASOF")
    )
    # The balance is that of the day of the download, which may be long after the entries.
    balance = fields.get("LEDGERBAL.BALAMT") if as_of == (last or as_of) else None
    reading.add(
        "statements",
        statement=statement,
        bank_account=fields.get("ACCTID"),
        currency=reading.currency,
        first_day=first,
        last_day=last or as_of,
        closing_cents=reading.cents(balance, line, "BALAMT") if balance else None,
        line=line,
    )
