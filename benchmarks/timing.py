"""Clocks that the benchmarks share."""

import time
from collections.abc import Callable
from functools import partial
from statistics import median
from typing import TypeVar

Result = TypeVar("Result")


def timed(work: Callable[[], Result], clock: Callable[[], float] = time.perf_counter) -> tuple[float, Result]:
    """The seconds that `work` takes, and its result."""
    start = clock()
    result = work()
    return clock() - start, result


def median_time(work: Callable[[], object], runs: int) -> float:
    return median(timed(work)[0] for _ in range(runs))


def cpu_timed(
    work: Callable[..., Result], *arguments: object, runs: int = 1, **options: object
) -> tuple[float, Result]:
    """The least CPU time of some `runs` of a call, and its result."""
    results = [timed(partial(work, *arguments, **options), time.process_time) for _ in range(runs)]
    return min(seconds for seconds, _ in results), results[0][1]


def run_parts(parts: list[Callable[[], None]], names: list[str]) -> None:
    """Run the named parts of a benchmark, or all."""
    known = {part.__name__: part for part in parts}
    if unknown := set(names) - known.keys():
        raise SystemExit(f"No part {min(unknown)!r}. The parts are {', '.join(known)}.")
    for name in names or known:
        print(f"# {name}", flush=True)
        known[name]()
