"""Puts one fault into a clean month, and gives the task's tables and its record."""

import datetime
from dataclasses import asdict, dataclass
from random import Random

import polars as pl

from books.dates import month_bounds
from faults.chance import Chance
from faults.evidence import serial
from faults.injection import Injection
from faults.kinds import KINDS
from faults.month import Month, Voucher
from harness.records import Exposure, Fault, FinalStateCheck, Oracle, Record, Source
from harness.submission import Adjustment, Finding, Submission
from harness.tables import TABLES, Measure
from harness.task import Task, balances_digest

LEVELS = (1,)


@dataclass(frozen=True)
class Site:
    """A voucher, and a kind of fault that applies to it."""

    kind: str
    voucher: str


def sites(month: Month) -> list[Site]:
    """Of vouchers that read the same, only one is a site: the others would give the same task again."""
    distinct = {voucher.likeness: voucher for voucher in month.vouchers.values()}.values()
    return [Site(name, v.key) for name, kind in KINDS.items() for v in distinct if kind.applies(v, month)]


def clean_task(month: Month, instance_id: str, measure: Measure) -> Task:
    return _task(month, _with_ids(month.frames["postings"]), instance_id, measure)


def inject(month: Month, site: Site, chance: Chance) -> tuple[Task, Record]:
    facts, kind, voucher = month.facts, KINDS[site.kind], month.vouchers[site.voucher]
    instance_id = f"TASK_{chance.digest(month.origin.operator, site.kind, site.voucher).hex()[:16]}"
    measure = chance.generator(instance_id, "measure").choice(facts.measures)
    injection = kind.inject(voucher, month, chance.generator(instance_id, "fault"))
    journal, keys = _journal(month, voucher, injection, chance.generator(instance_id, "place"))

    ids = dict(journal.select("voucher", "voucher_id").iter_rows())
    likenesses = {shown.likeness for shown in injection.shown}
    twins = [v.key for v in month.vouchers.values() if v.likeness in likenesses and v is not voucher]
    vouchers = [ids[key] for key in [*reversed(keys), *twins]]
    affected, *also_accepted = vouchers or month.sources(voucher)
    # Two copies of a voucher are evidence of each other.
    evidence = injection.evidence + (vouchers if len(keys) > 1 else [])

    clean = clean_task(month, instance_id, measure)
    expected = clean.figure({})
    fix = Adjustment(date=clean.terms.period_end, memo=kind.memo, evidence=evidence[:1], lines=injection.fix)
    reference = Submission(
        instance_id=instance_id,
        findings=[Finding(record=affected, kind=kind.name)],
        tie_out_cents=expected,
        adjustments=[fix],
    )
    record = Record(
        instance_id=instance_id,
        split=month.origin.split,
        level=1,
        source=Source(operator=month.origin.operator, period=facts.period, synthetic=month.origin.synthetic),
        fault=Fault(kind=kind.name, affected_voucher=affected, also_accepted=also_accepted, evidence=evidence),
        oracle=Oracle(measure=measure, expected_cents=expected, restores_source=True, reference_submission=reference),
        final_state_check=FinalStateCheck(balances_sha256=balances_digest(clean.closing_balances)),
        exposure=Exposure(vouchers=facts.vouchers, unique_vouchers=facts.unique_vouchers),
    )
    return _task(month, journal, instance_id, measure), record


def _journal(month: Month, voucher: Voucher, injection: Injection, random: Random) -> tuple[pl.DataFrame, list[str]]:
    """The postings with the fault in them, and the keys of the vouchers shown. A copy lands anywhere that day."""
    postings = month.frames["postings"]

    def somewhere_on(date: datetime.date) -> str:
        return random.choice([str(date), *postings.filter(date=date)["voucher"].unique(maintain_order=True)])

    keys = [voucher.key if n == 0 else f"{somewhere_on(shown.date)}+{n}" for n, shown in enumerate(injection.shown)]
    rows = [
        {"voucher": key, "voucher_kind": "ordinary", "line_no": number, "date": shown.date}
        | {"currency": month.facts.currency, **asdict(line)}
        for key, shown in zip(keys, injection.shown, strict=True)
        for number, line in enumerate(shown.lines, 1)
    ]
    faulted = pl.concat([postings.filter(pl.col("voucher") != voucher.key), pl.DataFrame(rows, postings.schema)])
    return _with_ids(faulted.sort("voucher", "line_no")), keys


def _with_ids(postings: pl.DataFrame) -> pl.DataFrame:
    """Ids are given last and in order, so that they show no gap and no insertion."""
    return postings.with_columns(voucher_id=serial("V", pl.col("voucher").rle_id()))


def _task(month: Month, journal: pl.DataFrame, instance_id: str, measure: Measure) -> Task:
    terms = (instance_id, *month_bounds(month.facts.period), measure, month.facts.materiality_cents)
    terms += ("period_close", 1, month.facts.materiality_cents, month.facts.currency, 100)  # type: ignore[assignment]
    frames = {**month.frames, "journal": journal, "close": pl.DataFrame([terms], TABLES["close"], orient="row")}
    frames["bank_lines"] = frames["bank_lines"].with_columns(items=pl.lit(1, pl.Int64))
    tables = {n: pl.concat([s.to_frame(), frames.get(n, s.to_frame())], how="diagonal") for n, s in TABLES.items()}
    return Task({name: tables[name].select(schema.names()) for name, schema in TABLES.items()})
