"""The ordered thread pool."""

import time
from functools import partial

import pytest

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
