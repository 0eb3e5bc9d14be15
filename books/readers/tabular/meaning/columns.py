"""Columns that no field reads, but that could change what a row means: its side, status, fee or currency.

One whose cells leave no doubt is read. Any other stops the file with a question.
"""

from dataclasses import dataclass

import polars as pl

from books.money import DECIMALS, currencies_of
from books.readers.tabular.meaning.words import cell_words, header_is
from books.readers.tabular.presets import Layout
from books.readers.tabular.rows import Rows, undated
from books.readers.tabular.sheet import Sheet, header_key

KINDS = ("ledger", "statement", "invoices")

_FEW = 12  # A column with more values than this holds no side, status or currency.
_TEXT_FIELDS = ("description", "party", "memo", "note", "reference", "type", "account_name", "status")
_HEADERS = ("status", "yes_is_booked", "yes_is_not_booked", "side", "reversal", "fee", "currency")
_PLAIN = ("booking_status", "yes_is_booked", "yes_is_not_booked")


@dataclass(frozen=True)
class _Column:
    at: int
    key: str
    cells: pl.Series
    values: list[str]  # The first few distinct ones, on rows that have an amount.

    @property
    def words(self) -> set[str]:
        return set(map(header_key, self.values))


def watched(sheet: Sheet, layout: Layout) -> list[int]:
    """The positions of the unread columns that `settle` needs: by their header, or because they hold few values."""
    if layout.preset.kind not in (*KINDS, "system"):
        return []
    below = [cells for line, cells in sheet.head if line > layout.header[0]]

    def may_matter(at: int, key: str) -> bool:
        values = {cells[at] for cells in below if at < len(cells)}
        is_twin = key and layout.keys.count(key) > 1
        return bool(is_twin or len(values) <= _FEW or any(header_is(meaning, key) for meaning in _HEADERS))

    unread = [(at, key) for at, key in enumerate(layout.keys) if at not in {*layout.fields.values(), *layout.ignored}]
    statuses = [at for at, key in unread if any(header_is(meaning, key) for meaning in _HEADERS[:3])]
    return [at for at, key in unread if may_matter(at, key)] if layout.preset.is_generic else statuses


def settle(rows: Rows, unread: list[int]) -> None:
    """Adds `unbooked`. The frame holds each unread column under its position, and loses it here."""
    rows.derive(unbooked=pl.lit(False))
    has_amount = pl.any_horizontal(pl.col("amount", "debit", "credit", "gross").is_not_null())
    has_status = rows.has("status") and rows.layout.preset.kind in KINDS  # A system's reader knows its own.
    has_type = rows.has("type") and rows.layout.preset.kind == "statement"
    if not (unread or has_status or has_type):
        return
    entries = rows.frame.select(has_amount & ~undated()).to_series()
    named = {at: str(at) for at in unread} | ({rows.layout.fields["status"]: "status"} if has_status else {})
    named |= {rows.layout.fields["type"]: "type"} if has_type else {}
    for at, name in named.items():
        values = rows.frame[name].filter(entries).drop_nulls().unique(maintain_order=True).head(1000)
        if (distinct := list(dict.fromkeys(filter(None, map(str.strip, values))))) or name == "status":
            cells = rows.frame[name].str.strip_chars().replace("", None)
            column = _Column(at, rows.layout.keys[at], cells, distinct)
            if name == "status" or _is_status(rows, column):
                _status(rows, column)
            elif rows.layout.preset.is_generic and name != "type":
                _other(rows, column, cells.filter(entries).has_nulls())
    rows.frame = rows.frame.drop(map(str, unread))


def _is_status(rows: Rows, column: _Column) -> bool:
    if any(header_is(meaning, column.key) for meaning in _HEADERS[:3]):
        return True
    return len(column.values) <= _FEW and bool(column.words & cell_words("not_booked", rows.layout.preset.kind))


def _status(rows: Rows, column: _Column) -> None:
    kind, answers = rows.layout.preset.kind, rows.reading.options.answers
    booked, not_booked = cell_words("booked", kind), cell_words("not_booked", kind)
    if header_is("yes_is_booked", column.key):
        booked, not_booked = booked | cell_words("yes"), not_booked | cell_words("no")
    elif header_is("yes_is_not_booked", column.key):
        booked, not_booked = booked | cell_words("no"), not_booked | cell_words("yes")
    booked = booked.union(map(header_key, answers.booked)).difference(map(header_key, answers.not_booked))
    not_booked = not_booked.union(map(header_key, answers.not_booked)) - booked
    # A row that is not booked may have no date yet.
    left_out = [value for value in column.cells.drop_nulls().unique() if header_key(value) in not_booked]
    unknown = [value for value in column.values if header_key(value) not in {*booked, *not_booked, ""}]
    is_plain = column.at == rows.layout.fields.get("status") or any(header_is(each, column.key) for each in _PLAIN)
    if not is_plain and (unknown or header_is("status", column.key) or not rows.layout.preset.is_generic):
        # The column may be about something else, such as an order, so even a clear word is in doubt.
        said = set(map(header_key, answers.not_booked))
        unknown = unknown if rows.layout.preset.is_generic and header_is("status", column.key) else []
        unknown += [value for value in left_out if header_key(value) not in said]
        left_out = [value for value in left_out if header_key(value) in said]
    if unknown:
        advice = "give --booked STATUS or --not-booked STATUS for each"
        _ask(rows, column, f"may say that rows are not booked; {advice}", unknown)
    if left_out:
        rows.derive(said=column.cells)
        # A voucher may state its status on its first row only.
        goes_on = pl.col("said").is_null() & pl.col("date").is_null() & pl.col("account").is_not_null()
        unbooked = pl.when(~goes_on).then(pl.col("said").is_in(left_out).fill_null(False)).forward_fill()
        rows.derive(unbooked=pl.col("unbooked") | unbooked.fill_null(False))


