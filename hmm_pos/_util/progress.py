"""Messages, and progress bars. Rich is imported only when there is a terminal to draw on."""

import logging
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import partial
from typing import TypeVar

T = TypeVar("T")
Advance = Callable[[int], object]

warn = logging.getLogger("hmm_pos").warning  # for every message to the user that is no error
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
            warn(f"{self._task}: {share:.0%} done, {left}.")
            self._next_message = now + 60


def duration(seconds: float) -> str:
    if seconds < 90:
        return "about a minute" if seconds > 40 else "under a minute"
    if seconds < 6000:
        return f"about {seconds / 60:.0f} minutes"
    return f"about {seconds / 3600:.1f} hours"


def has_terminal() -> bool:
    return sys.stderr is not None and sys.stderr.isatty()


@contextmanager
def progress(
    description: str, total: int | None, shown: bool = True, follows_training: bool = False
) -> Iterator[Advance]:
    """Gives a function that advances the bar. With `follows_training`, `report` moves it too."""
    if not (shown and has_terminal()):
        yield lambda amount: None
        return
    from rich import progress as bars
    from rich.console import Console

    def follow(step: str, done: float) -> None:
        bar.update(task, description=step, total=1, completed=done, refresh=True)

    amount = bars.TaskProgressColumn("{task.percentage:>3.0f}%", "{task.completed:,}")
    columns = "{task.description}", bars.BarColumn(), amount, bars.TimeElapsedColumn()
    console = Console(stderr=True)
    with bars.Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(description, total=total)
        token = _follower.set(follow if follows_training else _follower.get())
        try:
            yield partial(bar.advance, task)
        finally:
            _follower.reset(token)


training_progress = partial(progress, "Reading sentences", None, follows_training=True)


def counted(items: Iterable[T], advance: Advance) -> Iterator[T]:
    for item in items:
        advance(1)
        yield item
