"""Messages, tables and progress bars. Rich is imported only when there is something to draw."""

import errno
import logging
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from importlib.util import find_spec
from itertools import count
from typing import TYPE_CHECKING, Any, TypeVar

from hmm_pos._util.escaping import printable
from hmm_pos._util.progress import LOGGER

if TYPE_CHECKING:
    from rich.progress import Progress

T = TypeVar("T")


def say(message: str) -> None:
    print(printable(message, keep="\n"), file=sys.stderr)


def is_closed_pipe(error: OSError) -> bool:
    """Whether the output's reader has left, as under `| head`. Windows reports that as EINVAL."""
    on_windows = sys.platform == "win32" and error.errno == errno.EINVAL and error.filename is None
    return isinstance(error, BrokenPipeError) or on_windows


def discard_output() -> None:
    """Redirect standard output to nowhere, so that Python's flush at exit cannot fail again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)


def require(package: str, purpose: str, alternative: str = "") -> None:
    if find_spec(package) is None:
        raise ImportError(
            f"{purpose} needs {package}; "
            f"install it with `python -m pip install {package}`{alternative}"
        )


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]], left: int = 1) -> None:
    """Print a table whose first `left` columns are aligned left, and the others right."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for i, heading in enumerate(header):
        table.add_column(heading, justify="left" if i < left else "right", overflow="fold")
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    Console(width=None if sys.stdout.isatty() else 1000).print(table)


@contextmanager
def progress(
    description: str, total: int | None, shown: bool = True
) -> Iterator[Callable[[int], object]]:
    """Gives a function that advances the bar, which appears only on a terminal."""
    if not (shown and sys.stderr.isatty()):
        yield lambda amount: None
        return
    with _bar("{task.completed:,}" if total is None else "{task.percentage:>3.0f}%") as bar:
        task = bar.add_task(description, total=total)
        yield lambda amount: bar.advance(task, amount)


@contextmanager
def training_progress() -> Iterator[Callable[[int], object]]:
    """A bar that follows the steps of training. It gives a function that counts sentences."""
    if not sys.stderr.isatty():
        yield lambda amount: None
        return
    with _bar("{task.fields[amount]}") as bar:
        task, n_read = bar.add_task("Reading sentences", total=None, amount=0), count(1)

        class Follower(logging.Handler):
            def emit(self, record: Any) -> None:
                shown = {"description": record.task, "amount": f"{record.done:.0%}"}
                bar.update(task, total=1, completed=record.done, refresh=True, **shown)

        LOGGER.setLevel(logging.INFO)
        LOGGER.handlers, LOGGER.propagate = [Follower()], False
        try:
            yield lambda _: bar.update(task, amount=f"{next(n_read):,}")
        finally:
            LOGGER.handlers = []


def _bar(amount: str) -> "Progress":
    from rich import progress as bars
    from rich.console import Console

    return bars.Progress(
        "{task.description}", bars.BarColumn(), amount, bars.TimeElapsedColumn(),
        console=Console(stderr=True), transient=True, redirect_stdout=False,
    )  # fmt: skip


def counted(items: Iterable[T], advance: Callable[[int], object]) -> Iterator[T]:
    for item in items:
        advance(1)
        yield item
