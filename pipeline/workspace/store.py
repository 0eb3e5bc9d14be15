"""How all derived work is kept: in a folder that is sealed with two hashes, and reused while both hold.

One hash is of the inputs that the folder was made from, and the other is of its bytes. The seal is written last, so
work that was cut short has none, and work that was damaged later no longer matches its own.
"""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from pipeline.workspace.atomic import discard, new_folder, sweep
from pipeline.workspace.digests import code_version, digest, folder_digest
from pipeline.workspace.stored import write_stored


class Seal(BaseModel):
    inputs: str
    output: str
    note: dict[str, Any] = {}  # What the maker wants to know again without doing the work.


@dataclass(frozen=True)
class SealedFolder:
    path: Path
    seal_file: Path
    inputs: str = ""  # Empty where the path is itself named for the inputs.

    @classmethod
    def within(cls, place: Path, name: str) -> "SealedFolder":
        """The folder `name` and its seal, both in a place that is named for their inputs."""
        return cls(place / name, place / "seal.json")

    def current(self) -> Seal | None:
        """The seal, if it is for these inputs. The folder is not read."""
        try:
            seal = Seal.model_validate_json(self.seal_file.read_bytes())
        except (FileNotFoundError, ValidationError):
            return None
        return seal if seal.inputs == self.inputs else None

    def reusable(self) -> Seal | None:
        """The seal, if it is for these inputs and the folder still has the bytes that were sealed."""
        seal = self.current()
        return seal if seal and self.path.is_dir() and folder_digest(self.path) == seal.output else None

    @contextmanager
    def filling(self) -> Iterator[Path]:
        """Breaks the seal, and gives an empty folder that replaces this one if the block ends without an error."""
        self.seal_file.unlink(missing_ok=True)
        with new_folder(self.path) as folder:
            yield folder

    def seal(self, **note: Any) -> Seal:
        seal = Seal(inputs=self.inputs, output=folder_digest(self.path), note=note)
        write_stored(self.seal_file, seal)
        return seal


def inputs_digest(*inputs: object) -> str:
    """tieout's own code is an input of everything, so an upgrade reuses nothing."""
    return digest(code_version(), *inputs)


def place_for(cache: Path, *inputs: object) -> Path:
    return cache / inputs_digest(*inputs)[:32]


def prune(cache: Path, keep: Collection[Path]) -> None:
    """Also removes what a lost worker left in the places that are kept."""
    for stale in set(cache.glob("*")).difference(keep):
        discard(stale)
    sweep(cache, 2)
