"""What every tool shares. A tool is a model of its arguments, and its docstring is what the agent is told."""

import inspect
from abc import abstractmethod
from typing import Annotated, Any, ClassVar

import polars as pl
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints

from harness.close.workbench import Workbench
from harness.schema.submission import stored_source

Json = dict[str, Any]
Id = Annotated[str, StringConstraints(strip_whitespace=True, to_upper=True, min_length=1, max_length=40)]
Source = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=500), AfterValidator(stored_source)
]
Name = Annotated[str, StringConstraints(max_length=500)]
Note = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=2000)]
PICTURE = "png"  # Under this key a tool gives the bytes of a picture, which the reply carries beside its result.


class Arguments(BaseModel):
    """An unknown argument is an error: passed over, a misspelt filter would look like an answer."""

    model_config = ConfigDict(frozen=True, extra="forbid")


class Tool(Arguments):
    read_only: ClassVar[bool] = False

    # The workbench is called `desk` here because callers may pass it by that name.
    @abstractmethod
    def run(self, desk: Workbench) -> Json: ...

    @classmethod
    def description(cls) -> str:
        return " ".join(inspect.cleandoc(cls.__doc__ or "").split())

    @classmethod
    def input_schema(cls) -> Json:
        schema = cls.model_json_schema()
        del schema["description"]
        inlined: Json = _inlined(schema, schema.pop("$defs", {}))
        return inlined


class ReadingTool(Tool):
    read_only: ClassVar[bool] = True


class Paged(ReadingTool):
    offset: int = Field(default=0, ge=0, le=10**9, description="Rows to pass over: the last page's next_offset")
    limit: int = Field(default=100, ge=1, le=500, description="Rows on a page")

    def page(self, frame: pl.DataFrame) -> Json:
        following = self.offset + self.limit
        return {
            "columns": frame.columns,
            "rows": [list(row) for row in plain(frame.slice(self.offset, self.limit)).iter_rows()],
            "total_rows": frame.height,
            "next_offset": following if following < frame.height else None,
        }


def plain(frame: pl.DataFrame) -> pl.DataFrame:
    """With values that JSON can hold."""
    return frame.with_columns(pl.col(pl.Date, pl.Decimal).cast(pl.String))


def _inlined(schema: Any, definitions: Json) -> Any:
    """Without references, which some model providers refuse, and without titles, which only repeat the names."""
    if isinstance(schema, list):
        return [_inlined(part, definitions) for part in schema]
    if not isinstance(schema, dict):
        return schema
    schema = {**definitions.get(schema.get("$ref", "").rpartition("/")[2], {}), **schema}
    return {key: _inlined(value, definitions) for key, value in schema.items() if key not in ("$ref", "title")}
