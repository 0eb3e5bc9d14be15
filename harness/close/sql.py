"""Read-only SQL over a task's tables.

DuckDB runs in worker processes that are sent those tables and nothing else. Its own limits do not cover every
function, and a process can be held to its time and memory whatever the query does.
"""

import atexit
import base64
import contextlib
import io
import json
import os
import signal
import subprocess
import sys
import threading
import uuid
from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import polars as pl

from harness.close.controls import CallRefused
from harness.schema.results import HarnessError

_WORKERS = min(os.cpu_count() or 1, 8)
_SNAPSHOTS_KEPT = 256  # By each worker, as far as its bytes allow.
_KEPT_BYTES = 2**30 // max(_WORKERS, 2)
_SHARE = 128 // _WORKERS  # The snapshots that each worker is sent before another is started.


@dataclass(frozen=True)
class QueryLimits:
    seconds: float = 10
    memory_bytes: int = 512 * 2**20
    reply_bytes: int = 128 * 2**10


@dataclass(frozen=True)
class Snapshot:
    """The tables at one moment."""

    tables: Mapping[str, pl.DataFrame]
    key: uuid.UUID = field(default_factory=uuid.uuid4)

    @cached_property
    def parquet(self) -> dict[str, str]:
        files = {}
        for name, frame in self.tables.items():
            frame.write_parquet(file := io.BytesIO(), statistics=False)
            files[name] = base64.b64encode(file.getvalue()).decode()
        return files


class _Worker:
    def __init__(self) -> None:
        command = [sys.executable, "-P", "-B", str(Path(__file__).with_name("sql_worker.py"))]
        kept = {name: os.environ[name] for name in ("LD_LIBRARY_PATH", "TMPDIR") if name in os.environ}
        kept["PYTHONPATH"] = os.pathsep.join(filter(None, sys.path))
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, env=kept)
        self.was_sent: deque[str] = deque(maxlen=_SNAPSHOTS_KEPT)

    def ask(self, request: Mapping[str, object]) -> dict[str, Any] | None:
        """None if the worker died."""
        assert self.process.stdin and self.process.stdout
        with contextlib.suppress(BrokenPipeError):
            self.process.stdin.write(json.dumps(request).encode() + b"\n")
            self.process.stdin.flush()
        line = self.process.stdout.readline()
        return json.loads(line) if line.endswith(b"\n") else None

    def stop(self) -> None:
        self.process.kill()
        self.process.communicate()


class _Pool:
    """Workers are started when first needed and shared by all episodes, so their number follows the cores."""

    def __init__(self) -> None:
        self.forget()

    def forget(self) -> None:
        self._idle: list[_Worker] = []
        self._busy: set[_Worker] = set()
        self._lock = threading.Lock()
        self._slots = threading.Semaphore(_WORKERS)

    def stop(self) -> None:
        with self._lock:
            for worker in self._busy:
                worker.process.kill()
            while self._idle:
                self._idle.pop().stop()

    def ask(self, snapshot: Snapshot, request: Mapping[str, object]) -> dict[str, Any]:
        key = snapshot.key.hex
        message = {**request, "snapshot": key, "names": list(snapshot.tables)}
        message |= {"snapshots": _SNAPSHOTS_KEPT, "kept_bytes": _KEPT_BYTES}
        with self._slots, self._worker(key) as worker:
            reply = worker.ask(message)
            while reply and "lacks" in reply:
                lacking = Snapshot({name: snapshot.tables[name] for name in reply["lacks"]})
                reply = worker.ask({**message, "tables": lacking.parquet})
            if reply is None:
                status = worker.process.wait()
                if status > 0:
                    raise HarnessError("DuckDB could not be run. Install harness/requirements.txt.")
                limit = "time" if status == -signal.SIGALRM else "memory"
                raise CallRefused(f"The query was stopped at its {limit} limit. Narrow it.")
            return reply

    @contextlib.contextmanager
    def _worker(self, key: str) -> Iterator[_Worker]:
        """An idle one that has had this snapshot, or else the one that has had fewest."""
        with self._lock:
            self._idle = [worker for worker in self._idle if worker.process.poll() is None]
            worker = min(self._idle, key=lambda each: (key not in each.was_sent, len(each.was_sent)), default=None)
            has_room = len(self._idle) + len(self._busy) < _WORKERS
            if worker is None or (has_room and key not in worker.was_sent and len(worker.was_sent) >= _SHARE):
                worker = _Worker()
            else:
                self._idle.remove(worker)
            if key not in worker.was_sent:
                worker.was_sent.append(key)
            self._busy.add(worker)
        try:
            yield worker
        except BaseException:
            worker.stop()
            raise
        finally:
            with self._lock:
                self._busy.remove(worker)
                self._idle.append(worker)


_POOL = _Pool()
atexit.register(_POOL.stop)
os.register_at_fork(after_in_child=_POOL.forget)


def query(snapshot: Snapshot, sql: str, offset: int, limit: int, limits: QueryLimits) -> dict[str, Any]:
    """One page of a SELECT: `columns`, `rows` and `next_offset`."""
    reply = _POOL.ask(snapshot, {"sql": sql, "offset": offset, "limit": limit, **asdict(limits)})
    if "error" in reply:
        raise CallRefused(
            f"{reply['error']}\nThe tables are {', '.join(snapshot.tables)}. DESCRIBE gives their columns."
        )
    return reply
