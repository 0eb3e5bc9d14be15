"""Makes and proves one full close. It depends on its arguments alone."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from random import Random

import polars as pl

from books.store import parquet_bytes
from faults.profiles import FAMILY_PROFILES, SizeProfile
from faults.proof.certify import Rejected
from faults.rows import frame
from harness.schema.dials import PRESETS, Dials
from harness.schema.records import Record
from harness.schema.tables import FAMILIES_WITH_FILES, Measure
from harness.schema.task import Task
from scenarios.business.business import Business
from scenarios.composing.filing import FILES_BY_SCATTER, filed
from scenarios.composing.ledger import Ledger
from scenarios.composing.record import record_of
from scenarios.composing.wording import in_english, pages
from scenarios.manual.page import worded
from scenarios.manual.principles import UNSTATED, methods
from scenarios.matters.world import World
from scenarios.proof.certify import certified, read_back
from scenarios.proof.clues import clue_to
from scenarios.proof.lookup import Lookup
from scenarios.proof.solver import Solver, joined
from scenarios.routine import routine_documents

FAMILY = FAMILY_PROFILES[FAMILIES_WITH_FILES[0]]
_RESULT_WEIGHT = 6  # Against 1 for each other figure that a task may ask for.


@dataclass(frozen=True)
class FullClose:
    task: Task
    record: Record
    files: Mapping[str, bytes]  # All that the agent sees, by path.

    def write(self, folder: Path) -> None:
        for name, data in self.files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(data)


def composed(
    world: World,
    instance_id: str,
    size: SizeProfile,
    random: Random,
    pictures: bool = True,
    dials: Dials = PRESETS["standard"],
) -> FullClose:
    """From a world that has its matters. Raises Rejected."""
    business, matters = world.business, world.matters
    if not any(matter.entry for matter in matters):
        raise Rejected("no matter needs an entry")
    routine = list(routine_documents(world, size.fewest_files * FILES_BY_SCATTER[dials.scatter], random))
    ledger = Ledger.of(world, random)
    clues = [clue_to(matter, ledger.ids) for matter in matters]
    consulted = frozenset[str]().union(*(matter.consulted for matter in matters))
    unstated = _left_to_infer(ledger, consulted, dials.inferred, random)
    principles = [name for matter in matters for name in matter.kind.principles]
    manual = worded(world.manual, principles, consulted, unstated, in_english(business), random)

    tables = ledger.tables([*manual.stated.accounts.values(), *(line.account for m in matters for line in m.entry)])
    task = Task({"close": _close(business, instance_id, _measure(tables, business, random)), **tables})
    filing = filed(ledger, routine, dials, random, pictures)
    files = {path: page.encode() for path, page in pages(world, task.terms, manual, dials, random).items()}
    files |= {f"ledger/{name}.parquet": parquet_bytes(table) for name, table in task.tables.items()}
    files |= {path: file.rendered.data for path, file in filing.files.items()}

    readings = read_back((file.rendered for file in filing.files.values()), business.locale)
    solver = Solver(Lookup(task.tables), business.first_day, business.end)
    solved = solver.solve(clues, readings, manual.stated, unstated)
    record = record_of(task, ledger, filing).model_copy(update={"dials": dials})
    return FullClose(task, certified(task, record, *solved), files)


def _left_to_infer(ledger: Ledger, consulted: frozenset[str], share: float, random: Random) -> list[str]:
    """Some of the methods that the closed months settle."""
    world = ledger.world
    drawn = [
        m for m, options in methods().items() if m in consulted and UNSTATED in options and random.random() < share
    ]
    solver = Solver(Lookup(ledger.tables(())), world.business.first_day, world.business.end)
    groups = list(joined([(clue_to(matter, ledger.ids), matter.facts) for matter in world.matters]))
    inferred = solver.inferred(drawn, groups, world.manual)
    return [name for name, option in inferred.items() if option == world.manual.methods[name]]


def _measure(tables: Mapping[str, pl.DataFrame], business: Business, random: Random) -> Measure:
    """Drawn without regard to the matters. The net result means nothing while a used account has no type."""
    accounts, month = (
        tables["accounts"],
        tables["journal"].filter(pl.col("date").is_between(business.start, business.end)),
    )
    is_typed = month.join(accounts.filter(type="unclassified"), on="account").is_empty()
    by_role: list[Measure] = ["cash", "receivables", "payables"]
    measures: list[Measure] = ["net_result" for _ in range(_RESULT_WEIGHT) if is_typed]
    return random.choice(measures + [role for role in by_role if role in accounts["role"]])


def _close(business: Business, instance_id: str, measure: Measure) -> pl.DataFrame:
    head = instance_id, business.start, business.end, measure, business.materiality, FAMILY.name
    locale = business.locale
    return frame("close", [(*head, FAMILY.usual_level, business.materiality // 2, locale.currency, locale.minor_units)])
