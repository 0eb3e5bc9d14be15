"""A table that `operator.toml` declares under `[linked]`. It is known by its headers."""

from collections.abc import Iterator
from typing import NamedTuple

import polars as pl

from books.dates import read_dates
from books.export import EXPORT_TABLES, MAX_FIELD_CHARS, TOO_LONG, Export, ReadOptions, SourceFile, plain
from books.intake.links import link_key
from books.mapping import KEYS, OPTIONAL_FIELDS, Declared, fields_of
from books.money import read_amounts
from books.problems import Problem, problems_in
from books.readers.tabular import delimited, parquet, workbook
from books.readers.tabular.sheet import Row, Sheet, body_schema, header_key
from books.tables import LINKED_TABLES, conform

FORMAT = "linked table"
_MAY_BE_EMPTY = {*OPTIONAL_FIELDS, "case", "authorisation", "service_record"}  # An empty link is an orphan.
_DETAIL_COLUMN = {"identity": "party", "reference": "reference", "text": "text", "keep": "figure"}
_LONGEST_DETAIL = 60  # characters


class _Found(NamedTuple):
    table: str
    declared: Declared
    sheet: Sheet
    header: Row

    def place(self, header: str) -> str | None:
        keys = [header_key(cell) for cell in self.header[1]]
        return str(keys.index(header_key(header))) if header_key(header) in keys else None


def read(source: SourceFile, options: ReadOptions) -> Export | None:
    """None if the file has the headers of no declared table. Where several fit, the one with the most fields does."""
    fitting = list(_fitting(source, options))
    if not (found := max(fitting, key=lambda each: len(each.declared.columns), default=None)):
        return None
    if len({each.sheet.number for each in fitting}) > 1:
        raise source.refuse("several sheets hold linked tables; save each as a file of its own")
    empty = body_schema(len(found.header[1])).to_frame()
    cells = plain(pl.concat([empty, *found.sheet.body(found.header, None)]))
    if (long := cells.filter(pl.max_horizontal(pl.col(pl.String).str.len_bytes()) > MAX_FIELD_CHARS)).height:
        raise source.refuse(TOO_LONG, long["line"][0])
    cells = cells.filter(pl.any_horizontal(pl.col(pl.String).is_not_null())).with_columns(file=pl.lit(str(source.path)))
    rows, problems = _fields(cells, found, options)
    problems += problems_in(cells.drop_nulls("surplus"), None, "the row has more cells than the header", "surplus")
    details, unfit = _details(cells, rows[KEYS[found.table][0]], found)
    tables = {found.table: rows, "linked_details": details, "identities": _identities(cells, rows, found)}
    frames = {name: conform(frame, EXPORT_TABLES[name]) for name, frame in tables.items()}
    return Export(FORMAT, options.currency, [source.path], problems + unfit, **frames)  # type: ignore[arg-type]


def _fitting(source: SourceFile, options: ReadOptions) -> Iterator[_Found]:
    module = workbook if workbook.is_workbook(source) else parquet if parquet.is_parquet(source) else delimited
    for sheet in module.sheets(source):
        for row in sheet.head[:50]:
            keys = set(map(header_key, row[1]))
            for table, declared in options.linked.items():
                if set(map(header_key, declared.columns.values())) <= keys:
                    yield _Found(table, declared, sheet, row)


def _fields(cells: pl.DataFrame, found: _Found, options: ReadOptions) -> tuple[pl.DataFrame, list[Problem]]:
    rows, problems, keys = cells.select("file", "line"), [], KEYS[found.table]
    texts = {field: cells[str(found.place(header))] for field, header in found.declared.columns.items()}
    columns = {field: column for field, column in fields_of(found.table).items() if field in texts}
    dated = [field for field in texts if LINKED_TABLES[found.table][columns[field]].dtype == pl.Date]
    # All the dates together settle the order of day and month.
    days = read_dates(pl.concat([texts[field] for field in dated]), options.date_order) if dated else ()
    for field, column in columns.items():
        values, causes = texts[field], texts[field].clear(cells.height)
        if field in dated:
            values, causes = (each.slice(dated.index(field) * cells.height, cells.height) for each in days)
        elif column.endswith("_cents"):
            amounts = read_amounts(values, options.currency, options.decimal_mark)
            values, causes = amounts.cents, amounts.causes
        elif column == "units":
            values = values.str.extract(r"^([0-9]{1,6})(?:[.,]0{1,2})?$").cast(pl.Int64)
            causes = values.is_null().replace_strict({True: "units are a whole number, from 0 up", False: None})
        needed = field in keys or field not in _MAY_BE_EMPTY
        cause = pl.coalesce("cause", pl.when(pl.col("raw").is_null() & needed).then(pl.lit("the cell is empty")))
        problems += problems_in(rows.with_columns(raw=texts[field], cause=causes), field, cause, "raw")
        rows = rows.with_columns(values.alias(column))
    twice = rows.drop_nulls(keys).filter(~pl.struct(*map(link_key, keys)).is_first_distinct())
    return rows, problems + problems_in(twice, keys[0], f"an earlier row has the same {', '.join(keys)}", keys[0])


def _details(cells: pl.DataFrame, records: pl.Series, found: _Found) -> tuple[pl.DataFrame, list[Problem]]:
    """One row for each cell of the further columns that are kept."""
    frames, problems = [EXPORT_TABLES["linked_details"].to_frame()], []
    for header, treatment in found.declared.classes.items():
        if treatment == "drop" or (place := found.place(header)) is None:
            continue
        kept = cells.select("file", "line", pl.col(place).alias(_DETAIL_COLUMN[treatment]), record=records)
        kept = kept.drop_nulls().with_columns(table=pl.lit(found.table), name=pl.lit(header))
        if treatment == "keep":
            worded = kept.filter(~pl.col("figure").str.contains(r"^[-+0-9 .,/:%]+$"))
            cause = "only numbers and dates can be classed `keep`; class this column as `text`"
            problems += problems_in(worded.head(1), str(int(place) + 1), cause, "figure")
        frames.append(conform(kept, EXPORT_TABLES["linked_details"]))
    return pl.concat(frames), problems


def _identities(cells: pl.DataFrame, rows: pl.DataFrame, found: _Found) -> pl.DataFrame:
    """Everyone who is named, and what the dropped columns say, so that neither can stay in any text."""
    table, classes = LINKED_TABLES[found.table], found.declared.classes
    names = [rows[column] for column in rows.columns if column in table and table[column].treatment == "identity"]
    names += [cells[at] for header, kind in classes.items() if kind == "identity" and (at := found.place(header))]
    used = [*found.declared.columns.values(), *(header for header, kind in classes.items() if kind != "drop")]
    dropped = cells.drop("file", "line", "surplus", *{at for header in used if (at := found.place(header))})
    value = pl.col("value")
    is_short_text = value.str.contains(r"\p{L}{2}") & (value.str.len_chars() <= _LONGEST_DETAIL)
    frames = [EXPORT_TABLES["identities"].to_frame()]
    frames += [column.to_frame("value").with_columns(kind=pl.lit("party")) for column in names]
    frames += [column.to_frame("value").filter(is_short_text).with_columns(kind=pl.lit("detail")) for column in dropped]
    properties = pl.Series("value", found.sheet.properties, pl.String).to_frame().with_columns(kind=pl.lit("detail"))
    return pl.concat([*frames, properties]).drop_nulls().unique(maintain_order=True)
