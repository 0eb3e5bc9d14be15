"""All that tieout takes from Dagster's private API, each part with its reason.

`pyproject.toml` holds Dagster to one minor version for this module's sake, and ruff keeps such imports out of the rest.
"""

import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

import dagster as dg
import sqlalchemy
from dagster._core.definitions import data_version
from dagster._core.definitions.asset_checks.asset_check_evaluation import AssetCheckEvaluationTargetMaterializationData
from dagster._core.storage.event_log import ConsolidatedSqliteEventLogStorage
from dagster._core.storage.event_log.sqlite import consolidated_sqlite_event_log
from dagster._core.storage.runs.sqlite import sqlite_run_storage
from dagster._core.storage.schedules.sqlite import sqlite_schedule_storage

DAEMON_MODULE = "dagster._daemon"  # What the `dagster-daemon` script runs. That script need not be on the PATH.
_BUSY_SECONDS = 60


def version_tags(version: str, code_version: str | None = None, inputs: Mapping[str, str] = {}) -> dict[str, str]:
    """A partition's data version, and those of the inputs that it was made from.

    `MaterializeResult` gives one version to all the partitions of a run, so a run over many months tags each itself.
    """
    tags = {data_version.DATA_VERSION_TAG: version, data_version.DATA_VERSION_IS_USER_PROVIDED_TAG: "true"}
    tags |= {data_version.get_input_data_version_tag(dg.AssetKey(name)): each for name, each in inputs.items()}
    return tags | ({data_version.CODE_VERSION_TAG: code_version} if code_version else {})


def cursor_tags(storage_ids: Mapping[str, int]) -> dict[str, str]:
    """Each input's newest event so far. Dagster looks at the later ones to see whether a partition is stale."""
    return {data_version.get_input_event_pointer_tag(dg.AssetKey(name)): str(id_) for name, id_ in storage_ids.items()}


def version_in(tags: Mapping[str, str]) -> str:
    return tags.get(data_version.DATA_VERSION_TAG, "")


def check_target(made: dg.EventLogRecord) -> AssetCheckEvaluationTargetMaterializationData:
    """Ties a check's result to a partition's materialization. `AssetCheckResult` can name no partition."""
    return AssetCheckEvaluationTargetMaterializationData(
        storage_id=made.storage_id, run_id=made.run_id, timestamp=made.timestamp
    )


@contextmanager
def backfill_daemon(instance: dg.DagsterInstance, module: str, attribute: str, folder: Path) -> Iterator[None]:
    """Runs backfills on a thread. `dagster-daemon` cannot, without also running the sensors and the schedule."""
    from dagster._core.workspace.load_target import ModuleTarget
    from dagster._daemon.controller import create_daemon_of_type, daemon_controller_from_instance

    with daemon_controller_from_instance(
        instance,
        ModuleTarget(module_name=module, attribute=attribute, working_directory=str(folder), location_name=None),
        gen_daemons=lambda instance: [create_daemon_of_type("BACKFILL", instance)],
        code_server_log_level="warning",
        log_level="warning",
    ):
        yield


def _database_url(base_dir: str, db_name: str) -> str:
    """Dagster puts a path into a URL as it is, so a folder with `?` or `%20` in its name would mean another file."""
    return sqlalchemy.URL.create("sqlite", database=str(Path(base_dir, f"{db_name}.db").absolute())).render_as_string()


for _storage in (consolidated_sqlite_event_log, sqlite_run_storage, sqlite_schedule_storage):
    vars(_storage)["create_db_conn_string"] = _database_url


class RunStorage(sqlite_run_storage.SqliteRunStorage):
    """Dagster's own, in its usual folder. It is opened first, so naming it brings `_database_url` to every process."""

    @classmethod
    def from_config_value(cls, inst_data: Any, config_value: Any) -> "RunStorage":
        return cls.from_local(str(Path(config_value["base_dir"], "history")), inst_data)


class EventLog(ConsolidatedSqliteEventLogStorage):
    """The SQLite event log, kept open. Dagster opens it anew for each event, which takes most of a small build."""

    @cached_property
    def _engine(self) -> sqlalchemy.Engine:
        path = self.get_db_path()  # type: ignore[no-untyped-call]

        def connect() -> sqlite3.Connection:
            connection = sqlite3.connect(path, timeout=_BUSY_SECONDS, check_same_thread=False)
            connection.execute("PRAGMA synchronous=NORMAL")  # A power cut may lose the last events, and damages none.
            return connection

        return sqlalchemy.create_engine("sqlite://", creator=connect, poolclass=sqlalchemy.QueuePool, max_overflow=-1)

    def _connect(self) -> AbstractContextManager[sqlalchemy.Connection]:  # type: ignore[override]
        return self._engine.begin()

    def has_table(self, table_name: str) -> bool:
        """Dagster asks several times for each event."""
        return table_name in self._tables

    @cached_property
    def _tables(self) -> list[str]:
        return sqlalchemy.inspect(self._engine).get_table_names()

    def dispose(self) -> None:
        super().dispose()  # type: ignore[no-untyped-call]
        self._engine.dispose()
