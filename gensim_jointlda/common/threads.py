"""Runs independent pieces of work side by side."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Item, Outcome = TypeVar("Item"), TypeVar("Outcome")


def on_threads(work: Callable[[Item], Outcome], items: Sequence[Item], workers: int) -> list[Outcome]:
    """Return `work` of each item, in order. It gains only as far as the work releases the GIL."""
    if min(workers, len(items)) < 2:
        return list(map(work, items))
    with ThreadPoolExecutor(workers) as pool:
        return list(pool.map(work, items))
