"""A file that does not open is a refusal to the agent, and not the end of its episode."""

from collections.abc import Iterator
from contextlib import contextmanager

from harness.close.controls import CallRefused


@contextmanager
def refusing_damage() -> Iterator[None]:
    """Each library has errors of its own for a damaged file, so all are caught but those that blame the machine."""
    try:
        yield
    except (CallRefused, ImportError, MemoryError):
        raise
    except Exception as error:
        raise CallRefused("This file is damaged, and cannot be opened.") from error
