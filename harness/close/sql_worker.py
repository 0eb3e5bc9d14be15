"""The process that runs DuckDB for `sql.py`: one JSON request a line in, one JSON reply a line out.

A request with `tables` replaces the database. Any other is a query.
"""

import base64
import decimal
import json
import math
import os
import resource
import signal
import sys
import tempfile
from pathlib import Path
from typing import Any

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
_MAX_DEPTH = 20
_OVERHEAD_BYTES = 512 * 2**20  # Python, DuckDB's code, and what DuckDB does not count against its own limit.


def _open(tables: dict[str, str], memory_bytes: int) -> duckdb.DuckDBPyConnection:
    database = duckdb.connect(config={**_SETTINGS, "memory_limit": f"{memory_bytes}B"})
    with tempfile.TemporaryDirectory() as folder:
        for name, content in tables.items():
            path = Path(folder, name)
            path.write_bytes(base64.b64decode(content))
            database.read_parquet(str(path)).create(name)
    database.execute("SET enable_external_access = false; SET lock_configuration = true")
    return database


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
    if [statement.type for statement in statements] != [duckdb.StatementType.SELECT]:
        return {"error": "Give exactly one SELECT statement. The tables are read-only."}
    result = database.sql(request["sql"])
    found = result.limit(request["limit"] + 1, request["offset"]).fetchall()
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
        reply: dict[str, object] = {}
        if database is None or "tables" in request:
            if sys.platform == "linux":
                ceiling = resource.getrlimit(resource.RLIMIT_DATA)[1]
                wanted = request["memory_bytes"] + _OVERHEAD_BYTES
                resource.setrlimit(resource.RLIMIT_DATA, (wanted if ceiling < 0 else min(wanted, ceiling), ceiling))
            database = _open(request["tables"], request["memory_bytes"])
        else:
            signal.setitimer(signal.ITIMER_REAL, request["seconds"])  # The signal ends the process.
            try:
                reply = _page(database, request)
            except (duckdb.OutOfMemoryException, duckdb.FatalException, duckdb.InternalException, MemoryError):
                return
            except Exception as error:  # noqa: BLE001 - turning a value into Python's can raise almost anything
                reply = {"error": str(error)[:1000]}
            signal.setitimer(signal.ITIMER_REAL, 0)
        print(json.dumps(reply), file=replies, flush=True)


if __name__ == "__main__":
    main()
