"""The thread pool of `annotate` and of `hmm-pos tag`. It keeps results in order."""

import time
from collections import deque
from collections.abc import Callable, Iterable
from typing import TypeVar

from hmm_pos._util.arguments import check_whole

T = TypeVar("T")
MAX_THREADS = 256
_SLOW_TASK, _N_SLOW_TASKS = 0.002, 4  # seconds; so many such tasks make a job worth its threads


def check_threads(threads: int) -> None:
    check_whole("threads", threads, 1, MAX_THREADS)


def run_in_order(
    tasks: Iterable[Callable[[], T]],
    consume: Callable[[T], object],
    threads: int,
    starts_alone: bool = False,
) -> None:
    """Run the tasks on `threads` threads, and pass their results to `consume` in order.

    `tasks` may be an endless stream, so it is read only a little ahead. `consume` runs on a thread
    of its own, because the next task may not arrive until a co-process has seen the last result.

    With `starts_alone`, this thread works alone until several tasks in a row have been slow. A
    short input or a co-process then loses no time to the threads and to their cold caches.
    """
    tasks, n_slow = iter(tasks), 0
    while threads == 1 or (starts_alone and n_slow < _N_SLOW_TASKS):
        if (task := next(tasks, None)) is None:
            return
        start = time.perf_counter()
        consume(task())
        n_slow = n_slow + 1 if time.perf_counter() - start > _SLOW_TASK else 0
    from concurrent.futures import Future, ThreadPoolExecutor

    def consume_after(earlier: Future[None] | None, result: Future[T]) -> None:
        if earlier:
            earlier.result()  # raises if an earlier task failed, so nothing follows a failure
        consume(result.result())

    workers, consumer = ThreadPoolExecutor(threads), ThreadPoolExecutor(1)
    waiting: deque[Future[None]] = deque()
    try:
        for task in tasks:
            earlier = waiting[-1] if waiting else None
            waiting.append(consumer.submit(consume_after, earlier, workers.submit(task)))
            while waiting and (len(waiting) > 2 * threads or waiting[0].done()):
                waiting.popleft().result()
        for future in waiting:
            future.result()
    finally:
        for pool in workers, consumer:
            pool.shutdown(cancel_futures=True)
