"""Score against cost. A run with no price has no cost, so every run is also drawn against its tokens."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, PercentFormatter

from harness.calibration.results.figures import Figures
from harness.calibration.results.report import Report

_MARKERS = "osD^vPX"


def plot(report: Report, path: Path) -> None:
    runs = [(run, run.overall) for run in report.runs if run.overall]
    priced = any(found.cost_per_attempt is not None for _, found in runs)
    figure = Figure(figsize=(11 if priced else 7.5, 7 + 0.22 * len(runs)), dpi=130, layout="constrained")
    *by_cost, by_tokens = figure.subplots(2, 1 + priced, sharex="col", sharey=True, squeeze=False).T
    alike, keys = Counter((run.setup.name, run.setup.mode) for run, _ in runs), []
    for number, (run, found) in enumerate(runs):
        colour, marker = f"C{number}", _MARKERS[number % len(_MARKERS)]
        _draw(by_tokens, found, found.tokens_per_attempt, colour, marker)
        if found.cost_per_attempt is not None:
            _draw(by_cost[0], found, found.cost_per_attempt, colour, marker)
        notes = [run.setup.mode, f"{found.tasks:,} tasks", *([] if run.price else ["no price"])]
        notes += [f"run {run.folder[-8:]}"] if alike[run.setup.name, run.setup.mode] > 1 else []
        keys.append(Line2D([], [], color=colour, marker=marker, label=f"{run.setup.name} ({', '.join(notes)})"))

    by_tokens[1].set_xlabel("Tokens for one task")
    by_tokens[1].xaxis.set_major_formatter(FuncFormatter(lambda n, _: f"{n / 1000:,g}k" if n >= 1000 else f"{n:g}"))
    for _, axes in by_cost:
        axes.set_xlabel("Cost for one task")
        axes.xaxis.set_major_formatter(FuncFormatter(lambda dollars, _: f"${dollars:,g}"))
    for axes in figure.axes:
        axes.set_xlim(0, axes.get_xlim()[1] * 1.02)
        axes.set_ylim(-0.04, 1.04)
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.grid(alpha=0.25)
        axes.spines[["top", "right"]].set_visible(False)
    for axes, label in zip([*by_cost, by_tokens][0], ("Mean score", "Tasks passed"), strict=True):
        axes.set_ylabel(label)
    figure.suptitle(f"Tranche {report.tranche}: score against {'cost' if priced else 'tokens'}")
    title = "Filled: one attempt, with its 95% interval. Hollow: pass@k, the best of 2, 3, ... attempts."
    figure.legend(handles=keys, loc="outside lower center", frameon=False, title=title, alignment="left")
    figure.savefig(path, metadata={"Software": None})


def _draw(column: Sequence[Axes], found: Figures, spent: float, colour: str, marker: str) -> None:
    scores, passes = column
    spending = [k * spent for k in found.pass_at_k]
    passes.plot(spending, list(found.pass_at_k.values()), color=colour, marker=marker, mfc="white", linewidth=1)
    for axes, mean, interval in (scores, found.score, found.score_interval), (passes, found.pass_rate, found.interval):
        if mean is not None and interval:
            axes.vlines(spent, *interval, color=colour, linewidth=2, alpha=0.5)
            axes.plot(spent, mean, color=colour, marker=marker, markersize=8)
