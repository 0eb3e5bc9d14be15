"""Runs jobs on the Dagster instance that is embedded in the workspace."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import dagster as dg

from books.problems import BadInput
from pipeline.atomic import write_private
from pipeline.definitions import JOBS, definitions
from pipeline.stage import Outcome
from pipeline.workspace import Refused, Workspace

_QUIET = {"loggers": {"console": {"config": {"log_level": "CRITICAL"}}}}


def dagster_home(workspace: Workspace) -> Path:
    home = workspace.home / "dagster"
    if not (home / "dagster.yaml").exists():
        # A wheel has the file inside this package, and a checkout has it at the top.
        shipped = next(p for folder in Path(__file__).parents[:2] if (p := folder / "dagster.yaml").exists())
        write_private(home / "dagster.yaml", shipped.read_bytes())
    return home


@dataclass(frozen=True)
class Runner:
    instance: dg.DagsterInstance
    definitions: dg.Definitions

    def run(self, job: str, key: str) -> dict[str, Outcome]:
        """The outcome of each stage that ran. After one with failures, none runs."""
        self.instance.add_dynamic_partitions(str(JOBS[job][1].name), [key])
        result = self.definitions.resolve_job_def(job).execute_in_process(
            _QUIET, instance=self.instance, partition_key=key, raise_on_error=False
        )
        reports: list[dg.AssetMaterialization | dg.AssetObservation] = [
            *(event.step_materialization_data.materialization for event in result.get_asset_materialization_events()),
            *(event.asset_observation_data.asset_observation for event in result.get_asset_observation_events()),
        ]
        outcomes = {r.asset_key.to_user_string(): Outcome.model_validate(r.metadata["outcome"].value) for r in reports}
        if result.success or any(outcome.failures for outcome in outcomes.values()):
            return outcomes
        for event in result.get_step_failure_events():
            if failure := event.step_failure_data.user_failure_data:
                kind = BadInput if failure.metadata["bad_input"].value else Refused
                raise kind(str(failure.description))
        raise Refused(f"The run of {job} for {key} was stopped. Run the command again to go on.")


@contextmanager
def runner(workspace: Workspace) -> Iterator[Runner]:
    with workspace.locked(), dg.DagsterInstance.from_config(str(dagster_home(workspace))) as instance:
        yield Runner(instance, definitions(workspace))


def failures(outcomes: dict[str, Outcome]) -> list[str]:
    return [f"{name}, {check}: {cause}" for name, o in outcomes.items() for check, cause in o.failures.items()]
