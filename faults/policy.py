"""The rules that vary by task. They are data alone: the injector and the auditor each apply them in their own code."""

from dataclasses import dataclass
from typing import Literal

Rounding = Literal["nearest", "down", "up"]
PRICE_SENDER = "Operations manager"  # In `cross_tool`, whose messages change an invoice's price.
RETRY = "retry"  # The kind of a bank line that brings a returned receipt in again.
CREDIT_NOTE = "credit_note"
CUSTOMER_REFUNDS = "Refunds due to customers"  # In `cross_tool`, holds what a customer has overpaid.


@dataclass(frozen=True)
class Policy:
    """`policy.md` states each field in prose, wherever it bears on the task."""

    days_early: int  # How long before its voucher a bank line may be dated, and how long after.
    days_late: int
    batch_items: int  # The most vouchers in a bank line that has no remittance.
    document_days: int  # How long after its document a voucher may be dated.
    repeat_days: int  # How far apart the two copies of a duplicate may be.
    charges_account: str | None
    interest_account: str | None
    capital_account: str | None
    capital_cents: int  # Equipment that costs this much is capitalised.
    refunds_account: str  # Holds what a supplier owes after being paid twice.
    rounding: Rounding  # Of discounts and scheduled charges.
    starts_next_month: bool  # Whether a schedule's first charge falls in the month after its start date.
    rate_days_before: int  # The exchange rate is that of so many days before the document.
    terms_sender: str | None  # Whose messages fix a supplier's discount.
    sign_off_cents: int | None  # An expense document for this much needs an approval stamp.
