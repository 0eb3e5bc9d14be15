"""Invented exchange rates. They depend on the currencies and the day alone, so that all documents agree."""

import datetime
import zlib
from decimal import Decimal

# Roughly what a unit is worth, in cents of a dollar.
WORTH = {"USD": 100, "EUR": 112, "GBP": 130, "CHF": 106, "CAD": 75, "AUD": 68, "SEK": 11, "NOK": 11, "DKK": 15}
_SWING_DAYS = 47


def rate_on(date: datetime.date, foreign: str, home: str) -> Decimal:
    """Units of `home` for one of `foreign`. It swings by some 4% either way, and jitters from day to day."""
    phase = (date.toordinal() + zlib.crc32(foreign.encode())) % (2 * _SWING_DAYS)
    swing = 16 * abs(phase - _SWING_DAYS) - 8 * _SWING_DAYS
    jitter = zlib.crc32(f"{foreign} {date}".encode()) % 61 - 30
    return round(Decimal(WORTH[foreign] * (10_000 + swing + jitter)) / (WORTH[home] * 10_000), 4)
