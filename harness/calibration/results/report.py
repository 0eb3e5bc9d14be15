"""Every run on one content, as `report.json` and as a table for the terminal."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Literal

from harness.calibration.results.figures import Figures, figures
from harness.calibration.results.gate import judge
from harness.calibration.results.runs import Run, Setup, Tokens
from harness.calibration.settings import Price, Settings
from harness.schema.records import Record
from harness.schema.submission import Frozen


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


class Report(Frozen):
    format_version: Literal[1] = 1
    tranche: str
    content: str
    tasks: int
    measured: int
    max_pass_rate: float
    too_easy: list[str]
    runs: list[RunReport]


def report(
    tranche: str, content: str, records: Mapping[str, Record], runs: Sequence[Run], settings: Settings
) -> Report:
    difficulty = judge(runs, settings)
    return Report(
        tranche=tranche,
        content=content,
        tasks=len(records),
        measured=len(difficulty.stamps),
        max_pass_rate=settings.max_pass_rate,
        too_easy=difficulty.dropped,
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
    )


def lines(run: RunReport) -> Iterator[str]:
    yield f"{run.setup.name}, {run.setup.mode}{', a frontier model' if run.frontier else ''}"
    if run.overall:
        k = max(run.overall.pass_at_k)
        groups = {"all": run.overall, **{f"level {level}": found for level, found in run.by_level.items()}}
        passing = ["passed", "95% interval", f"pass@{k}", f"pass^{k}"]
        rows = [["", "tasks", "attempts", "score", *passing, "mean tokens", "cost"]]
        rows += [[group, *_cells(found, k)] for group, found in [*groups.items(), *run.by_kind.items()]]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        for label, *cells in rows:
            yield "  ".join([label.ljust(widths[0]), *map(str.rjust, cells, widths[1:])])
    else:
        yield "No attempt is scored, so there is no pass rate."
    cost = "with no price given" if run.cost is None else f"for {dollars(run.cost)}"
    yield f"In all: {run.tokens.total:,} tokens, {cost}."
    for title, counts in (("Cut short by a limit, and graded", run.limited), ("Not scored", run.unscored)):
        if counts:
            yield f"{title}: {', '.join(f'{cause} {count:,}' for cause, count in sorted(counts.items()))}."


def _cells(found: Figures, k: int) -> tuple[str, ...]:
    return (
        f"{found.tasks:,}",
        f"{found.attempts:,}",
        "-" if found.score is None else f"{found.score:.3f}",
        f"{found.pass_rate:.1%}",
        "{:.1%} to {:.1%}".format(*found.interval),
        *(f"{chances[k]:.1%}" if k in chances else "-" for chances in (found.pass_at_k, found.pass_hat_k)),
        f"{found.tokens_per_attempt:,.0f}",
        "-" if found.cost_per_attempt is None else dollars(found.cost_per_attempt),
    )


def dollars(cost: float) -> str:
    return f"${cost:,.2f}" if cost >= 1 else f"${cost:.4f}"
