"""Shows how far long work has come: as a bar with the time left at a terminal, and as plain lines elsewhere."""

import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from pipeline.workspace.home import progress

Meter = Callable[[int], None]  # Takes the number that are done so far.
_MOST_LINES = 20


@contextmanager
def meter(what: str, total: int, fewest_per_line: int = 1) -> Iterator[Meter]:
    """`what` follows the figures, as in "3 of 8 episodes recorded"."""
    if not (sys.stderr.isatty() and progress.isEnabledFor(logging.INFO)):
        yield _lines(what, total, max(fewest_per_line, total // _MOST_LINES))
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TimeRemainingColumn

    columns = (
        " ",
        BarColumn(),
        "{task.completed:,} of {task.total:,} {task.description},",
        TimeRemainingColumn(),
        "left",
    )
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(what, total=total)
        yield lambda done: bar.update(task, completed=done)


def _lines(what: str, total: int, step: int) -> Meter:
    shown = 0

    def reach(done: int) -> None:
        nonlocal shown
        if done - shown >= step:
            shown = done
            progress.info("  %d of %d %s", done, total, what)

    return reach
