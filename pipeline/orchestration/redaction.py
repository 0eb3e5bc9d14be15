"""Keeps the books out of Dagster's records. It stores the text of an exception, and libraries quote cells in theirs."""

from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

import dagster as dg

from books.problems import BadInput
from pipeline.workspace.errors import Refused, Stopped, is_machine_fault
from pipeline.workspace.home import Workspace

T = TypeVar("T")
_ERRORS = {error.__name__: error for error in (BadInput, Refused, Stopped)}


def redact_errors(workspace: Workspace, what: str, work: Callable[[], T]) -> T:
    """Any error leaves as a `Failure` with no chain and a safe message. The rest goes to the private problems file."""
    kind: type[Exception]
    try:
        return work()
    except BadInput as error:
        if error.problems:
            with suppress(OSError):
                workspace.keep_problems(error.problems)
        message, kind = str(error), BadInput
    except Refused as error:
        message, kind = str(error), Stopped if isinstance(error, Stopped) else Refused
    except (KeyboardInterrupt, dg.DagsterExecutionInterruptedError):
        raise
    except BaseException as error:  # noqa: BLE001 - a panic in Polars is no Exception, and may quote a cell too
        message, kind = f"{what}: {workspace.keep_failure(error)}", Stopped if is_machine_fault(error) else Refused
    raise failure(kind, message)


def failure(kind: type[Exception], message: str) -> dg.Failure:
    return dg.Failure(message, metadata={"kind": kind.__name__}, allow_retries=False)


def kind_of(error: object) -> type[Exception]:
    """Of a failure, or of Dagster's record of one. What tieout did not raise says nothing about the books."""
    named = getattr(error, "metadata", {}).get("kind")
    return _ERRORS[named.value] if named else Stopped
