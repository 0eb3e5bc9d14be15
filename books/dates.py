"""Dates as people write them. The order of day and month is settled once for a whole file."""

import datetime
import re
from typing import Literal, get_args

import polars as pl

DateOrder = Literal["dmy", "mdy", "ymd"]
YEARS = range(1900, 2200)

_MONTHS = "january february march april may june july august september october november december"
_TIME = r"(?i)[T ,]+[0-9]{1,2}:[0-9]{2}.*$"
_NOISE = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=[0-9])(st|nd|rd|th)\b")


def read_dates(texts: pl.Series, order: DateOrder | None) -> tuple[pl.Series, pl.Series]:
    """Each text's date, and the cause where it has none."""
    days = texts.str.replace(_TIME, "").fill_null("")
    distinct = days.unique().to_list()
    readings = {o: [_read(day, o) for day in distinct] for o in ([order] if order else get_args(DateOrder))}
    fewest = min(dates.count(None) for dates in readings.values())
    best = [dates for dates in readings.values() if dates.count(None) == fewest]

    dates, causes = [], []
    for day, *candidates in zip(distinct, *best, strict=True):
        agreed = len(set(candidates)) == 1
        dates.append(candidates[0] if agreed else None)
        if not agreed:
            causes.append("the order of day and month is not clear from this file; give --date-order dmy or mdy")
        elif re.fullmatch(r"[0-9]{5}(\.[0-9]+)?", day):
            causes.append("not a date but a spreadsheet's day number; save the column as dates")
        else:
            causes.append("" if candidates[0] else "not a date" if day else "the date is missing")
    return (
        days.replace_strict(distinct, dates, return_dtype=pl.Date),
        days.replace_strict(distinct, [cause or None for cause in causes], return_dtype=pl.String),
    )


def _read(text: str, order: str) -> datetime.date | None:
    if compact := re.fullmatch(r"([0-9]{4})([0-9]{2})([0-9]{2})", text):
        text = "-".join(compact.groups())
    parts = re.findall(r"[0-9]+|[^\W\d_]+", _NOISE.sub("", text.lower()))
    if len(parts) != 3:
        return None
    if len(parts[0]) == 4 and parts[0].isdigit():
        order = "ymd"
    elif parts[0].isalpha():
        order = "mdy"
    elif parts[1].isalpha():
        order = "dmy"
    elif order == "ymd" and "-" not in text:
        return None  # A two-digit year comes first only in 24-01-31.
    year, month, day = (parts[order.index(field)] for field in "ymd")
    named = [number for number, name in enumerate(_MONTHS.split(), 1) if len(month) >= 3 and name.startswith(month)]
    try:
        full_year = datetime.datetime.strptime(year, "%y" if len(year) == 2 else "%Y").year
        date = datetime.date(full_year, named[0] if named else int(month), int(day))
    except (ValueError, OverflowError):
        return None
    return date if date.year in YEARS else None


def month_bounds(month: str) -> tuple[datetime.date, datetime.date]:
    first = datetime.date.fromisoformat(f"{month}-01")
    following = (first + datetime.timedelta(days=31)).replace(day=1)
    return first, following - datetime.timedelta(days=1)
