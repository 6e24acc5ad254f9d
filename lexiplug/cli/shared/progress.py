"""A progress bar that shows on a terminal only, and only once the work has proved long."""

import contextlib
import sys
import time
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from lexiplug.cli.shared.output import console, printable

if TYPE_CHECKING:
    import rich.progress

PATIENCE = 0.3
"""Seconds of work before the bar appears."""


@contextlib.contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """Gives a function to call with how much is done and how much there is. The bar is erased at the end."""
    due, wanted = time.monotonic() + PATIENCE, sys.stderr.isatty()
    bar: rich.progress.Progress | None = None

    def report(done: int, total: int) -> None:
        nonlocal bar
        if bar is None and wanted and time.monotonic() >= due:
            bar = stack.enter_context(_bar(label))
        if bar is not None:
            bar.update(bar.task_ids[0], completed=done, total=total or None)

    with contextlib.ExitStack() as stack:
        yield report


def _bar(label: str) -> "rich.progress.Progress":
    from rich import progress

    bar = progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn(compact=True),
        console=console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
    bar.add_task(printable(label), total=None)
    return bar
