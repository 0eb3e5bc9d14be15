"""IIF, the exchange format of QuickBooks Desktop. A line that starts with ! names the columns of one kind of record."""

import csv
import re
from collections.abc import Iterator

import polars as pl

from books.chart import declared_class
from books.dates import read_dates
from books.export import Export, ReadOptions, SourceFile, plain
from books.money import read_amounts
from books.problems import problems_in
from books.readers.reading import Reading

TITLE = "IIF"

_HEADER = re.compile(r'(?mi)^[ \t]*"?!(?:HDR|TRNS|ACCNT|CUST|VEND|EMP|OTHERNAME)"? *([\t,;])')
_PARTY_LISTS = ("CUST", "VEND", "EMP", "OTHERNAME")
_NAMES = re.compile(r"NAME|PRINTAS|COMPANYNAME|CONT[12]")
_DETAILS = re.compile(r"[BS]?ADDR[1-5]|PHONE[12]|FAXNUM|EMAIL|TAXID|SSNO|BANKNUM|RESALENUM|CITY|ZIP")
_NOT_POSTED = ("ESTIMATE", "ESTIMATES", "PURCHORD", "SALES ORDER", "SALESORDER")
_ROWS = pl.Schema(
    {
        **dict.fromkeys(["voucher", "line"], pl.Int64),
        **dict.fromkeys(
            ["voucher_kind", "source_id", "written", "account", "party", "amount", "reference", "memo"], pl.String
        ),
    }
)


def recognises(source: SourceFile) -> bool:
    return bool(_HEADER.search(source.head))


def read(source: SourceFile, options: ReadOptions) -> Export:
    reading = Reading(source, options)
    rows = pl.DataFrame(list(_postings(reading)), _ROWS, orient="row")
    rows = plain(rows).with_columns(file=pl.lit(str(source.path)))
    amounts = read_amounts(rows["amount"], options.currency, options.decimal_mark)
    reading.stated_currency = amounts.currency
    dates, causes = read_dates(rows["written"], options.date_order)
    if not options.date_order and causes.str.contains("order of day and month").any():
        reading.notes.append("The dates are read with the month first, as IIF prescribes. Give --date-order if not.")
        dates, causes = read_dates(rows["written"], "mdy")
    cents = pl.when(amounts.causes.is_null()).then(amounts.cents.fill_null(0))
    rows = rows.with_columns(date=dates, amount_cents=cents, bad_date=causes, bad_amount=amounts.causes)
    first_rows = rows.filter(pl.col("voucher").is_first_distinct())
    reading.problems += problems_in(first_rows, "DATE", pl.col("bad_date"), "written")
    reading.problems += problems_in(rows, "AMOUNT", pl.col("bad_amount"), "amount")
    # An invoice's subtotal and comment lines have neither account nor amount.
    posts = pl.col("account").is_not_null() | pl.col("amount_cents").ne_missing(0)
    reading.leave_out("no amount", rows.filter(~posts)["line"])
    reading.extend("postings", rows.filter(posts))
    return reading.export("iif", language="en")


def _postings(reading: Reading) -> Iterator[tuple[object, ...]]:
    first: dict[str, str] | None = None
    start = 0
    for line, kind, record in _records(reading):
        for column, value in record.items():
            if _DETAILS.fullmatch(column) or (kind in _PARTY_LISTS and _NAMES.fullmatch(column)):
                reading.name("detail" if _DETAILS.fullmatch(column) else "party", value)
        reading.name("party", " ".join(record.get(part, "") for part in ("FIRSTNAME", "LASTNAME")))
        if kind == "ACCNT":
            account_type, role = declared_class(record.get("ACCNTTYPE", ""))
            facts = {"code": record.get("ACCNUM"), "bank_account": record.get("BANKNUM"), "line": line}
            reading.add("accounts", account=record.get("NAME"), type=account_type, role=role, **facts)
        elif kind in ("TRNS", "SPL", "ENDTRNS") and (first is None) != (kind == "TRNS"):
            raise reading.source.refuse(f"{kind} is out of place: a TRNS or an ENDTRNS is missing", line)
        elif kind in ("TRNS", "ENDTRNS"):
            first, start = (record, line) if kind == "TRNS" else (None, 0)
        if first is None or kind not in ("TRNS", "SPL"):
            continue
        if (transaction_type := first.get("TRNSTYPE", "").upper()) in _NOT_POSTED:
            reading.notes.append("Estimates and orders post nothing, and are left out.")
            reading.leave_out("not booked", [line])
            continue
        yield (
            *(start, line, "opening" if transaction_type == "BEGINBALCHECK" else None),
            *(first.get("TRNSID") or first.get("DOCNUM"), first.get("DATE"), record.get("ACCNT"), record.get("NAME")),
            *(record.get("AMOUNT"), record.get("DOCNUM") or first.get("DOCNUM"), record.get("MEMO")),
        )
    if first is not None:
        raise reading.source.refuse("the file is cut short: the last transaction has no ENDTRNS", start)


def _records(reading: Reading) -> Iterator[tuple[int, str, dict[str, str]]]:
    found = _HEADER.search(reading.source.head)
    assert found is not None
    headers: dict[str, list[str]] = {"ENDTRNS": []}
    for line, text in reading.source.lines():
        cells = next(csv.reader([text], delimiter=found[1], skipinitialspace=True))
        if found[1] == "\t" and len(cells) < text.count("\t") + 1 and text.count('"') % 2:
            cells = text.split("\t")  # A quote that is never closed is text.
        kind, *values = [cell.strip() for cell in cells] or [""]
        if (kind := kind.upper()).startswith("!"):
            headers[kind[1:]] = [name.upper().lstrip("!") for name in values]
        elif kind not in headers:
            if kind or any(values):
                reading.report(line, None, "no line that starts with ! names the columns of this record", text)
        elif kind in ("TRNS", "SPL") and any(values[len(headers[kind]) :]):
            reading.report(
                line, None, "more cells than the header has; put quotes round text that holds the separator", text
            )
            yield line, kind, {}
        else:
            yield line, kind, dict(zip(headers[kind], values, strict=False))
