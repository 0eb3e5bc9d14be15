"""Every run on one content, as `report.json` and as a table for the terminal."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Literal

from harness.calibration.results import misses
from harness.calibration.results.figures import Figures, figures
from harness.calibration.results.gate import judge
from harness.calibration.results.misses import Misses
from harness.calibration.results.runs import Run, Setup, Tokens
from harness.calibration.settings import Price, Settings
from harness.schema.records import Record
from harness.schema.submission import Frozen

_ROWS_SHOWN = 10


class RunReport(Frozen):
    folder: str
    setup: Setup
    frontier: bool
    price: Price | None
    overall: Figures | None  # None until an attempt is scored.
    by_level: dict[str, Figures]
    by_kind: dict[str, Figures]  # A task counts under each kind of fault that it holds.
    by_family: dict[str, Figures]
    limited: dict[str, int]  # Scored attempts that a limit cut short.
    unscored: dict[str, int]
    tokens: Tokens  # This and `cost` include attempts that were not scored.
    cost: float | None
    misses_by_kind: dict[str, Misses] = {}  # Of the matters in full closes, as are the next two.
    misses_by_way: dict[str, Misses] = {}
    misses_by_dial: dict[str, Misses] = {}


class Report(Frozen):
    format_version: Literal[1] = 1
    tranche: str
    content: str
    tasks: int
    measured: int
    max_pass_rate: float
    too_easy: list[str]
    runs: list[RunReport]
    min_pass_rate: float = 0
    too_hard: list[str] = []


def report(
    tranche: str, content: str, records: Mapping[str, Record], runs: Sequence[Run], settings: Settings
) -> Report:
    difficulty = judge(runs, settings)
    return Report(
        tranche=tranche,
        content=content,
        tasks=len(records),
        measured=difficulty.measured,
        max_pass_rate=settings.max_pass_rate,
        too_easy=difficulty.too_easy,
        min_pass_rate=settings.min_pass_rate,
        too_hard=difficulty.too_hard,
        runs=[_run_report(run, records, settings) for run in runs],
    )


def _run_report(run: Run, records: Mapping[str, Record], settings: Settings) -> RunReport:
    price = run.price or settings.prices.get(run.setup.model)

    def by(groups_of: Callable[[Record], Iterable[object]]) -> dict[str, Figures]:
        groups = defaultdict(list)
        for task, own in run.scored.items():
            for group in groups_of(records[task]) if task in records else ():  # Its answer may have been taken away.
                groups[str(group)].append(own)
        return {group: found for group in sorted(groups) if (found := figures(groups[group], price))}

    scored = [attempt for own in run.scored.values() for attempt in own]
    return RunReport(
        folder=f"runs/{run.folder.name}",
        setup=run.setup,
        frontier=run.setup.model in settings.frontier,
        price=price,
        overall=figures(list(run.scored.values()), price),
        by_level=by(lambda record: [record.level]),
        by_kind=by(lambda record: record.kinds),
        by_family=by(lambda record: [record.family]),
        limited=Counter(attempt.limit for attempt in run.attempts if attempt.limit and not attempt.unscored),
        unscored=Counter(attempt.unscored for attempt in run.attempts if attempt.unscored),
        tokens=run.tokens,
        cost=run.tokens.cost(price) if price else None,
        misses_by_kind=misses.by_kind(scored),
        misses_by_way=misses.by_way(scored),
        misses_by_dial=misses.by_dial(scored),
    )


def lines(run: RunReport) -> Iterator[str]:
    yield f"{run.setup.name}, {run.setup.mode}{', a frontier model' if run.frontier else ''}"
    if run.overall:
        k = max(run.overall.pass_at_k)
        groups = {"all": run.overall, **{f"level {level}": found for level, found in run.by_level.items()}}
        passing = ["passed", "95% interval", f"pass@{k}", f"pass^{k}"]
        rows = [["", "tasks", "attempts", "score", "95% interval", *passing, "mean tokens", "cost"]]
        rows += [[group, *_cells(found, k)] for group, found in [*groups.items(), *run.by_kind.items()]]
        yield from _table(rows)
        yield from _miss_tables(run)
    else:
        yield "No attempt is scored, so there is no pass rate."
    cost = "with no price given" if run.cost is None else f"for {dollars(run.cost)}"
    yield f"In all: {run.tokens.total:,} tokens, {cost}."
    if run.price and any(getattr(run.tokens, kind) for kind, rate in run.price if rate is None):
        yield "Cached tokens are counted at the input price. Give theirs with --cache-price READ WRITE."
    for title, counts in (("Cut short by a limit, and graded", run.limited), ("Not scored", run.unscored)):
        if counts:
            yield f"{title}: {', '.join(f'{cause} {count:,}' for cause, count in sorted(counts.items()))}."


def _miss_tables(run: RunReport) -> Iterator[str]:
    """A dial that every task has at one setting shows nothing."""
    settings = Counter(name.partition("=")[0] for name in run.misses_by_dial)
    dials = [(name, found) for name, found in run.misses_by_dial.items() if settings[name.partition("=")[0]] > 1]
    tables = {"kind of matter": _worst(run.misses_by_kind), "presentation": _worst(run.misses_by_way), "dial": dials}
    for title, groups in tables.items():
        rows = [[title, "matters", "missed", "95% interval", "tasks", "score", "95% interval"]]
        for name, found in groups:
            missed = f"{found.matters:,}", f"{found.miss_rate:.1%}", "{:.1%} to {:.1%}".format(*found.interval)
            rows.append([name, *missed, f"{found.tasks:,}", *_score(found.score, found.score_interval)])
        yield from ["", *_table(rows)] if groups else ()
    if run.misses_by_kind:
        yield f"Of the kinds and presentations, up to {_ROWS_SHOWN} that are missed most. The report has them all.\n"


def _worst(groups: Mapping[str, Misses]) -> list[tuple[str, Misses]]:
    missed = [(name, found) for name, found in groups.items() if found.miss_rate]
    return sorted(missed, key=lambda each: -each[1].interval[0])[:_ROWS_SHOWN]


def _table(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for label, *cells in rows:
        yield "  ".join([label.ljust(widths[0]), *map(str.rjust, cells, widths[1:])])


def _score(score: float | None, interval: tuple[float, float] | None) -> tuple[str, str]:
    return ("-", "-") if score is None or not interval else (f"{score:.3f}", "{:.2f} to {:.2f}".format(*interval))


def _cells(found: Figures, k: int) -> tuple[str, ...]:
    return (
        f"{found.tasks:,}",
        f"{found.attempts:,}",
        *_score(found.score, found.score_interval),
        f"{found.pass_rate:.1%}",
        "{:.1%} to {:.1%}".format(*found.interval),
        *(f"{chances[k]:.1%}" if k in chances else "-" for chances in (found.pass_at_k, found.pass_hat_k)),
        f"{found.tokens_per_attempt:,.0f}",
        "-" if found.cost_per_attempt is None else dollars(found.cost_per_attempt),
    )


def dollars(cost: float) -> str:
    return f"${cost:,.2f}" if cost >= 1 else f"${cost:.4f}"
