"""Running a job on several processes, in order and with little held in memory."""

import multiprocessing
import signal
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import cycle
from typing import Any


def run_in_workers(
    job: Callable[..., Any], tasks: Iterable[Any], write: Callable[[Any], object], count: int
) -> None:
    """Deal the tasks out in turn, and collect the results in the same turn.

    A pipe holds little, so reading waits for the workers and the workers wait for writing.
    """
    pipes: list[Any] = []
    workers = []
    for _ in range(count):
        ours, theirs = multiprocessing.Pipe()
        pipes.append(ours)
        workers.append(
            multiprocessing.Process(target=_work, args=(job, theirs, pipes), daemon=True)
        )
        workers[-1].start()
        theirs.close()
    failures: list[BaseException] = []

    def stop() -> None:
        for worker in workers:
            worker.kill()

    def collect() -> None:
        try:
            for pipe in cycle(pipes):
                result = pipe.recv()
                if result is None:
                    return
                if isinstance(result, Exception):
                    raise result
                write(result)
        except (EOFError, ConnectionResetError):
            failures.append(OSError("a worker process died, perhaps out of memory; lower --jobs"))
        except Exception as error:
            failures.append(error)
        finally:
            stop()

    collector = threading.Thread(target=collect, daemon=True)
    collector.start()
    turns = cycle(pipes)
    try:
        # A send fails only once the collector has stopped the workers, and it knows why.
        with suppress(ConnectionError):
            for task in tasks:
                next(turns).send(task)
    except (KeyboardInterrupt, SystemExit):  # perhaps halfway through a send
        stop()
        raise
    finally:
        with suppress(ConnectionError):
            next(turns).send(None)
        collector.join()
    if failures:
        raise failures[0]


def _work(job: Callable[..., Any], pipe: Any, parent_ends: list[Any]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    for end in parent_ends:  # or the pipe would stay open, and this process alive, without a parent
        end.close()
    with suppress(EOFError, ConnectionError):
        while (task := pipe.recv()) is not None:
            try:
                result = job(*task)
            except Exception as error:
                result = error
            pipe.send(result)
        pipe.send(None)
