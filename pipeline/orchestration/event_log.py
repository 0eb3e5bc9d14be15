"""Dagster's SQLite event log, kept open. Opening it anew for each event takes most of a small build's time."""

import sqlite3
from contextlib import AbstractContextManager
from functools import cached_property

import sqlalchemy
from dagster._core.storage.event_log import ConsolidatedSqliteEventLogStorage

_BUSY_SECONDS = 60


class EventLog(ConsolidatedSqliteEventLogStorage):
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

    def dispose(self) -> None:
        super().dispose()  # type: ignore[no-untyped-call]
        self._engine.dispose()
