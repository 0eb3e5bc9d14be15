"""The build's report: one HTML page that needs no other file. It holds counts and tokens, and no text of the books."""

from collections import Counter
from dataclasses import dataclass
from operator import itemgetter
from pathlib import Path

import jinja2

from pipeline.build.canaries import CANDIDATE_CHECKS
from pipeline.build.stages import BUILD_STAGES
from pipeline.registers.results import BuildResult, failures
from pipeline.workspace.home import Workspace

MOST_BARS = 30
_TITLES = {stage.name: stage.title for stage in BUILD_STAGES}


@dataclass(frozen=True)
class Bar:
    label: str
    value: float
    percent: float  # Of the longest bar.


def report_file(workspace: Workspace, tranche: str) -> Path:
    return workspace.build(tranche) / "report.html"


def render_report(result: BuildResult) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("pipeline", "data"),
        autoescape=True,
        trim_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters["number"] = "{:,}".format
    tallies, scan = result.tasks.tallies, result.stages.get("scanned_candidate")
    return environment.get_template("report.html").render(
        result=result,
        counts=result.tasks.counts,
        failures=failures(result.stages),
        kinds=_bars(_largest(tallies.get("kinds", {}))),
        levels=_bars({f"level {level}": count for level, count in tallies.get("levels", {}).items()}),
        operators=_bars(_largest(tallies.get("operators", {}))),
        words_kept=[Bar(token, kept, kept) for token, kept in sorted(result.words_kept.items(), key=itemgetter(1))],
        rejections=_bars(_largest(tallies.get("rejections", {}))),
        scan=scan,
        scan_checks=CANDIDATE_CHECKS,
        stages=_bars({_TITLES.get(name, name): seconds for name, seconds in result.seconds.items()}),
        seconds=sum(result.seconds.values()),
    )


def _largest(counts: dict[str, int]) -> dict[str, float]:
    ranked = Counter(counts).most_common()
    if len(ranked) > MOST_BARS:
        rest = ranked[MOST_BARS - 1 :]
        ranked[MOST_BARS - 1 :] = [(f"{len(rest)} others", sum(count for _, count in rest))]
    return dict(ranked)


def _bars(values: dict[str, float]) -> list[Bar]:
    longest = max(values.values(), default=0) or 1
    return [Bar(label, value, round(100 * value / longest, 1)) for label, value in values.items()]
