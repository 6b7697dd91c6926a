"""Threads for the passes over a corpus's blocks, which numpy and the compiled loops make without Python's lock."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from typing import TypeVar

Block = TypeVar("Block")
Result = TypeVar("Result")
MOST_THREADS = 16  # Each holds some 15 MB while it works on a block.


def in_threads(work: Callable[[Block], Result], blocks: Iterable[Block], workers: int) -> Iterator[Result]:
    """`map`, with a block for each thread at a time."""
    if workers == 1:
        yield from map(work, blocks)
        return
    stream, threads = iter(blocks), min(workers, MOST_THREADS)
    with ThreadPoolExecutor(threads) as pool:
        while batch := list(islice(stream, threads)):
            yield from list(pool.map(work, batch))
