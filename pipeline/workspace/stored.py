"""The workspace's JSON files. Each holds one Pydantic model, with its format version."""

from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from books.problems import BadInput
from pipeline.workspace.atomic import write_private

Stored = TypeVar("Stored", bound=BaseModel)


def read_stored(path: Path, model: type[Stored], way_out: str = "restore it from a backup") -> Stored | None:
    if not path.exists():
        return None
    try:
        stored = model.model_validate_json(path.read_bytes())
    except ValidationError as error:
        if any(details["loc"] == ("format_version",) for details in error.errors()):
            raise BadInput(f"{path} was written by a newer tieout; upgrade.") from None
        raise BadInput(f"{path} is damaged; {way_out}. {_cause(error, model)}.") from None
    # Or a register that was emptied would pass for one in which nothing has happened yet.
    if "format_version" in model.model_fields.keys() - stored.model_fields_set:
        raise BadInput(f"{path} is damaged; {way_out}. It has no format_version.")
    return stored


def _cause(error: ValidationError, model: type[BaseModel]) -> str:
    """It quotes no value, and no key but the model's own."""
    first = error.errors()[0]
    if first["type"] == "json_invalid":
        return first["msg"]
    if first["loc"] and first["loc"][0] in model.model_fields:
        return f"Its `{first['loc'][0]}` is missing, or not as tieout writes it"
    return "It is not as tieout writes it"


def write_stored(path: Path, value: BaseModel) -> None:
    write_private(path, value.model_dump_json(indent=1) + "\n")
