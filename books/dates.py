"""Dates as people write them. The order of day and month is settled once for a whole file."""

import datetime
import re
from typing import Literal, get_args

import polars as pl

DateOrder = Literal["dmy", "mdy", "ymd"]
YEARS = range(1900, 2200)

# In each language that tieout has a vocabulary for.
_MONTHS = (
    "january januari janvier jänner",
    "february februari février fevrier",
    "march mars märz maerz mrz maart mrt",
    "april avril",
    "may mai mei maj",
    "june juni juin",
    "july juli juillet",
    "august augusti augustus août aout",
    "september septembre",
    "october oktober octobre",
    "november novembre",
    "december dezember desember décembre decembre",
)
_TIME = r"(?i)[T ,]+[0-9]{1,2}:[0-9]{2}.*$"
_NOISE = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=[0-9])(st|nd|rd|th)\b")


def read_dates(texts: pl.Series, order: DateOrder | None) -> tuple[pl.Series, pl.Series]:
    """Each text's date, and the cause where it has none."""
    days = texts.fill_null("")
    days = days.str.replace(_TIME, "") if days.str.contains(":", literal=True).any() else days
    distinct = days.unique().to_list()
    readings = {o: [read_date(day, o) for day in distinct] for o in ([order] if order else get_args(DateOrder))}
    if not order and not _may_start_with_year(distinct, readings):
        del readings["ymd"]
    fewest = min(dates.count(None) for dates in readings.values())
    best = [dates for dates in readings.values() if dates.count(None) == fewest]

    dates, causes = [], []
    for day, *candidates in zip(distinct, *best, strict=True):
        agreed = len(set(candidates)) == 1
        dates.append(candidates[0] if agreed else None)
        if not agreed:
            causes.append("the order of day and month is not clear from this file; give --date-order dmy, mdy or ymd")
        elif re.fullmatch(r"[0-9]{5}(\.[0-9]+)?", day):
            causes.append("not a date but a spreadsheet's day number; save the column as dates")
        else:
            causes.append("" if candidates[0] else "not a date" if day else "the date is missing")
    return (
        days.replace_strict(distinct, dates, return_dtype=pl.Date),
        days.replace_strict(distinct, [cause or None for cause in causes], return_dtype=pl.String),
    )


def _may_start_with_year(texts: list[str], readings: dict[str, list[datetime.date | None]]) -> bool:
    """25/03/14 seldom does. It may where that brings the dates closer together, or makes a single one more recent."""
    first, last = ([day for day in readings[order] if day] for order in ("ymd", "dmy"))
    if not first or len(first) > len(last) or any("-" in text for text in texts):
        return True
    spans = [max(days) - min(days) for days in (first, last)]
    return spans[0] < spans[1] or (spans[0] == spans[1] and first > last and any("/" in text for text in texts))


def is_date(text: str) -> bool:
    return any(read_date(re.sub(_TIME, "", text), order) for order in get_args(DateOrder))


def read_date(text: str, order: str) -> datetime.date | None:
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
    year, month, day = (parts[order.index(field)] for field in "ymd")
    try:
        full_year = int(year) + (0 if len(year) != 2 else 2000 if int(year) < 69 else 1900)  # As POSIX has it.
        date = datetime.date(full_year, int(month) if month.isdecimal() else _month_number(month) or 0, int(day))
    except (ValueError, OverflowError):
        return None
    return date if date.year in YEARS and len(year) <= 4 else None


def _month_number(word: str) -> int | None:
    fitting = [number for number, names in enumerate(_MONTHS, 1) if f" {word}" in f" {names}"]
    return fitting[0] if len(word) >= 3 and len(fitting) == 1 else None


def names_a_day(title: str) -> bool:
    return len(re.findall("[0-9]+", title)) > 1


def period_in(title: str, order: DateOrder | None = None) -> tuple[datetime.date, datetime.date] | None:
    """The days that a report's title names, as in "January 1-September 8, 2025". One day is both first and last."""
    if ended := re.search(r"(?i)^.*\b(?:months?|quarter|year|period) end(?:ed|ing)\b(.*)", title):
        period = period_in(ended[1], order)
        return period and (period[1], period[1])
    if numeric := re.findall(r"\b[0-9]{1,4}[./-][0-9]{1,2}[./-][0-9]{2,4}\b", title):
        days = read_dates(pl.Series(numeric), order)[0].to_list()
        return (days[0], days[-1]) if all(days) else None
    words = re.findall(r"[0-9]+|[^\W\d_]+", _NOISE.sub("", title.lower()))
    months = [month for word in words if (month := _month_number(word))]
    years = [int(word) for word in words if word.isdecimal() and len(word) == 4 and int(word) in YEARS]
    days = [int(word) for word in words if word.isdecimal() and len(word) <= 2]
    if not (months and years) or max(len(months), len(years), len(days)) > 2:
        return None
    try:
        first = datetime.date(years[0], months[0], days[0] if days else 1)
        last = month_bounds(f"{years[-1]}-{months[-1]:02}")[1]
        return first, last.replace(day=days[-1]) if days else last
    except ValueError:
        return None


def month_bounds(month: str) -> tuple[datetime.date, datetime.date]:
    first = datetime.date.fromisoformat(f"{month}-01")
    following = (first + datetime.timedelta(days=31)).replace(day=1)
    return first, following - datetime.timedelta(days=1)
