"""The ordered thread pool."""

import itertools
import threading
import time
from functools import partial
from types import SimpleNamespace

import pytest

from hmm_pos.annotation import threads as threads_module
from hmm_pos.annotation.threads import run_in_order


@pytest.mark.parametrize("threads", [1, 3])
def test_results_keep_their_order_and_stop_at_a_failure(threads):
    def task(number):
        time.sleep(0.002 * (number % 3 == 0))
        if number == 20:
            raise KeyError(number)
        return number

    results, tasks = [], (partial(task, number) for number in range(1000))
    with pytest.raises(KeyError):
        run_in_order(tasks, results.append, threads)
    assert results == list(range(20))
    assert len(list(tasks)) > 970  # the pool read only a little ahead


@pytest.mark.parametrize("seconds", [0, 0.01])
def test_threads_start_only_once_the_tasks_prove_slow(seconds, monkeypatch):
    clock = itertools.count(step=seconds)
    monkeypatch.setattr(threads_module, "time", SimpleNamespace(perf_counter=lambda: next(clock)))
    used = []
    run_in_order([threading.get_ident] * 20, used.append, 2, starts_alone=True)
    assert used.count(threading.get_ident()) == (4 if seconds else 20) and len(used) == 20
