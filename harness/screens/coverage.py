"""Which tasks the demonstrator can close on screen."""

from collections.abc import Iterable

from harness.schema.records import Record
from harness.schema.tables import FAMILIES_WITH_FILES

NO_SCREENS = "The demonstrator does not work a full close (level 4) on screen. Record it with --tools."


def with_screens(records: Iterable[Record]) -> list[Record]:
    return [record for record in records if record.family not in FAMILIES_WITH_FILES]
