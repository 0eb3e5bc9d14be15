"""A document of this month booked in the first days of the next."""

from random import Random

from faults.injection import Injection, Kind
from faults.month import Month
from faults.scene import Scene
from faults.vouchers import Voucher


def applies(voucher: Voucher, month: Month) -> bool:
    needs = month.needs[voucher.key]
    return bool(needs.costs and month.after) and not needs.cash and (month.end - voucher.date).days < 12


def inject(voucher: Voucher, scene: Scene, random: Random) -> Injection:
    moved = scene.month.moved(voucher, random.choice(list(scene.month.after.values())).date, random)
    return Injection(voucher, (moved,))


KIND = Kind(
    "cutoff_late",
    "Bring a document that was booked next month into this one",
    "an unpaid document late in a month, and vouchers in the days after it",
    applies,
    inject,
)
