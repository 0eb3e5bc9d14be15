"""Where in a month each kind of fault applies."""

from dataclasses import dataclass
from functools import lru_cache

from faults.kinds import KINDS
from faults.months.month import Month


@dataclass(frozen=True)
class FaultTarget:
    """One task to try: its first fault, and the level and variant of its evidence."""

    kind: str
    voucher: str
    level: int = 1
    variant: int = 0


@lru_cache(maxsize=2)
def target_vouchers(month: Month) -> dict[str, list[str]]:
    """Voucher keys by kind. Of vouchers that read the same only one counts: the others would give the same task."""
    within, after = ({v.likeness: v for v in group.values()}.values() for group in (month.vouchers, month.after))
    return {
        name: [voucher.key for voucher in (after if kind.from_next_month else within) if kind.applies(voucher, month)]
        for name, kind in KINDS.items()
    }
