"""How an operator's own exports map to the linked tables: the `[linked]` section of `operator.toml`."""

from collections.abc import Mapping
from typing import Literal

from pydantic import BaseModel, ConfigDict

from books.tables import LINKED_TABLES

LinkedName = Literal["cases", "authorisations", "services", "claims", "rate_cards", "case_messages"]
FurtherClass = Literal["drop", "identity", "reference", "text", "keep"]
OPTIONAL_FIELDS = frozenset({"client", "worker", "sender", "batch"})

# The fields that tell each table's rows apart.
KEYS: Mapping[str, tuple[str, ...]] = {
    "cases": ("case",),
    "authorisations": ("authorisation",),
    "services": ("service_record",),
    "claims": ("claim",),
    "rate_cards": ("payer", "service", "first_day"),
    "case_messages": ("message",),
}


class Declared(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    columns: dict[str, str]  # The header of each field.
    classes: dict[str, FurtherClass] = {}  # Of further columns, by header. One that is not listed is dropped.


def fields_of(table: str) -> dict[str, str]:
    """Each column, by the name that operator.toml gives it. Amounts there are as the export writes them."""
    return {column.removesuffix("_cents"): column for column in LINKED_TABLES[table]}


def check_declared(table: str, declared: Declared) -> None:
    fields = fields_of(table)
    if declared.columns.keys() - fields.keys():
        raise ValueError(f"the fields of {table} are {', '.join(fields)}; put other columns under `classes`")
    if lacking := [name for name in fields if name not in declared.columns and name not in OPTIONAL_FIELDS]:
        raise ValueError(f"the columns of {table} lack {', '.join(lacking)}")
    if set(declared.columns.values()) & declared.classes.keys():
        raise ValueError(f"a header of {table} stands under both `columns` and `classes`")
    if table == "rate_cards" and set(declared.classes.values()) - {"drop"}:
        raise ValueError("further columns of rate_cards cannot be kept")
