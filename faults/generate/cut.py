"""Cuts one month out of an operator's books, as the folder that its tasks are made from."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from books.tables import Books
from faults.injector.mix import Mix
from faults.injector.targets import target_vouchers
from faults.linked.tasks import linked_targets
from faults.months.month import Month, Origin
from faults.months.scopes import scopes
from faults.randomness import KeyedRandom
from harness.schema.records import CLEAN_MONTH

VOUCHERS_PER_CLEAN_TASK = 4


class TargetIndex(BaseModel):
    """All that planning needs to know of a month."""

    format_version: Literal[1] = 1
    vouchers: int
    scopes: list[dict[str, list[str]]]  # Voucher keys by kind, in the order to try them.

    @classmethod
    def read(cls, folder: Path) -> "TargetIndex":
        return cls.model_validate_json((folder / "sites.json").read_bytes())


def cut_month(books: Books, period: str, origin: Origin, chance: KeyedRandom, mix: Mix, folder: Path) -> dict[str, int]:
    """Writes a folder for each scope, numbered from 1. Returns counts for the report, or raises UnusableMonth."""
    months = scopes(books, period, origin, mix.max_lines)
    for month in months:
        month.write(folder / str(month.facts.scope))
    vouchers = sum(len(month.vouchers) for month in months)
    index = TargetIndex(vouchers=vouchers, scopes=[_shuffled_targets(month, chance) for month in months])
    (folder / "sites.json").write_text(index.model_dump_json())
    return {"scopes": len(months), "vouchers": vouchers}


def _shuffled_targets(month: Month, keyed_random: KeyedRandom) -> dict[str, list[str]]:
    clean = [str(number) for number in range(-(-len(month.vouchers) // VOUCHERS_PER_CLEAN_TASK))]
    found = target_vouchers(month) | linked_targets(month, keyed_random)
    shuffled = {k: keyed_random.generator(*month.name, "sites", k).sample(v, len(v)) for k, v in found.items() if v}
    return shuffled | {CLEAN_MONTH: clean}
