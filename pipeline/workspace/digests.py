"""The hashes that decide what can be reused."""

import hashlib
import json
import os
from collections.abc import Iterator
from functools import cache
from importlib.metadata import version
from pathlib import Path

from leak_audit.cache import read_frame, write_frame
from leak_audit.hashes import Hashes
from tranches.manifest import file_hashes

KNOWN_HASHES = Hashes()  # Of the files that this process has read.
_HASHES = "hashes.parquet"
_PACKAGES = ("books", "deid", "faults", "harness", "leak_audit", "moved_names", "pipeline", "scenarios", "tranches")
_LIBRARIES = ("polars", "pyarrow", "presidio-analyzer")


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()


@cache
def code_version() -> str:
    """Changes with tieout's own files and with the libraries that decide bytes, so an upgrade reuses nothing."""
    root = Path(__file__).parents[2]
    files = sorted(p for name in _PACKAGES for p in (root / name).rglob("*") if p.is_file() and p.suffix != ".pyc")
    return digest([hashlib.sha256(path.read_bytes()).hexdigest() for path in files], [*map(version, _LIBRARIES)])


def folder_digest(folder: Path) -> str:
    """Of the names and bytes in a folder."""
    return digest(file_hashes(folder, KNOWN_HASHES))


def recall_hashes(work: Path) -> None:
    """Spares a rebuild from reading every task again. Review and release read them all the same."""
    if stored := read_frame(work / _HASHES, code_version()):
        KNOWN_HASHES.learn(stored[0])


def keep_hashes(work: Path) -> None:
    write_frame(work / _HASHES, code_version(), KNOWN_HASHES.table())


def stamp(folder: Path) -> str:
    """Changes when a file is added, removed, replaced or written to. It reads no file."""
    found = hashlib.sha256()
    for line in _stamps(str(folder)):
        found.update(line.encode(errors="surrogateescape"))
    return found.hexdigest()


def _stamps(folder: str) -> Iterator[str]:
    for entry in os.scandir(folder):
        if entry.is_dir(follow_symlinks=False):
            yield from _stamps(entry.path)
        else:
            status = entry.stat(follow_symlinks=False)
            yield f"{entry.path} {status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}\n"
