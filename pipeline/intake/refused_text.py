"""Text that the rewriting kept and the scans refuse. It costs the months that hold it, and no others."""

from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from books.problems import Problem
from books.tables import BOOK_TABLES, MONTH, Books
from leak_audit.known.inert import mask_all, masked
from leak_audit.scanning.pinpointing import refused_words
from leak_audit.scanning.report import Finding
from pipeline.scans.scanning import Scanner

MOST_EXPLAINED = 100
_WAY_OUT = "To hide the words below, list them under `identities` in {settings}, and build again"


def without_leaks(books: Books, leaks: Sequence[Finding]) -> tuple[Books, list[str]]:
    """The books with those texts emptied, since other months show them as history; and the months that held them.

    A scan reports a string once, so it is looked for everywhere. Text with no date, as in the chart, stays.
    """
    forms, months, tables = mask_all([leak.value for leak in leaks]), set[str](), {}
    for name, columns in BOOK_TABLES.items():
        table = getattr(books, name)
        texts = [column for column in table.columns if columns[column].treatment == "text" and "date" in columns]
        for column in texts:
            lines = table.select(pl.col(column).unique()).with_columns(line=pl.col(column).str.split("\n"))
            refused = lines.explode("line").filter(masked(pl.col("line")).is_in(forms))[column]
            is_refused = pl.col(column).is_in(refused.implode()).fill_null(False)
            months.update(table.filter(is_refused).select(MONTH).to_series().drop_nulls())
            table = table.with_columns(pl.when(~is_refused).then(column))
        tables[name] = table
    return replace(books, **tables), sorted(months)


def explained(scans: Scanner, leaks: Sequence[Finding]) -> list[Problem]:
    """For the key holder: each leak with the words that were refused, and the way out."""
    (operator,), leaks = scans.operators, leaks[:MOST_EXPLAINED]
    advice, problems = _WAY_OUT.format(settings=operator.settings_file), []
    for leak, words in zip(leaks, refused_words(leaks, scans.layers(), scans.fixed), strict=True):
        problem = leak.problem()
        problems.append(replace(problem, cause=f"{problem.cause}. {advice}", value=f"{words}\nin: {leak.value}"))
    return problems
