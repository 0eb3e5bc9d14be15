"""Writes vouchers as an operator would hand them over."""

import csv
from collections.abc import Sequence
from decimal import Decimal
from pathlib import Path

from books.money import DECIMALS
from books.readers.table import OPTIONAL, REQUIRED
from books.synthetic.business import Voucher


def write_journal(vouchers: Sequence[Voucher], currency: str, path: Path) -> None:
    lines = ["; Synthetic books. Every name in them is invented."]
    for voucher in vouchers:
        lines += ["", f"{voucher.date} * {voucher.party} | {voucher.memo}"]
        if voucher.reference:
            lines.append(f"    ; {'Receipt' if voucher.reference.endswith('.pdf') else 'Invoice'}: {voucher.reference}")
        lines += [f"    {account:<48}  {_amount(cents, currency)} {currency}" for account, cents in voucher.lines[:-1]]
        lines.append(f"    {voucher.lines[-1][0]}")
    path.write_text("\n".join(lines) + "\n", "utf-8")


def write_table(vouchers: Sequence[Voucher], currency: str, path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow([*REQUIRED, *OPTIONAL])
        for number, v in enumerate(vouchers, 1):
            for account, cents in v.lines:
                sides = (_amount(cents, currency), "") if cents >= 0 else ("", _amount(-cents, currency))
                writer.writerow([f"JV{number}", v.date, account, v.party, v.memo, *sides, v.reference, currency])


def _amount(cents: int, currency: str) -> str:
    return str(Decimal(cents).scaleb(-DECIMALS[currency]))
