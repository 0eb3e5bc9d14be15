"""Which tasks the back office can show."""

from collections.abc import Iterable

from harness.schema.records import Record
from harness.schema.results import HarnessError
from harness.schema.tables import FAMILIES_WITH_FILES, Family

NO_SCREENS = "The back office does not show files, so a full close (level 4) has no screens. Use the tools."


def with_screens(records: Iterable[Record]) -> list[Record]:
    return [record for record in records if record.family not in FAMILIES_WITH_FILES]


def require_screens(family: Family) -> None:
    if family in FAMILIES_WITH_FILES:
        raise HarnessError(NO_SCREENS)
