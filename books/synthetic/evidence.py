"""What a business's bank and invoicing tool would export. As in life, they do not quite agree with its ledger."""

import csv
import datetime
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from random import Random

from books.synthetic.business import Business, InventedVoucher
from books.synthetic.exports import amount_text


def write_evidence(vouchers: Sequence[InventedVoucher], business: Business, folder: Path) -> tuple[Path, ...]:
    """The current account's statement for the year, and the lists of bills and of sales invoices."""
    random = Random(business.seed)
    files = {
        "statement.csv": _statement(vouchers, business.currency, random),
        "bills.csv": _invoices(vouchers, "Accounts Payable", business.currency, random),
        "invoices.csv": _invoices(vouchers, "Accounts Receivable", business.currency, random),
    }
    for name, rows in files.items():
        with (folder / name).open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(rows)
    return tuple(folder / name for name in files)


def _statement(vouchers: Sequence[InventedVoucher], currency: str, random: Random) -> Iterator[Iterable[object]]:
    """Items clear up to four days late. A few payments are never presented, and a few charges are never booked."""
    opening, *trade = vouchers
    account, balance = opening.lines[0]
    entries = []
    for voucher in trade:
        cents = sum(amount for name, amount in voucher.lines if name == account)
        date = voucher.date + datetime.timedelta(days=random.randint(0, 4))
        if cents and date.year == voucher.date.year and (cents > 0 or random.random() > 0.02):
            entries.append((date, voucher.party, "Credit" if cents > 0 else "Direct debit", voucher.reference, cents))
            if random.random() < 0.02:
                entries.append((date, "", "Service charge", "", -random.randint(150, 900)))
    yield "Date", "Payee", "Description", "Reference", "Amount", "Balance"
    for *fields, cents in sorted(entries):
        balance += cents
        yield *fields, amount_text(cents, currency), amount_text(balance, currency)


def _invoices(
    vouchers: Sequence[InventedVoucher], control: str, currency: str, random: Random
) -> Iterator[Iterable[object]]:
    """An invoice is dated up to three days before it was booked. A few are missing from the list."""
    is_bill = control.endswith("Payable")
    yield "Supplier" if is_bill else "Customer", "Invoice number", "Invoice date", "Due date", "Total"
    for voucher in vouchers:
        account, cents = voucher.lines[-1]
        if account.endswith(control) and random.random() > 0.03:
            date = max(voucher.date - datetime.timedelta(days=random.randint(0, 3)), voucher.date.replace(day=1))
            due = date + datetime.timedelta(days=30)
            yield voucher.party, voucher.reference, date, due, amount_text(-cents if is_bill else cents, currency)