def _other(rows: Rows, column: _Column, has_gaps: bool) -> None:
    fields, words, kind = rows.layout.fields, column.words, rows.layout.preset.kind
    twin = next((name for name, at in fields.items() if column.key and rows.layout.keys[at] == column.key), None)
    is_signed = kind != "invoices" and not rows.has("debit", "credit") and not rows.has("side")
    names_sides = words <= cell_words("debit") | cell_words("credit") or set(column.values) <= {"+", "-"}
    if twin and twin not in _TEXT_FIELDS:
        if not (column.cells.is_null() | column.cells.eq_missing(rows.frame[twin])).all():
            cause = f"the header has more than one column for: {twin}. Give the right one as --column {twin}=NUMBER"
            if twin not in rows.layout.preset.columns:
                raise rows.reading.source.refuse(cause, rows.layout.header[0])
    elif is_signed and names_sides and not has_gaps and _may_be_side(rows, column):
        _adopt(rows, "side", column)
    elif is_signed and (header_is("side", column.key) or _some_name_sides(rows, column)):
        _ask(rows, column, f"may say which way an amount goes; if so, {_naming(rows, 'side')}")
    elif header_is("reversal", column.key) and words - cell_words("no"):
        _ask(rows, column, "may mark reversals; if their amounts lack the minus, add it in the file")
    elif header_is("fee", column.key) and kind != "invoices" and column.cells.str.contains("[1-9]").any():
        advice = _naming(rows, "fee") if kind == "statement" else "give each fee a row of its own"
        _ask(rows, column, f"may hold fees that the amounts leave out; if so, {advice}")
    elif kind == "statement" and "local" in column.key:
        return  # To a bank, that is the currency of the place where a card was used.
    elif not header_is("foreign", column.key) and not rows.has("foreign_amount"):
        _currency(rows, column, has_gaps)


def _may_be_side(rows: Rows, column: _Column) -> bool:
    """One letter throughout may be anything, such as C for cleared. Signed amounts must agree with their sides."""
    is_debit = column.cells.is_in([v for v in column.values if v == "-" or header_key(v) in cell_words("debit")])
    negative = is_debit.filter(rows.frame["amount"].str.contains(r"^\D*[-(]|-$").fill_null(False))
    is_told = len(column.values) > 1 or len(column.values[0]) > 2 or header_is("side", column.key)
    is_clear = rows.layout.preset.kind == "statement" or not {"+", "-"} & set(column.values)
    return is_clear and (is_told or bool(is_debit.any())) and negative.is_empty()


def _some_name_sides(rows: Rows, column: _Column) -> bool:
    """Where no amount has a sign, a column that says "debit" on some rows is all that could tell."""
    is_unsigned = not rows.frame["amount"].str.contains(r"^\D*[-(]|-$|(?i)[dc]r?$").any()
    return is_unsigned and bool(column.words & cell_words("debit")) and len(column.values) <= _FEW


def _currency(rows: Rows, column: _Column, has_gaps: bool) -> None:
    is_named, may_adopt = header_is("currency", column.key), not (has_gaps or rows.reading.options.predates_questions)
    are_codes = all(
        value.upper() in DECIMALS or (currencies_of(value) and not value.isalpha()) for value in column.values
    )
    if not (are_codes or (is_named and len(column.values) > 1 and not column.cells.str.contains("[0-9]").any())):
        return
    if rows.has("currency"):
        is_clear = (column.cells.is_null() | (column.cells == rows.frame["currency"])).all()
    elif is_clear := are_codes and may_adopt and (is_named or len(column.values) > 1):
        _adopt(rows, "currency", column)
    if not is_clear and (is_named or len(column.values) > 1):
        _ask(rows, column, f"may be the currency of the amounts; if so, {_naming(rows, 'currency')}")


def _adopt(rows: Rows, field: str, column: _Column) -> None:
    rows.layout.fields[field] = column.at
    rows.derive(**{field: column.cells.replace({"+": "credit", "-": "debit"})})
    rows.reading.notes.append(f"Column {column.at + 1} is read as the {field} of each row.")


def _naming(rows: Rows, field: str) -> str:
    table = {"ledger": "ledger", "statement": "statement"}.get(rows.layout.preset.kind, "payables or receivables")
    return f"give --table {table} --column {field}=HEADER"


def _ask(rows: Rows, column: _Column, doubt: str, values: list[str] | None = None) -> None:
    shown = f"{rows.layout.header[1][column.at]}: {', '.join((values or column.values)[:_FEW])}"
    cause = f"this column {doubt}. If it changes nothing, give --ignore-column {column.at + 1}"
    rows.reading.ask(rows.layout.header[0], str(column.at + 1), cause, shown)
