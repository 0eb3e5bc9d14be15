"""Turns a draft into a task's tables. Ids are given last and in order, so that they show no gap and no insertion."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from random import Random

import polars as pl

from books.money import DECIMALS
from faults.evidence.bank import Bank
from faults.evidence.month_with_evidence import MonthWithEvidence
from faults.injection import CLOSE, Injection, postings
from faults.injector.drafting import Draft
from faults.months.month import Month
from faults.rows import frame, numbered, record_ids
from harness.schema.tables import TABLES, Family, Measure
from harness.schema.task import Balances, Task, combine

_KEYED = TABLES["journal"].to_frame().rename({"voucher_id": "voucher"}).schema


@dataclass(frozen=True)
class Presented:
    task: Task
    bank: Bank
    ids: Mapping[str, str]  # Of vouchers and bank lines, by private key.
    unbooked: Balances  # What the right books hold beyond the operator's.


def present(
    made: Draft, instance_id: str, family: Family, measure: Measure, random: Random, edits: Sequence[Injection] = ()
) -> Presented:
    """`edits` change the journal too, and are no part of the draft."""
    evidence, month = made.scene, made.scene.month
    journal = _journal(month, [*(injection for _, injection in made.faults), *edits])
    bank = evidence.bank.with_lines(made.bank_lines)
    firsts = journal["voucher", "voucher_id"].filter(pl.col("voucher").is_first_distinct())
    ids = dict(zip(firsts["voucher"].to_list(), firsts["voucher_id"].to_list(), strict=True)) | bank.ids
    source = source_books(month, measure)
    extra = postings((voucher for _, injection in made.faults for voucher in injection.unbooked), month.end)
    unbooked = source.net((line.account, line.party, line.amount_cents) for line in extra)
    exceptions = sorted((ids.get(key, key), *rest) for key, *rest in evidence.exceptions)
    tables = {
        **evidence.tables,
        **bank.tables,
        **evidence.papers.tables_with(made.documents),
        "close": _close(month, instance_id, measure, family, evidence.level),
        "journal": journal.drop("voucher"),
        "subledger": _subledger(evidence, combine(source.closing_balances, unbooked)),
        "known_exceptions": frame("known_exceptions", exceptions),
    }
    tables["arrivals"] = frame("arrivals", _arrivals(tables, random) if evidence.profile.has_late_records else ())
    return Presented(Task({name: tables[name] for name in TABLES}), bank, ids, unbooked)


@lru_cache(maxsize=8)
def source_books(month: Month, measure: Measure) -> Task:
    """The operator's own books, from which the oracle takes its figure and balances."""
    tables = {name: month.frames[name] for name in ("accounts", "opening_balances")}
    return Task({**tables, "journal": month.frames["postings"], "close": _close(month, "", measure, CLOSE, 1)})


def _close(month: Month, instance_id: str, measure: Measure, family: Family, level: int) -> pl.DataFrame:
    facts = month.facts
    head = instance_id, month.start, month.end, measure, facts.materiality_cents, family, level
    return frame("close", [(*head, facts.materiality_cents // 2, facts.currency, 10 ** DECIMALS[facts.currency])])


def _journal(month: Month, injections: Sequence[Injection]) -> pl.DataFrame:
    journal = month.frames["postings"][_KEYED.names()]
    if injections:
        rows = [
            (shown.key, number, shown.date, *line[:3], month.facts.currency, *line[3:], "ordinary")
            for injection in injections
            for shown in injection.shown
            for number, line in enumerate(shown.lines, 1)
        ]
        kept = journal.filter(~pl.col("voucher").is_in([injection.voucher.key for injection in injections]))
        journal = pl.concat([kept, pl.DataFrame(rows, _KEYED, orient="row")]).sort("voucher", maintain_order=True)
    return journal.select(record_ids("journal", pl.col("voucher").rle_id() + 1), pl.all())


def _subledger(evidence: MonthWithEvidence, right: Balances) -> pl.DataFrame:
    kept = evidence.month.control_parties if evidence.has_subledger else {}
    rows = [(account, party, cents) for (account, party), cents in right.items() if account in kept]
    return numbered("subledger", sorted(rows, key=lambda row: (row[0], row[1] or "")))


def _arrivals(tables: Mapping[str, pl.DataFrame], random: Random) -> list[tuple[str, int]]:
    """Drawn evenly from the finished tables, so that being late says nothing about a record."""
    columns = (tables[name].to_series() for name in ("bank_lines", "documents", "messages"))
    return [(names[random.randrange(len(names))], random.randint(3, 30)) for names in columns if len(names)]
