"""The fault catalogue. A new kind is a module with a KIND, and its name in this list."""

from importlib import import_module

from faults.injection import Kind

_MODULES = [
    "transposition",
    "decimal_slide",
    "sign_reversal",
    "duplicate",
    "duplicate_payment",
    "omission",
    "unrecorded_bank_item",
    "returned_receipt",
    "paid_twice",
    "misclassification",
    "capital_expensed",
    "wrong_bank_account",
    "wrong_party",
    "untied_subledger",
    "cutoff_early",
    "cutoff_late",
    "accrual_missed",
    "accrual_not_reversed",
    "wrong_prepayment",
    "wrong_depreciation",
    "wrong_rate",
    "wrong_tax",
    "discount_missed",
]

KINDS: dict[str, Kind] = {name: import_module(f"{__name__}.{name}").KIND for name in _MODULES}


def further_errors(level: int) -> list[str]:
    """What the policy lists beyond the standard errors. Every task of the level says the same."""
    return [kind.error for kind in KINDS.values() if kind.error and level in kind.levels]
