"""A tranche as assets, by label: from what was asked for to what is released."""

from collections.abc import Iterator
from functools import partial

import dagster as dg

from books.problems import BadInput
from leak_audit.ocr.tesseract import tesseract_version
from pipeline.build.build_log import begin_build, note_operators, run_stage
from pipeline.build.stages import CANDIDATE, EPISODES, MONTHS, SCAN_CANDIDATE, TASKS
from pipeline.orchestration.assets.books import DEIDENTIFIED, INGESTED, SCANNED, PreparedBooks
from pipeline.orchestration.assets.build_config import BuildConfig
from pipeline.orchestration.assets.checks import check_specs
from pipeline.orchestration.assets.month_log import short_code_version
from pipeline.orchestration.assets.partitions import TRANCHES
from pipeline.orchestration.assets.sources import ROSTER
from pipeline.orchestration.monthly import monthly_request
from pipeline.orchestration.redaction import failure, redact_errors
from pipeline.registers.labels import LABEL_RULE, is_label
from pipeline.registers.operators import stored_operators
from pipeline.registers.request import Request, request_file
from pipeline.registers.results import failures
from pipeline.release.stages import RELEASE, SIGN_OFF
from pipeline.workspace.digests import digest
from pipeline.workspace.errors import Refused
from pipeline.workspace.home import Workspace
from pipeline.workspace.pool import Cluster
from pipeline.workspace.stage import Stage, StageOutcome
from pipeline.workspace.stored import read_stored

BUILD, PUBLISH = "build_tranche", "release_tranche"


@dg.asset(group_name=BUILD, partitions_def=TRANCHES, output_required=False)
def build_request(
    context: dg.AssetExecutionContext, config: BuildConfig, workspace: dg.ResourceParam[Workspace]
) -> Iterator[object]:
    """Records what the tranche is to hold. It also brings stale books up to date, so that one run is a whole build."""
    tranche, books = _label(context), PreparedBooks()
    if request := redact_errors(workspace, tranche, partial(_begin, workspace, tranche, config)):
        yield from books.prepare_all(workspace, context.instance)
        note = partial(note_operators, workspace, tranche, books.outcomes, books.left_out)
        if ended := redact_errors(workspace, tranche, note):
            raise failure(BadInput if books.bad_input else Refused, "\n".join(ended.setbacks))
        asked = request.model_dump(mode="json", exclude={"format_version"})
        yield dg.MaterializeResult(
            metadata={"request": asked, "operators_left_out": len(books.left_out)},
            data_version=dg.DataVersion(digest(asked)[:16]),
        )


def _begin(workspace: Workspace, tranche: str, config: BuildConfig) -> Request | None:
    refuse_if_unbuildable(workspace)
    if config.scheduled:
        request = monthly_request(workspace, tranche, config.instances)
    else:
        last = read_stored(request_file(workspace, tranche), Request) if config == BuildConfig() else None
        request = last or config.request()
    if request:
        refuse_if_unscannable(request)
        begin_build(workspace, tranche, request)
    return request


def refuse_if_unbuildable(workspace: Workspace) -> None:
    """A wrong key, bad settings and an empty workspace are refused before any write."""
    _ = workspace.key, Cluster.read(workspace)
    if not (operators := stored_operators(workspace)):
        raise BadInput("This workspace has no operator. Run `tieout add` first.")
    if len(operators) == 1:
        _ = operators[0].settings


def refuse_if_unscannable(request: Request) -> None:
    """Otherwise the build would fail at its last stage."""
    if request.mix.levels_with_matters and request.mix.pictures and not tesseract_version():
        raise BadInput(
            "A full close has pictures, and the leak scan cannot read them without Tesseract. "
            "Install it (Debian: apt-get install tesseract-ocr), or build with --no-pictures."
        )


def _label(context: dg.AssetExecutionContext) -> str:
    """Anyone at the web UI can add a partition, and its key names folders."""
    if not is_label(context.partition_key):
        raise failure(BadInput, f"This partition cannot be used: {LABEL_RULE}.")
    return str(context.partition_key)


def _asset(stage: Stage, group: str, *inputs: dg.AssetsDefinition | dg.AssetSpec | dg.AssetDep) -> dg.AssetsDefinition:
    @dg.asset(
        name=stage.title,
        description=stage.run.__doc__,
        deps=inputs,
        group_name=group,
        partitions_def=TRANCHES,
        code_version=short_code_version() if group == BUILD else "1",  # No upgrade changes what is signed or released.
        check_specs=check_specs(stage, TRANCHES),
        output_required=False,
    )
    def asset(context: dg.AssetExecutionContext, workspace: dg.ResourceParam[Workspace]) -> Iterator[object]:
        tranche = _label(context)
        work = (
            partial(run_stage, workspace, tranche, stage)
            if group == BUILD
            else partial(stage.execute, workspace, tranche)
        )
        yield from _events(stage, tranche, redact_errors(workspace, f"{tranche} {stage.title}", work))

    return asset


def _events(stage: Stage, tranche: str, outcome: StageOutcome) -> Iterator[object]:
    """What failed its checks is not shown as made."""
    metadata: dict[str, int | dg.JsonMetadataValue] = {
        **outcome.counts,
        "outcome": dg.MetadataValue.json(outcome.model_dump()),
    }
    if outcome.failures:
        yield dg.AssetObservation(stage.title, partition=tranche, metadata=metadata)
    else:
        yield dg.MaterializeResult(metadata=metadata, data_version=dg.DataVersion(outcome.version))
    for name in stage.checks:
        if name not in outcome.unreached:
            cause = outcome.failures.get(name)
            yield dg.AssetCheckResult(check_name=name, passed=cause is None, description=cause)
    if outcome.failures:
        raise failure(Refused, "\n".join(failures({stage.title: outcome})))


_BOOKS = [dg.AssetDep(books, partition_mapping=dg.AllPartitionMapping()) for books in (INGESTED, DEIDENTIFIED, SCANNED)]
clean_months = _asset(MONTHS, BUILD, build_request, ROSTER, *_BOOKS)
certified_tasks = _asset(TASKS, BUILD, build_request, clean_months)
recorded_episodes = _asset(EPISODES, BUILD, build_request, certified_tasks)
candidate = _asset(CANDIDATE, BUILD, certified_tasks, recorded_episodes)
scanned_candidate = _asset(SCAN_CANDIDATE, BUILD, candidate, ROSTER)
sign_off = _asset(SIGN_OFF, PUBLISH, candidate, scanned_candidate)
released_tranche = _asset(RELEASE, PUBLISH, candidate, sign_off)
TRANCHE_ASSETS = [
    build_request,
    clean_months,
    certified_tasks,
    recorded_episodes,
    candidate,
    scanned_candidate,
    sign_off,
    released_tranche,
]
