"""Two neighbouring digits swapped on both sides of a voucher. Its bank line or document has the right amount."""

from dataclasses import replace
from random import Random

from faults.injection import Injection, Kind, restoring
from faults.month import Month, Voucher


def _swaps(voucher: Voucher) -> list[int]:
    digits = str(abs(voucher.lines[0].amount_cents))
    swapped = (digits[:i] + digits[i + 1] + digits[i] + digits[i + 2 :] for i in range(len(digits) - 1))
    return [int(text) for text in swapped if text != digits and text[0] != "0"]


def applies(voucher: Voucher, month: Month) -> bool:
    return voucher.is_simple and bool(month.sources(voucher)) and bool(_swaps(voucher))


def inject(voucher: Voucher, month: Month, random: Random) -> Injection:
    wrong = random.choice(_swaps(voucher))
    lines = tuple(replace(line, amount_cents=wrong if line.amount_cents > 0 else -wrong) for line in voucher.lines)
    shown = (replace(voucher, lines=lines),)
    return Injection(shown, restoring(voucher, shown), month.sources(voucher))


KIND = Kind("transposition", "Correct an amount keyed with two digits swapped", applies, inject)
