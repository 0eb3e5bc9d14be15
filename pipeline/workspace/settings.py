"""`settings.toml`: the workspace's settings. Each table is a `Section`, defined by the module that uses it.

A new workspace gets a copy of `data/settings.toml`, which shows every setting.
"""

import re
import tomllib
from typing import Any, ClassVar, Self, TypeVar

from pydantic import BaseModel, ConfigDict, TypeAdapter, ValidationError

from books.problems import BadInput
from pipeline.workspace.home import Workspace, default_settings

T = TypeVar("T")


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    table: ClassVar[str]

    @classmethod
    def read(cls, workspace: Workspace) -> Self:
        return read_table(workspace, cls.table, cls)


def read_table(workspace: Workspace, table: str, shape: type[T]) -> T:
    """An absent file or table counts as empty. An error never quotes a value, which may be a secret."""
    try:
        return TypeAdapter(shape).validate_python(_tables(workspace).get(table, {}))
    except ValidationError as error:
        causes = [f"{'.'.join(map(str, [table, *each['loc']]))}: {each['msg']}" for each in error.errors()]
        raise BadInput(f"{workspace.settings_file}: {'; '.join(causes)}") from None


def _tables(workspace: Workspace) -> dict[str, Any]:
    path = workspace.settings_file
    if not path.exists():
        return {}
    try:
        tables = tomllib.loads(path.read_text("utf-8-sig"))
    except ValueError as error:
        raise BadInput(f"{path} is not valid TOML in UTF-8: {error}") from None
    if tables.pop("format_version", 1) != 1:
        raise BadInput(f"{path} is for a newer tieout; upgrade, or set format_version = 1.")
    known = set(re.findall(r"^(?:# )?\[+(\w+)", default_settings(), re.MULTILINE))
    if unknown := sorted(tables.keys() - known):
        raise BadInput(f"{path}: {unknown[0]} is no table. Settings stand under one of: {', '.join(sorted(known))}.")
    return tables
