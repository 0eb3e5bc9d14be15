"""The workspace's JSON files. Each holds one Pydantic model, with its format version."""

from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from books.problems import BadInput
from pipeline.workspace.atomic import write_private

Stored = TypeVar("Stored", bound=BaseModel)


def read_stored(path: Path, model: type[Stored]) -> Stored | None:
    if not path.exists():
        return None
    try:
        return model.model_validate_json(path.read_bytes())
    except ValidationError as error:
        newer = any(details["loc"] == ("format_version",) for details in error.errors())
        cause = "was written by a newer tieout; upgrade" if newer else "is damaged; restore it from a backup"
        raise BadInput(f"{path} {cause}.") from None


def write_stored(path: Path, value: BaseModel) -> None:
    write_private(path, value.model_dump_json(indent=1) + "\n")
