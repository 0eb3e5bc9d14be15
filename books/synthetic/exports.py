"""Writes vouchers as an operator would hand them over."""

import csv
from collections.abc import Sequence
from decimal import Decimal
from pathlib import Path

from books.money import DECIMALS
from books.synthetic.business import InventedVoucher

_HEADER = "voucher,date,account,party,memo,debit,credit,reference,currency"


def write_journal(vouchers: Sequence[InventedVoucher], currency: str, path: Path) -> None:
    lines = ["; Synthetic books. Every name in them is invented."]
    for voucher in vouchers:
        lines += ["", f"{voucher.date} * {voucher.party} | {voucher.memo}"]
        if voucher.reference:
            lines.append(f"    ; {'Receipt' if voucher.reference.endswith('.pdf') else 'Invoice'}: {voucher.reference}")
        lines += [
            f"    {account:<48}  {amount_text(cents, currency)} {currency}" for account, cents in voucher.lines[:-1]
        ]
        lines.append(f"    {voucher.lines[-1][0]}")
    path.write_text("\n".join(lines) + "\n", "utf-8")


def write_table(vouchers: Sequence[InventedVoucher], currency: str, path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        abroad = any(voucher.foreign for voucher in vouchers)
        writer.writerow([*_HEADER.split(","), *(["foreign amount", "foreign currency"] if abroad else [])])
        for number, v in enumerate(vouchers, 1):
            for index, (account, cents) in enumerate(v.lines):
                sides = (amount_text(cents, currency), "") if cents >= 0 else ("", amount_text(-cents, currency))
                row = [f"JV{number}", v.date, account, v.party, v.memo, *sides, v.reference, currency]
                priced = (
                    [amount_text(v.foreign[1], v.foreign[0]), v.foreign[0]] if v.foreign and not index else ["", ""]
                )
                writer.writerow(row + priced if abroad else row)


def amount_text(cents: int, currency: str) -> str:
    return str(Decimal(cents).scaleb(-DECIMALS[currency]))
