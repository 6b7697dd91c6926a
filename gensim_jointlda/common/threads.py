"""Runs independent pieces of work side by side."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, islice
from typing import TypeVar

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")


def on_threads(work: Callable[[Item], Outcome], items: Iterable[Item], workers: int) -> Iterator[Outcome]:
    """`map`, which reads ahead by two items a thread. It gains only as far as the work releases the GIL."""
    items = iter(items)
    first = list(islice(items, 2 * workers if workers > 1 else 0))
    if len(first) < 2:
        yield from map(work, chain(first, items))
        return
    with ThreadPoolExecutor(workers) as pool:
        pending = deque(pool.submit(work, item) for item in first)
        del first
        while pending:
            outcome = pending.popleft().result()
            pending.extend(pool.submit(work, item) for item in islice(items, 1))
            yield outcome
