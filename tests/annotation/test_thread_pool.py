"""The ordered thread pool."""

import itertools
import threading
import time
from functools import partial
from types import SimpleNamespace

import pytest

import hmm_pos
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


@pytest.mark.parametrize(("repeats", "is_shared"), [(1, False), (400, True)])
def test_a_folder_gets_threads_unless_its_files_are_tiny(
    english, tmp_path, monkeypatch, repeats, is_shared
):
    monkeypatch.setattr(threads_module, "_N_SLOW_TASKS", 0)
    monkeypatch.setattr("hmm_pos.streaming.folder._GROUP", 1)
    (inputs := tmp_path / "in").mkdir()
    for i in range(6):
        (inputs / f"{i}.txt").write_text(f"Geese flew {i} miles. " * repeats)
    (inputs / "bad.txt").write_bytes(b"\xff")
    reporters = []
    for threads in 1, 2:
        hmm_pos.tag_files(
            english,
            inputs,
            f"{tmp_path}/{threads}/",
            threads=threads,
            keep_going=True,
            report=lambda _: reporters.append(threading.get_ident()),
        )
    assert (set(reporters) != {threading.get_ident()}) == is_shared
    for i in range(6):
        assert (tmp_path / f"1/{i}.txt").read_bytes() == (tmp_path / f"2/{i}.txt").read_bytes()
