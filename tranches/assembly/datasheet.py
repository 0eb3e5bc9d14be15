"""The tranche's README.md: a datasheet that is also a Hugging Face dataset card."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from importlib.resources import files
from statistics import fmean

import jinja2

from harness.calibration.results.figures import wilson
from harness.calibration.results.gate import Difficulty
from harness.schema.records import FORMAT_VERSION, Authored, Evidence, Record
from harness.schema.tables import FAMILIES_WITH_FILES, FAMILIES_WITH_LINKED_TABLES, LINKED_TABLES
from harness.screens.trajectories.trajectory import Episode
from leak_audit.layers import LAYER_NAMES
from tranches.assembly.indexes import SPLITS
from tranches.assembly.reviewed import Reviewed
from tranches.manifest import Status


def template() -> str:
    return files("tranches").joinpath("templates/README.md").read_text("utf-8")


def render_datasheet(
    tranche: str,
    status: Status,
    records: Sequence[Record],
    difficulty: Difficulty,
    episodes: Collection[Episode],
    version: int = FORMAT_VERSION,
    reviewed: Reviewed | None = None,
) -> str:
    def counted(groups_of: Callable[[Record], Iterable[object]]) -> list[tuple[str, int]]:
        return sorted(Counter(str(group) for record in records for group in groups_of(record)).items())

    environment = jinja2.Environment(trim_blocks=True, keep_trailing_newline=True, undefined=jinja2.StrictUndefined)
    environment.filters["number"] = "{:,}".format
    environment.filters["percent"] = lambda share: f"{round(100 * share, 1):g}%"
    train = {record.instance_id for record in records if record.split == "train"}
    return environment.from_string(template()).render(
        tranche=tranche,
        status=status,
        version=version,
        records=records,
        full_closes=_full_closes([record for record in records if record.family in FAMILIES_WITH_FILES]),
        example=min(records, key=lambda record: record.split != "train"),
        operators=[*_operators(records)],
        splits=[(split, path) for split, path in SPLITS.items() if any(r.split == split for r in records)],
        levels=counted(lambda record: [record.level]),
        families=counted(lambda record: [record.family]),
        kinds=counted(lambda record: record.kinds),
        evidence={
            table: Counter(getattr(r.source.evidence, table) for r in records) for table in Evidence.model_fields
        },
        linked=LINKED_TABLES if any(record.family in FAMILIES_WITH_LINKED_TABLES for record in records) else {},
        kept_columns=sorted({name for record in records for name in record.source.kept_columns}),
        difficulty=difficulty,
        reviewed=reviewed or Reviewed(),
        models=[*_models(difficulty)],
        unmeasured=sum(record.difficulty_gate.pass_rate is None for record in records),
        episodes=len(episodes),
        scripted=sum(episode.agent.scripted for episode in episodes),
        train_episodes=any(episode.instance_id in train for episode in episodes),
        layers=LAYER_NAMES,
    )


def _full_closes(records: Sequence[Record]) -> dict[str, object] | None:
    """The datasheet is public, so it does not say how many matters there are, where, or which need an entry."""
    matters = [matter for record in records for matter in record.oracle.matters]
    if not matters:
        return None
    return {
        "tasks": len(records),
        "consecutive": sum(bool(record.source.later_periods) for record in records),
        "most_months": max(len(record.source.periods) for record in records),
        "authored": {part: sum(getattr(r.oracle.authored, part) for r in records) for part in Authored.model_fields},
        "on_real_vouchers": round(100 * fmean(matter.on_real_vouchers for matter in matters)),
        "kinds": sorted({matter.kind for matter in matters}),
        "ways": sorted({way for matter in matters for way in matter.ways}),
    }


def _operators(records: Sequence[Record]) -> Iterator[dict[str, object]]:
    owned = defaultdict(list)
    for record in records:
        owned[record.source.operator].append(record)
    for _, own in sorted(owned.items()):
        months = {record.source.period: record.exposure for record in own}.values()
        periods = {period for record in own for period in record.source.periods}
        unique = sum(month.unique_vouchers for month in months) / sum(month.vouchers for month in months)
        kept = own[0].deidentification.words_kept_percent
        shares = {"unique": round(100 * unique), "kept": "-" if kept is None else f"{kept}%"}
        yield {"record": own[0], "tasks": len(own), "months": len(periods), **shares}


def _models(difficulty: Difficulty) -> Iterator[dict[str, object]]:
    """Dropped tasks count too: without them, a model would seem worse than it was."""
    results = defaultdict(list)
    for stamp in difficulty.stamps.values():
        for measured in stamp.models:
            results[measured.model, measured.mode].append(measured)
    for _, own in sorted(results.items()):
        rate, attempts = fmean(each.passed / each.attempts for each in own), sum(each.attempts for each in own)
        figures = {"tasks": len(own), "attempts": attempts, "rate": rate, "interval": wilson(rate, len(own))}
        yield {"first": own[0], **figures}
