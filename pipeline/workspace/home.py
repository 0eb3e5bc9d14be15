"""The private workspace: where everything lives, its key, its lock, and its file of offending values."""

import datetime
import getpass
import json
import logging
import os
import shlex
import shutil
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Literal

import filelock
from pydantic import BaseModel

from books.problems import BadInput, Problem
from deid.key import Key
from pipeline.workspace.atomic import is_leftover, write_private
from pipeline.workspace.errors import KeyChanged, is_full_disk
from pipeline.workspace.stored import read_stored, write_stored

progress = logging.getLogger("tieout")
_PRIVATE_FOLDERS = ("operators", "work", "candidates", "review", "dagster", "intake", "builds")


class _Marker(BaseModel):
    format_version: Literal[1] = 1
    key_fingerprint: str


def default_settings() -> str:
    return (Path(__file__).parents[1] / "data" / "settings.toml").read_text("utf-8")


def account() -> str:
    """Who runs this command, for the logs."""
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # A container's user may have no name.
        return str(os.getuid())


@dataclass(frozen=True)
class Workspace:
    home: Path

    @classmethod
    def locate(cls, home: Path | None = None) -> "Workspace":
        return cls((home or Path(os.environ.get("TIEOUT_HOME") or ".tieout")).expanduser().absolute())

    @property
    def exists(self) -> bool:
        return (self.home / "workspace.json").exists()

    def require(self) -> "Workspace":
        if not read_stored(self.home / "workspace.json", _Marker):
            raise BadInput(
                f"There is no workspace at {self.home}. Start one with `tieout add`, or name one with --home."
            )
        return self

    def create(self) -> None:
        """Raises KeyChanged if this object made a key, and another command made the workspace first."""
        if self.home.is_file():
            raise BadInput(f"{self.home} is a file. Name a folder with --home.")
        key = self.key
        self.home.mkdir(parents=True, exist_ok=True)
        with self._lock():
            if (self.exists or (self.home / "key").exists()) and Workspace(self.home).key != key:
                del self.__dict__["key"]
                raise KeyChanged("Another command made this workspace first. Run this one again.")
            if self.exists:
                return
            held = {path.name for path in self.home.iterdir() if not is_leftover(path)}
            if held <= {"demo", "lock"}:  # A folder with other uses is left as it is.
                self.home.chmod(0o700)
                write_private(self.home / ".gitignore", "*\n")
            if not os.environ.get("TIEOUT_KEY"):
                write_private(self.home / "key", key.secret.hex() + "\n")
                progress.info("Made a secret key at %s. Back it up: tokens depend on it.", self.home / "key")
            if not self.settings_file.exists():
                write_private(self.settings_file, default_settings())
            write_stored(self.home / "workspace.json", _Marker(key_fingerprint=key.fingerprint))

    @cached_property
    def key(self) -> Key:
        """TIEOUT_KEY, or else the workspace's own. A new key is stored only when the workspace is created."""
        marker, file = read_stored(self.home / "workspace.json", _Marker), self.home / "key"
        if given := os.environ.get("TIEOUT_KEY"):
            key = Key.from_hex(given, "TIEOUT_KEY")
        elif file.exists():
            if file.stat().st_mode & 0o077:  # As after a restore from a backup.
                with suppress(OSError):
                    file.chmod(0o600)
            key = Key.from_hex(file.read_text(errors="replace"), str(file))
        elif marker:
            raise BadInput(f"This workspace's key is missing. Set TIEOUT_KEY, or restore {file}.")
        else:
            key = Key.generate()
        if marker and marker.key_fingerprint != key.fingerprint:
            raise BadInput("This is not the key that the workspace was made with, so every token would change.")
        return key

    @property
    def signing_seed(self) -> bytes:
        """The private key that signs released manifests."""
        return self.key.derive("manifest")

    @contextmanager
    def locked(self) -> Iterator[None]:
        """One writer at a time. The holder may take it again."""
        with self._lock():
            for name in _PRIVATE_FOLDERS:
                (self.home / name).mkdir(0o700, exist_ok=True)
            yield

    @contextmanager
    def _lock(self) -> Iterator[None]:
        lock = filelock.FileLock(self.home / "lock", is_singleton=True, thread_local=False)
        try:
            lock.acquire(timeout=0)
        except filelock.Timeout:
            progress.info("Waiting for another tieout command to finish in this workspace")
            lock.acquire()
        try:
            yield
        finally:
            lock.release()

    @property
    def settings_file(self) -> Path:
        return self.home / "settings.toml"

    def intake(self, token: str) -> Path:
        """Where an operator's new exports arrive, for the daemon to add."""
        return self.home / "intake" / token

    def build(self, tranche: str) -> Path:
        """What was asked of a tranche's last build, and its report."""
        return self.home / "builds" / tranche

    def operator(self, token: str) -> Path:
        return self.home / "operators" / token

    def work(self, key: str) -> Path:
        """What the stages derive for one operator or tranche. It can be deleted at any time."""
        return self.home / "work" / key

    def candidate(self, tranche: str) -> Path:
        return self.home / "candidates" / tranche

    def released(self, tranche: str) -> Path:
        return self.home / "released" / tranche

    @property
    def problems(self) -> Path:
        return self.home / "problems.json"

    def keep_problems(self, problems: Sequence[Problem]) -> None:
        """Replaces the private problems file, which is the only place where offending values are written."""
        now = datetime.datetime.now(datetime.UTC).isoformat(timespec="seconds")
        write_private(self.problems, json.dumps({"at": now, "problems": [asdict(p) for p in problems[:10_000]]}))

    def keep_failure(self, error: BaseException) -> str:
        """A library's exception may quote a cell. Files it privately, and returns a message that is safe to log."""
        cause = error.strerror if isinstance(error, OSError) and error.strerror else type(error).__name__
        details, advice = "".join(traceback.format_exception(error)), ""
        with suppress(OSError, BadInput):
            self.require().keep_problems([Problem("tieout", None, None, cause, details)])
            advice = " `tieout inspect` shows the details, which may hold private values."
        # SQLite may say only that it met an I/O error.
        if is_full_disk(error) or (self.home.is_dir() and shutil.disk_usage(self.home).free < 2**20):
            return "The disk is full. Free some space, and run the command again to go on."
        return f"Failed: {cause}.{advice}"


def suggest(workspace: Workspace, *words: object) -> str:
    """A command that can be pasted, for this workspace."""
    home = [] if workspace == Workspace.locate() else ["--home", workspace.home]
    return shlex.join(map(str, ["tieout", *words, *home]))
