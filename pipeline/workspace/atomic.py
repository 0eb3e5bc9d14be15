"""Writes that appear whole or not at all. What a killed writer leaves is hidden, and `sweep` removes it."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_SUFFIX = ".partial"


def _beside(path: Path) -> Path:
    return path.with_name(f".{path.name}.{secrets.token_hex(4)}{_SUFFIX}")


def write_private(path: Path, content: str | bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = _beside(path)
    try:
        with os.fdopen(os.open(partial, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as file:
            file.write(content.encode() if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def new_folder(path: Path) -> Iterator[Path]:
    """An empty folder to fill, which replaces `path` if the block ends without an error.

    A kill between its two renames leaves neither folder, so it is only for what can be made again.
    """
    partial, old = _beside(path), _beside(path)
    partial.mkdir(parents=True)
    try:
        yield partial
        if path.exists():
            path.rename(old)
        partial.rename(path)
    finally:
        for stale in (partial, old):
            shutil.rmtree(stale, ignore_errors=True)


@contextmanager
def more_files(path: Path) -> Iterator[Path]:
    """An empty folder to fill, whose files move into `path` if the block ends without an error. None is ever absent."""
    partial = _beside(path)
    partial.mkdir(parents=True)
    try:
        yield partial
        for file in [each for each in partial.rglob("*") if each.is_file()]:
            target = path / file.relative_to(partial)
            target.parent.mkdir(parents=True, exist_ok=True)
            with file.open("rb") as written:
                os.fsync(written.fileno())
            file.replace(target)
    finally:
        shutil.rmtree(partial, ignore_errors=True)


@contextmanager
def salvaged(path: Path) -> Iterator[Path]:
    """Hides a folder that is being replaced, so that parts can be moved out of it. What is left is deleted."""
    hidden = _beside(path)
    try:
        if path.exists():
            path.rename(hidden)
        yield hidden
    finally:
        shutil.rmtree(hidden, ignore_errors=True)


def is_leftover(path: Path) -> bool:
    return path.name.startswith(".") and path.name.endswith(_SUFFIX)


def discard(path: Path) -> None:
    """Deletes a file, or a folder that is never seen half deleted. Of a link, only the link goes."""
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path if path.name.endswith(_SUFFIX) else path.rename(_beside(path)))
    else:
        path.unlink(missing_ok=True)


def sweep(folder: Path, depth: int) -> None:
    """Removes what killed writers left in the top `depth` levels. No other writer may be at work there."""
    for level in range(depth):
        for path in list(folder.glob(f"{'*/' * level}.*{_SUFFIX}")):
            discard(path)
