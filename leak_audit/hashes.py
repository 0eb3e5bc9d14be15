"""The SHA-256 of files, read again only once a file has been touched."""

import hashlib
import os
import time

import polars as pl

# File times are coarse, so a file younger than the first could change again and keep them. One younger than the second
# may not be on the disk yet, so a power cut could lose its bytes and keep its times.
_SETTLED_NS, _WRITTEN_NS = 2 * 10**9, 60 * 10**9
_TABLE = pl.Schema(
    {"device": pl.UInt64, "inode": pl.UInt64}
    | {"size": pl.Int64, "modified": pl.Int64, "changed": pl.Int64, "sha256": pl.String}
)


class Hashes:
    """Hard links share an entry. It lapses with the file's change time, which no program can set back."""

    def __init__(self) -> None:
        self._known: dict[tuple[int, int], tuple[int, int, int, str]] = {}

    def of(self, entry: os.DirEntry[str]) -> str:
        return self.recalled(entry) or self.read(entry)[1]

    def recalled(self, entry: os.DirEntry[str]) -> str | None:
        status = entry.stat(follow_symlinks=False)
        known = self._known.get((status.st_dev, status.st_ino))
        return known[3] if known and known[:3] == (status.st_size, status.st_mtime_ns, status.st_ctime_ns) else None

    def read(self, entry: os.DirEntry[str]) -> tuple[bytes, str]:
        """A file's bytes, and their hash."""
        status, now = entry.stat(follow_symlinks=False), time.time_ns()
        with open(entry, "rb", buffering=0) as file:  # noqa: PTH123 - a Path costs as much as the read
            data = file.readall()
        found = hashlib.sha256(data).hexdigest()
        if now - status.st_ctime_ns > _SETTLED_NS:
            self._known[status.st_dev, status.st_ino] = status.st_size, status.st_mtime_ns, status.st_ctime_ns, found
        return data, found

    def table(self) -> pl.DataFrame:
        """What may be kept for a later process to `learn`."""
        rows = pl.DataFrame([(*node, *known) for node, known in self._known.items()], _TABLE, orient="row")
        return rows.filter(pl.col("modified") < time.time_ns() - _WRITTEN_NS)

    def learn(self, table: pl.DataFrame) -> None:
        self._known = {row[:2]: row[2:] for row in table.iter_rows()} | self._known
