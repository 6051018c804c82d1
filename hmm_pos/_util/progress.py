"""Progress bars, which appear only on a terminal. Rich is imported only when there is one."""

import logging
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import count
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    from rich.progress import Progress

T = TypeVar("T")
Advance = Callable[[int], object]

_follower: ContextVar[Callable[[str, float], None] | None] = ContextVar("follower", default=None)


def report(task: str, done: float) -> None:
    """Tell any `training_progress` that a task begins, with about this share of training `done`."""
    if follow := _follower.get():
        follow(task, done)


class Countdown:
    """Follows a long task on any `training_progress` bar, or else with a message each minute."""

    def __init__(self, task: str, total: int) -> None:
        self._task, self._total, self._done = task, total, 0
        self._start = time.monotonic()
        self._next_message = self._start + 10  # an early one, to say how long the task will take

    def advance(self, amount: int) -> None:
        self._done, now = self._done + amount, time.monotonic()
        share = self._done / self._total
        left = f"{duration((now - self._start) * (1 - share) / share)} left"
        if _follower.get():
            report(f"{self._task}, {left}", share)
        elif now > self._next_message:
            logging.getLogger("hmm_pos").warning(f"{self._task}: {share:.0%} done, {left}.")
            self._next_message = now + 60


def duration(seconds: float) -> str:
    if seconds < 90:
        return "about a minute" if seconds > 40 else "under a minute"
    return (
        f"about {seconds / 60:.0f} minutes"
        if seconds < 6000
        else f"about {seconds / 3600:.1f} hours"
    )


def has_terminal() -> bool:
    return sys.stderr is not None and sys.stderr.isatty()


@contextmanager
def progress(description: str, total: int | None, shown: bool = True) -> Iterator[Advance]:
    """Gives a function that advances the bar."""
    if not (shown and has_terminal()):
        yield lambda amount: None
        return
    with _bar("{task.completed:,}" if total is None else "{task.percentage:>3.0f}%") as bar:
        task = bar.add_task(description, total=total)
        yield lambda amount: bar.advance(task, amount)


@contextmanager
def training_progress() -> Iterator[Advance]:
    """A bar that follows the steps of training. It gives a function that counts sentences."""
    if not has_terminal():
        yield lambda amount: None
        return
    with _bar("{task.fields[amount]}") as bar:
        task, n_read = bar.add_task("Reading sentences", total=None, amount=0), count(1)

        def follow(step: str, done: float) -> None:
            shown = f"{done:.0%}"
            bar.update(task, description=step, total=1, completed=done, amount=shown, refresh=True)

        token = _follower.set(follow)
        try:
            yield lambda _: bar.update(task, amount=f"{next(n_read):,}")
        finally:
            _follower.reset(token)


def _bar(amount: str) -> "Progress":
    from rich import progress as bars
    from rich.console import Console

    return bars.Progress(
        "{task.description}", bars.BarColumn(), amount, bars.TimeElapsedColumn(),
        console=Console(stderr=True), transient=True, redirect_stdout=False,
    )  # fmt: skip


def counted(items: Iterable[T], advance: Advance) -> Iterator[T]:
    for item in items:
        advance(1)
        yield item
