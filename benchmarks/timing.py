"""Timing that holds up on a shared machine: interleaved rounds, CPU time and medians."""

import gc
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from typing import NamedTuple

# Called untimed; returns the work to time.
Setup = Callable[[], Callable[[], object]]


def race(setups: dict[str, Setup], rounds: int, clock=time.process_time) -> dict[str, float]:
    """The median seconds of each entry's work."""
    seconds: dict[str, list[float]] = {name: [] for name in setups}
    for _ in range(rounds):
        for name, setup in setups.items():
            work = setup()
            gc.collect()
            start = clock()
            result = work()
            seconds[name].append(clock() - start)
            del result
    return {name: statistics.median(times) for name, times in seconds.items()}


def warm(function: Callable[..., object], *arguments: object) -> Setup:
    """Work that has just been done once already."""

    def setup() -> Callable[[], object]:
        function(*arguments)
        return lambda: function(*arguments)

    return setup


def first_and_again(setup: Setup, yardstick: Callable[[], object], rounds: int) -> list[float]:
    """The median seconds of some work, of the same work done again, and of a yardstick."""
    works: list[Callable[[], object]] = []

    def first() -> Callable[[], object]:
        works[:] = [setup()]
        return works[0]

    setups = {"first": first, "again": works.pop, "yardstick": lambda: yardstick}
    return list(race(setups, rounds).values())


class Usage(NamedTuple):
    wall: float
    cpu: float
    megabytes: float


# A child's peak memory starts from its parent's, so a small process stands in between.
_MEASURE = """
import os, subprocess, sys, time
start = time.perf_counter()
_, status, used = os.wait4(subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL).pid, 0)
unit = 1 if sys.platform == "darwin" else 1024
print(time.perf_counter() - start, used.ru_utime + used.ru_stime, used.ru_maxrss * unit / 1e6)
sys.exit(os.waitstatus_to_exitcode(status))
"""
HMM_POS = [sys.executable, "-c", "from hmm_pos.integrations.cli.main import main; main()"]


def run(command: list[object], status: int = 0) -> Usage:
    """What a whole process takes."""
    measure = [sys.executable, "-S", "-c", _MEASURE, *map(str, command)]
    result = subprocess.run(measure, capture_output=True, text=True)
    if result.returncode != status:
        raise RuntimeError(result.stderr)
    return Usage(*map(float, result.stdout.split()))


def medians(usages: list[Usage]) -> Usage:
    return Usage(*map(statistics.median, zip(*usages, strict=True)))
