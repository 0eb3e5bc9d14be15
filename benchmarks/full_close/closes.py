"""Composes full closes from exports, taking months in the order that a build would."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from benchmarks.tasks.operators import KEYED_RANDOM, intake, operator_token
from books.synthetic import write_operators
from faults.generate.plan import OperatorMonth
from faults.injector.mix import Mix
from faults.months.month import Origin, UnusableMonth
from harness.schema.dials import Dials, Size
from harness.schema.records import Record
from scenarios.business import spine
from scenarios.generate import Attempt, turns

Months = Mapping[OperatorMonth, Path]


@dataclass(frozen=True)
class Close:
    record: Record
    folder: Path
    spine: Path  # The folder of the operator's own vouchers.


@dataclass
class Attempts:
    proved: list[Close] = field(default_factory=list)
    rejections: Counter[str] = field(default_factory=Counter)

    def __str__(self) -> str:
        return f"{len(self.proved)} of {len(self.proved) + self.rejections.total()}"


def cut(name: str, files: Sequence[Path], folder: Path, *, synthetic: bool = False) -> Months:
    (books, periods, language), months = intake(name, files, folder), {}
    origin = Origin(operator_token(name), "train", synthetic)
    for period in periods:
        try:
            month = spine.cut_spine(books, period, origin, language, Mix().max_lines)
        except UnusableMonth:
            continue
        months[origin.operator, period] = folder / origin.operator / period
        month.write(months[origin.operator, period] / spine.FOLDER)
    return months


def cut_synthetic(folder: Path) -> Months:
    months: dict[OperatorMonth, Path] = {}
    for operator in write_operators(folder / "exports"):
        months |= cut(operator.name, [operator.export, *operator.evidence], folder, synthetic=True)
    return months


def attempt(months: Months, size: Size, count: int, folder: Path) -> Attempts:
    made, failing = Attempts(), Counter[OperatorMonth]()
    for month, variant in islice(turns(months, size, KEYED_RANDOM, failing), count):
        (tried,) = Attempt(months[month] / spine.FOLDER, variant, Dials(size=size), KEYED_RANDOM).run(folder)
        failing[month] = 0 if tried.record else failing[month] + 1
        if tried.record:
            made.proved.append(Close(tried.record, folder / tried.record.instance_id, months[month] / spine.FOLDER))
        else:
            made.rejections[str(tried.rejection)] += 1
    return made
