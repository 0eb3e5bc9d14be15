"""The process that runs DuckDB for `sql.py`: one JSON request a line in, one JSON reply a line out.

A request names a snapshot and a query. The reply is a page, an `error`, or the tables that the worker `lacks`, which
the same request then brings under `tables`.
"""

import base64
import decimal
import json
import math
import os
import re
import resource
import signal
import sys
import tempfile
import uuid
from collections import OrderedDict
from pathlib import Path
from typing import Any, NamedTuple

import duckdb

_SETTINGS: dict[str, Any] = {
    "threads": 1,  # Also keeps the order of rows the same from one page to the next.
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "allow_community_extensions": False,
    "allow_persistent_secrets": False,
    "python_enable_replacements": False,
    "temp_directory": "",
}
# Other table functions read files, run text as SQL, or change settings in spite of the lock.
_TABLE_FUNCTIONS = re.compile(
    "range|generate_series|unnest|repeat|glob|json_(each|tree)|histogram|summary|pragma_(table_info|show|version)"
    "|duckdb_(columns|constraints|databases|functions|keywords|schemas|tables|types|views)"
)
_CALLED = re.compile(r'(?<![a-z0-9_])([a-z0-9_]+)"?[^!-~]*(?=\(|/\*|--)')
_LISTS_TABLES = re.compile("show|describe|pragma|information_schema|duckdb_|pg_|sqlite_")
_MAX_DEPTH = 20
_OVERHEAD_BYTES = 512 * 2**20  # Python, DuckDB's code, and what DuckDB does not count against its own limit.


class _Held(NamedTuple):
    """One snapshot, as the temporary tables of a connection. No other connection can read or list those."""

    connection: duckdb.DuckDBPyConnection
    tables: set[str]


class _Database:
    """Keeps the snapshots that were last asked about. A table is loaded when a query first needs it."""

    def __init__(self, memory_bytes: int, snapshots: int, kept_bytes: int) -> None:
        memory_bytes += kept_bytes
        if sys.platform == "linux":
            ceiling, wanted = resource.getrlimit(resource.RLIMIT_DATA)[1], memory_bytes + _OVERHEAD_BYTES
            resource.setrlimit(resource.RLIMIT_DATA, (wanted if ceiling < 0 else min(wanted, ceiling), ceiling))
        self._root = duckdb.connect(config={**_SETTINGS, "memory_limit": f"{memory_bytes}B"})
        self._held: OrderedDict[str, _Held] = OrderedDict()
        self._most, self._kept_bytes = snapshots, kept_bytes
        # The one file that DuckDB may read. It never exists during a query.
        self._inlet = Path(tempfile.gettempdir(), f"tieout-{uuid.uuid4().hex}", "table").resolve()
        self._root.execute(f"SET allowed_paths = [{duckdb.ConstantExpression(str(self._inlet))}]")
        self._root.execute("SET enable_external_file_cache = false")
        self._root.execute("SET enable_external_access = false; SET lock_configuration = true")
        listed = self._root.sql("SELECT function_name FROM duckdb_functions() WHERE function_type LIKE 'table%'")
        self._refused = {name for (name,) in listed.fetchall() if not _TABLE_FUNCTIONS.fullmatch(name)}

    def answer(self, request: dict[str, Any]) -> dict[str, object]:
        text = request["sql"].lower()
        if refused := self._refused.intersection(_CALLED.findall(text)):
            return {"error": f"{min(refused)}() is not available here."}
        held = self._snapshot(request["snapshot"])
        if "tables" in request:
            self._load(held, request["tables"])
        absent = [name for name in request["names"] if name not in held.tables]
        if lacks := absent if _LISTS_TABLES.search(text) else [name for name in absent if name in text]:
            return {"lacks": lacks}
        signal.setitimer(signal.ITIMER_REAL, request["seconds"])  # The signal ends the process.
        try:
            return _page(held.connection, request)
        except (duckdb.OutOfMemoryException, duckdb.FatalException, duckdb.InternalException, MemoryError):
            sys.exit()
        except Exception as error:  # noqa: BLE001 - turning a value into Python's can raise almost anything
            # DuckDB suggests the nearest table, which must not depend on what happens to be loaded.
            needs_all = absent and isinstance(error, duckdb.CatalogException)
            return {"lacks": absent} if needs_all else {"error": str(error)[:1000]}
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)

    def _snapshot(self, key: str) -> _Held:
        if key not in self._held:
            if len(self._held) == self._most:
                self._drop_oldest()
            self._held[key] = _Held(self._root.cursor(), set())
        self._held.move_to_end(key)
        return self._held[key]

    def _load(self, held: _Held, tables: dict[str, str]) -> None:
        source = duckdb.ConstantExpression(str(self._inlet))
        self._inlet.parent.mkdir(0o700)
        try:
            for name, content in tables.items():
                self._inlet.write_bytes(base64.b64decode(content))
                held.connection.execute(f'CREATE TEMP TABLE "{name}" AS FROM read_parquet({source})')
                held.tables.add(name)
        finally:
            self._inlet.unlink(missing_ok=True)
            self._inlet.parent.rmdir()
        while len(self._held) > 1 and self._bytes_used() > self._kept_bytes:
            self._drop_oldest()

    def _drop_oldest(self) -> None:
        self._held.popitem(last=False)[1].connection.close()

    def _bytes_used(self) -> int:
        return int(self._root.execute("SELECT sum(memory_usage_bytes) FROM duckdb_memory()").fetchall()[0][0])


def _plain(value: object, depth: int = 0) -> object:
    """As JSON can hold it."""
    if depth > _MAX_DEPTH:
        return str(value)
    if isinstance(value, decimal.Decimal):
        return int(value) if value == int(value) else str(value)
    if isinstance(value, list | tuple):
        return [_plain(item, depth + 1) for item in value]
    if isinstance(value, dict):
        return {str(key): _plain(item, depth + 1) for key, item in value.items()}
    if value is None or isinstance(value, str | int) or (isinstance(value, float) and math.isfinite(value)):
        return value
    return str(value)


def _page(database: duckdb.DuckDBPyConnection, request: dict[str, Any]) -> dict[str, object]:
    statements = database.extract_statements(request["sql"])
    # DuckDB turns a PIVOT into statements with no text: one that creates a type for each column, and then a SELECT.
    kinds = [each.type for each in statements if each.query or each.type != duckdb.StatementType.CREATE]
    if kinds != [duckdb.StatementType.SELECT] or statements[-1].type != kinds[0]:
        return {"error": "Give exactly one SELECT statement. The tables are read-only."}
    database.begin()
    try:
        result = database.sql(request["sql"])
        found = result.limit(request["limit"] + 1, request["offset"]).fetchall()
    finally:
        database.rollback()
    rows, room = [], request["reply_bytes"] - len(json.dumps(result.columns))
    for row in map(_plain, found[: request["limit"]]):
        if (room := room - len(json.dumps(row))) < 0:
            break
        rows.append(row)
    if room < 0 and not rows:
        return {"error": f"One row is over {request['reply_bytes']:,} bytes. Select less."}
    following = request["offset"] + len(rows) if len(found) > len(rows) else None
    return {"columns": result.columns, "rows": rows, "next_offset": following}


def main() -> None:
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # DuckDB can be asked to log to standard output.
    signal.signal(signal.SIGALRM, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGALRM])
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    database = None
    for line in sys.stdin:
        request = json.loads(line)
        database = database or _Database(request["memory_bytes"], request["snapshots"], request["kept_bytes"])
        print(json.dumps(database.answer(request)), file=replies, flush=True)


if __name__ == "__main__":
    main()
