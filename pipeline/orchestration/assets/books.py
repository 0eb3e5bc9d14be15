"""The books as assets, by operator and month.

An operator's months are prepared together, since a party that one month names must be hidden in all. Each month then
gets a version and check results of its own, so a restated month makes only that month stale.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import takewhile, zip_longest
from typing import Protocol

import dagster as dg

from books.problems import BadInput
from pipeline.intake.stages import DEIDENTIFY, INGEST, OPERATOR_STAGES, SCAN_BOOKS, VALIDATE
from pipeline.orchestration.assets.checks import check_specs
from pipeline.orchestration.assets.month_log import AssetEvent, MonthLog, short_code_version
from pipeline.orchestration.assets.partitions import OPERATOR_MONTHS, period_in, token_in
from pipeline.orchestration.assets.sources import RULES, SOURCE_BOOKS, observe_operator, observe_roster
from pipeline.orchestration.redaction import failure, kind_of, redact_errors
from pipeline.registers.operators import StoredOperator, stored_operator, stored_operators
from pipeline.registers.results import failures
from pipeline.registers.roster import no_consent, readable_operators, record_setback
from pipeline.workspace.errors import Refused, Stopped
from pipeline.workspace.home import Workspace, progress
from pipeline.workspace.stage import MonthOutcome, Stage, StageOutcome


def _spec(stage: Stage, *inputs: dg.AssetSpec) -> dg.AssetSpec:
    return dg.AssetSpec(
        stage.title,
        deps=inputs,
        description=stage.run.__doc__,
        group_name="prepare_books",
        partitions_def=OPERATOR_MONTHS,
        code_version=short_code_version(),
        skippable=True,
    )


INGESTED = _spec(INGEST, SOURCE_BOOKS)
VALIDATED = _spec(VALIDATE, INGESTED)
DEIDENTIFIED = _spec(DEIDENTIFY, INGESTED, VALIDATED, RULES)
SCANNED = _spec(SCAN_BOOKS, DEIDENTIFIED, SOURCE_BOOKS, RULES)
_SPECS = {spec.key.to_user_string(): spec for spec in (SOURCE_BOOKS, RULES, INGESTED, VALIDATED, DEIDENTIFIED, SCANNED)}


@dg.multi_asset(
    specs=[INGESTED, VALIDATED, DEIDENTIFIED, SCANNED],
    check_specs=[spec for stage in OPERATOR_STAGES for spec in check_specs(stage, OPERATOR_MONTHS)],
    can_subset=True,
    backfill_policy=dg.BackfillPolicy.single_run(),
)
def books(context: dg.AssetExecutionContext, workspace: dg.ResourceParam[Workspace]) -> Iterator[object]:
    """Brings the requested months up to date, as far as the last stage that was selected."""
    selected = {*context.selected_asset_keys, *(key.asset_key for key in context.selected_asset_check_keys)}
    wanted = [stage for stage in OPERATOR_STAGES if dg.AssetKey(stage.title) in selected]
    tokens, prepared = {token_in(key) for key in context.partition_keys}, PreparedBooks()
    for operator in stored_operators(workspace):
        if operator.token in tokens:
            yield from prepared.prepare(workspace, context.instance, operator, context.partition_keys, wanted)
    yield from observe_roster(workspace, context.instance)
    causes = [f"{token} {cause}" for token, each in prepared.left_out.items() for cause in each]
    causes += [
        f"{token} is no operator, or has no consent." for token in tokens - {*prepared.outcomes, *prepared.left_out}
    ]
    if causes:
        raise failure(Refused, "\n".join(causes))


class _HasInstance(Protocol):
    @property
    def instance(self) -> dg.DagsterInstance: ...


@dataclass
class PreparedBooks:
    """How each operator came through its stages."""

    outcomes: dict[str, dict[str, StageOutcome]] = field(default_factory=dict)
    left_out: dict[str, list[str]] = field(default_factory=dict)
    bad_input: bool = False

    def prepare_all(self, workspace: Workspace, instance: dg.DagsterInstance) -> Iterator[AssetEvent]:
        before = None
        # Each operator's stages read the others' names, so they run again if one turns out to be unreadable.
        while before != (before := [operator.token for operator in readable_operators(workspace)]):
            for operator in stored_operators(workspace):
                if operator.token not in self.left_out:
                    yield from self.prepare(workspace, instance, operator)
        yield from observe_roster(workspace, instance)

    def prepare(
        self,
        workspace: Workspace,
        instance: dg.DagsterInstance,
        operator: StoredOperator,
        requested: Collection[str] = (),
        wanted: Sequence[Stage] = OPERATOR_STAGES,
    ) -> Iterator[AssetEvent]:
        """What is wrong with one operator's books is noted, and stops no other. A failure of the machine stops all.

        Months that have changed are always reported, and the `requested` ones are for each `wanted` stage.
        """
        token, outcomes = operator.token, dict[str, StageOutcome]()
        stages = OPERATOR_STAGES[: OPERATOR_STAGES.index(wanted[-1]) + 1]
        try:
            redact_errors(workspace, token, partial(_run_stages, workspace, token, stages, outcomes))
            causes = failures(outcomes)
            self.outcomes |= {token: outcomes} if outcomes else {}
        except dg.Failure as error:
            if kind_of(error) is Stopped:
                raise
            causes, self.bad_input = [str(error.description)], self.bad_input or kind_of(error) is BadInput
        if causes:
            self.left_out[token] = causes
            redact_errors(workspace, token, partial(record_setback, workspace, operator, causes))
        if outcomes:
            months = outcomes[INGEST.name].months
            log = MonthLog(instance, token, months)
            yield from observe_operator(workspace, log, months)
            for stage, outcome in zip(stages, outcomes.values(), strict=False):
                yield from _stage_events(log, stage, outcome, requested if stage in wanted else ())

    def add(self, workspace: Workspace, jobs: _HasInstance, operator: StoredOperator) -> None:
        """Prepares one operator outside any run."""
        for event in self.prepare(workspace, jobs.instance, operator):
            jobs.instance.report_runless_asset_event(event)


def _run_stages(workspace: Workspace, token: str, stages: Sequence[Stage], outcomes: dict[str, StageOutcome]) -> None:
    """Fills `outcomes` as it goes, so that what came before an error is kept."""
    operator = stored_operator(workspace, token)
    record_setback(workspace, operator, [])
    _ = operator.settings, operator.exports
    if no_consent(workspace, operator):
        return
    cached = [*takewhile(bool, (stage.cached_outcome(workspace, token) for stage in stages))]
    if len(cached) == len(stages):
        progress.info("%s: unchanged", token)
    for stage, outcome in zip_longest(stages, cached):
        outcomes[stage.name] = outcome or stage.execute(workspace, token)
        if outcomes[stage.name].failures:
            return


def _stage_events(
    log: MonthLog, stage: Stage, outcome: StageOutcome, requested: Collection[str]
) -> Iterator[AssetEvent]:
    """What failed a blocking check is not shown as made."""
    spec, months = _SPECS[stage.title], {period: outcome.months.get(period, MonthOutcome()) for period in log.periods}
    checked = list(months) if outcome.failures else []
    if not outcome.failures:
        inputs = [_SPECS[dependency.asset_key.to_user_string()] for dependency in spec.deps]
        for event in log.materialize(spec, inputs, months, requested):
            checked.append(period_in(str(event.partition)))
            yield event
    # Dagster's list of checks shows each one's last result, so months with a failure come last.
    for period in sorted(checked, key=lambda period: bool(months[period].failures)):
        month = months[period]
        by_month = dict.fromkeys(month.passed) | month.failures
        for name, cause in (by_month or dict.fromkeys(stage.checks) | outcome.failures).items():
            yield log.check(spec, name, period, cause, blocks=name in outcome.failures)
