"""How work is refused or stopped, and how a failure of the machine is told from one of the books."""

import traceback
from collections.abc import Iterator

_FULL = ("No space left on device", "Disk quota exceeded", "database or disk is full")


class Refused(Exception):
    """A check or a gate says no. The message is safe to log."""


class Stopped(Refused):
    """The machine failed, or the run was ended. It says nothing about the books."""


class KeyChanged(Refused):
    """What was planned with the key that this command made must be planned again."""


def is_full_disk(error: BaseException) -> bool:
    """By its words, since Polars and SQLite raise errors of their own."""
    return any(words in "".join(traceback.format_exception_only(each)) for each in _chain(error) for words in _FULL)


def is_machine_fault(error: BaseException) -> bool:
    return isinstance(error, OSError | MemoryError) or is_full_disk(error)


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    while error:
        yield error
        error = error.__cause__ or error.__context__
