"""The decimal point one or two places out, on both sides. The bank line or document has the right amount."""

from random import Random

from faults.injection import BANK, JOURNAL, Injection, Kind
from faults.keying import slides
from faults.month import Month
from faults.scene import Scene
from faults.vouchers import Voucher


def applies(voucher: Voucher, month: Month) -> bool:
    return voucher.is_simple and month.has_evidence(voucher)


def inject(voucher: Voucher, scene: Scene, random: Random) -> Injection:
    """An amount above all others would have been noticed, so it is the last choice."""
    amounts = slides(voucher.cents)
    believable = [cents for cents in amounts if cents < scene.month.largest] or [min(amounts)]
    return Injection(voucher, (voucher.at(random.choice(believable)),))


KIND = Kind(
    "decimal_slide",
    "Correct an amount keyed with the decimal point misplaced",
    "a two-line voucher with a bank line or a document",
    applies,
    inject,
    (BANK, JOURNAL),
)
