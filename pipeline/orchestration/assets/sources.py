"""The assets that people change, and that tieout only observes. A new version of one makes what reads it stale."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import partial

import dagster as dg

from pipeline.intake.month_versions import keyed_version
from pipeline.intake.stages import deidentification_rules, source_months
from pipeline.orchestration import internals
from pipeline.orchestration.assets.month_log import AssetEvent, MonthLog
from pipeline.orchestration.assets.partitions import OPERATOR_MONTHS, token_in
from pipeline.orchestration.redaction import redact_errors
from pipeline.registers.operators import stored_operators
from pipeline.registers.review_log import ReviewLog
from pipeline.registers.roster import no_consent, readable_operators
from pipeline.workspace.digests import digest, stamp
from pipeline.workspace.home import Workspace
from pipeline.workspace.stage import MonthOutcome

SOURCE_BOOKS = dg.AssetSpec(
    "source_books",
    description="One month, as the operator's exports and chart of accounts state it. `tieout add` changes it.",
    group_name="sources",
    partitions_def=OPERATOR_MONTHS,
)
RULES = dg.AssetSpec(
    "deidentification_rules",
    description="The names, aliases and words in operator.toml, and what reviewers have reported or restored.",
    group_name="sources",
    partitions_def=OPERATOR_MONTHS,
)
# Dagster does not follow staleness across more than 100 partitions, so for a tranche this also stands for the books.
ROSTER = dg.AssetSpec(
    "operator_roster",
    description="Which operators have consented, with their splits, quotas, closed months, exports and rules.",
    group_name="sources",
)
SOURCES = [SOURCE_BOOKS, RULES, ROSTER]


def sources_stamp(workspace: Workspace) -> str:
    """Changes whenever a source may have. It reads no file."""
    return digest([stamp(folder) for name in ("operators", "review") if (folder := workspace.home / name).is_dir()])


def observe_sources(workspace: Workspace, instance: dg.DagsterInstance) -> Iterator[AssetEvent]:
    """What has changed since it was last observed. Books that cannot be read are left for a build to report."""
    for operator in readable_operators(workspace):
        with suppress(dg.Failure):
            if not no_consent(workspace, operator):
                token = operator.token
                months = redact_errors(workspace, token, partial(source_months, workspace, token))
                yield from observe_operator(workspace, MonthLog(instance, token, months), months)
    with suppress(dg.Failure):
        yield from observe_roster(workspace, instance)


def observe_operator(
    workspace: Workspace, log: MonthLog, months: Mapping[str, MonthOutcome]
) -> Iterator[dg.AssetObservation]:
    rules = redact_errors(workspace, log.token, lambda: _rules_version(workspace, log.token))
    log.register()
    yield from log.observe(SOURCE_BOOKS, {period: month.version for period, month in months.items()})
    yield from log.observe(RULES, dict.fromkeys(months, rules))


def observe_roster(workspace: Workspace, instance: dg.DagsterInstance) -> Iterator[AssetEvent]:
    """Also drops the partitions of operators that have withdrawn."""
    name, tokens = str(OPERATOR_MONTHS.name), {operator.token for operator in stored_operators(workspace)}
    for key in instance.get_dynamic_partitions(name):
        if token_in(key) not in tokens:
            instance.delete_dynamic_partition(name, key)
    version = redact_errors(workspace, "the roster", lambda: _roster_version(workspace))
    last = [record.asset_materialization for record in instance.fetch_materializations(ROSTER.key, 1).records]
    if not any(each and internals.version_in(each.tags or {}) == version for each in last):
        # Dagster reads a source's version from its observations only where it has partitions.
        yield dg.AssetMaterialization(ROSTER.key, tags=internals.version_tags(version))


def _rules_version(workspace: Workspace, token: str) -> str:
    return keyed_version(workspace, digest(deidentification_rules(workspace, token)))


def _roster_version(workspace: Workspace) -> str:
    log = ReviewLog(workspace)
    operators = {
        operator.token: (operator.contents(), no_consent(workspace, operator), log.restored(operator.token))
        for operator in stored_operators(workspace)
    }
    return keyed_version(workspace, digest(operators, log.reported()))
