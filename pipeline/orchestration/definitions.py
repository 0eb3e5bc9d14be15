"""The stages as Dagster assets, with their checks. Partition keys are operator tokens and tranche labels."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import TypeVar

import dagster as dg

from books.problems import BadInput
from pipeline.build.stages import BUILD_STAGES
from pipeline.intake.stages import OPERATOR_STAGES
from pipeline.release.stages import RELEASE_STAGES
from pipeline.workspace.errors import Refused, Stopped, is_machine_fault
from pipeline.workspace.home import Workspace
from pipeline.workspace.stage import Stage, StageOutcome

T = TypeVar("T")
OPERATORS = dg.DynamicPartitionsDefinition(name="operators")
TRANCHES = dg.DynamicPartitionsDefinition(name="tranches")
JOBS: dict[str, tuple[Sequence[Stage], dg.DynamicPartitionsDefinition]] = {
    "prepare_books": (OPERATOR_STAGES, OPERATORS),
    "build_tranche": (BUILD_STAGES, TRANCHES),
    "release_tranche": (RELEASE_STAGES, TRANCHES),
}


def definitions(workspace: Workspace) -> dg.Definitions:
    assets: list[dg.AssetsDefinition] = []
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", dg.PreviewWarning)  # Checks by partition are a preview in Dagster 1.13.
        for job, (stages, partitions) in JOBS.items():
            for stage in stages:
                assets.append(_asset(workspace, stage, job, partitions, assets[-1] if assets else None))
    jobs = [dg.define_asset_job(job, dg.AssetSelection.groups(job)) for job in JOBS]
    return dg.Definitions(assets=assets, jobs=jobs, executor=dg.in_process_executor)


def _asset(
    workspace: Workspace,
    stage: Stage,
    group: str,
    partitions: dg.DynamicPartitionsDefinition,
    before: dg.AssetsDefinition | None,
) -> dg.AssetsDefinition:
    mapping = dg.AllPartitionMapping() if before and before.partitions_def != partitions else None

    @dg.asset(
        name=stage.name,
        description=stage.run.__doc__,
        group_name=group,
        output_required=False,
        partitions_def=partitions,
        deps=[dg.AssetDep(before, partition_mapping=mapping)] if before else [],
        check_specs=[
            dg.AssetCheckSpec(name, asset=stage.name, blocking=True, partitions_def=partitions) for name in stage.checks
        ],
    )
    def asset(context: dg.AssetExecutionContext) -> Iterator[object]:
        outcome = _execute(workspace, stage, context.partition_key)
        metadata: dict[str, int | dg.JsonMetadataValue] = {
            **outcome.counts,
            "outcome": dg.MetadataValue.json(outcome.model_dump()),
        }
        if outcome.failures:  # What failed its checks is not shown as made.
            yield dg.AssetObservation(stage.name, partition=context.partition_key, metadata=metadata)
        else:
            yield dg.MaterializeResult(metadata=metadata)
        # A failed blocking check ends the step, so the checks that passed are reported first.
        reached = [name for name in stage.checks if name not in outcome.unreached]
        for name in sorted(reached, key=lambda name: name in outcome.failures):
            cause = outcome.failures.get(name)
            yield dg.AssetCheckResult(check_name=name, passed=cause is None, description=cause)

    return asset


def _execute(workspace: Workspace, stage: Stage, key: str) -> StageOutcome:
    def execute() -> StageOutcome:
        with workspace.locked():
            return stage.execute(workspace, key)

    return redact_errors(workspace, f"{key} {stage.name}", execute)


def redact_errors(workspace: Workspace, what: str, work: Callable[[], T]) -> T:
    """Dagster stores an exception's text and its whole chain, so only a message known to be safe gets that far."""
    try:
        return work()
    except BadInput as error:
        if error.problems:
            with suppress(OSError):
                workspace.keep_problems(error.problems)
        message, kind = str(error), "BadInput"
    except Refused as error:
        message, kind = str(error), "Stopped" if isinstance(error, Stopped) else "Refused"
    except (KeyboardInterrupt, dg.DagsterExecutionInterruptedError):
        raise
    except BaseException as error:  # noqa: BLE001 - a panic in Polars is no Exception, and may quote a cell too
        message, kind = f"{what}: {workspace.keep_failure(error)}", "Stopped" if is_machine_fault(error) else "Refused"
    raise dg.Failure(message, metadata={"kind": kind}, allow_retries=False)
