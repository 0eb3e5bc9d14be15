"""Choices that the plans of several kinds make alike."""

import datetime
from collections.abc import Sequence

from scenarios.business.records import Voucher
from scenarios.matters.draft import Draft
from scenarios.methods.periods import after

MONTHS_BACK = 4  # A voucher's content may have gone unread for so long.
_LONGEST_MEMO = 6  # In words.


def is_one_off(draft: Draft, voucher: Voucher) -> bool:
    """Whether it may have held something unusual: not if it recurs to the cent, or if its memo tells another story."""
    if len((voucher.memo or "").split()) > _LONGEST_MEMO:
        return False
    return all(other.on(voucher.account) != voucher.on(voucher.account) for other in draft.others(voucher))


def one_off_purchase(draft: Draft, trades: Sequence[str], least: int = 0) -> Voucher:
    return draft.purchase(trades, draft.months(-MONTHS_BACK), least=least, fits=lambda bill: is_one_off(draft, bill))


def one_off_sale(draft: Draft, least: int) -> Voucher:
    return draft.sale(draft.months(-2), least=least, fits=lambda sale: is_one_off(draft, sale))


def deciding_day(draft: Draft, voucher: Voucher) -> datetime.date:
    """The day on which a voucher becomes a cost or an income.

    Mostly it is after the month end, and nobody has noticed. Or it is in this month: then the closed months carried the
    amount and this one must release it, or else, in the look-alike, they did not.
    """
    is_carried = not draft.alike and voucher.date < draft.start and draft.random.random() < 0.35
    if not is_carried:
        draft.overlook()
    if is_carried or draft.alike:
        return draft.day(min(max(after(voucher.date, 7), draft.start), draft.end), draft.end)
    return draft.day(after(draft.end, 2), after(draft.end, 45))


def days_of_progress(draft: Draft, since: datetime.date, count: int) -> list[datetime.date]:
    """In order. The last but one is in this month, and the last is just after it."""
    earlier = [draft.day(since, draft.end) for _ in range(count - 2)]
    return sorted([*earlier, draft.day(max(since, draft.start), draft.end), draft.day(*draft.months(1, 1))])
