"""Gives a voucher another date, and a place in the journal at which it does not stand out."""

import datetime
from collections.abc import Mapping
from dataclasses import replace
from random import Random

from faults.months.vouchers import Voucher


def redated(
    voucher: Voucher,
    first: datetime.date,
    last: datetime.date,
    keys_by_day: Mapping[datetime.date, list[str]],
    random: Random,
) -> Voucher:
    """Busy days are likelier. The new key sorts before the day's vouchers, or straight after one of them."""
    days = [first + datetime.timedelta(days=n) for n in range((last - first).days + 1)]
    busy = [len(keys_by_day.get(day, ())) for day in days]
    (date,) = random.choices(days, busy if any(busy) else None)
    place = random.choice([str(date), *keys_by_day.get(date, [])])
    return replace(voucher, key=f"{place}+{random.getrandbits(32):08x}", date=date)
