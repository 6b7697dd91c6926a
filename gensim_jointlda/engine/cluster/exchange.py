"""Adds up tables among the workers, so that each gets the sum: a reduce-scatter and an all-gather, in levels.

Within a group of at most ten workers, each adds up one slice of the rows. Those who have the same slice in different
groups add it up in the same way, and each then hands its sum to its own group. So a worker sends a little over twice
the table however many there are, and with a hundred it sends 36 messages, where all to all would take 198.
"""

import asyncio
from collections.abc import Awaitable, Callable, Hashable, Sequence
from itertools import chain

from .pieces import Piece, Table, added

# Larger groups take more messages, and smaller ones more levels and bytes.
LARGEST_GROUP = 10

# The number of a table, some of its rows, and their cells.
Slice = tuple[int, range, Table]


class WorkerLostError(Exception):
    """A worker is gone, cannot be reached, or no longer has its shards."""


class Exchange:
    """One worker's part in the sums. `send(rank, label, pieces)` must have the worker of that rank `receive` them."""

    def __init__(
        self, rank: int, workers: int, send: Callable[[int, Hashable, list[Piece]], Awaitable[object]]
    ) -> None:
        self._rank, self._workers, self._send = rank, workers, send
        self._inbox: dict[Hashable, asyncio.Future[list[Piece] | None]] = {}
        self._sums, self._is_closed = 0, False

    async def add_up(self, tables: Sequence[Table]) -> list[Piece]:
        """Return the pieces of the sum of every worker's `tables`. All workers must call it."""
        self._sums += 1
        slices = [(number, range(table.shape[0]), table) for number, table in enumerate(tables)]
        return await self._among(range(self._workers), slices)

    def receive(self, label: Hashable, pieces: list[Piece]) -> None:
        if not self._is_closed:
            self._slot(label).set_result(pieces)

    def close(self) -> None:
        """Stop waiting for the others."""
        self._is_closed = True
        for slot in self._inbox.values():
            if not slot.done():
                slot.set_result(None)

    async def _among(self, ranks: range, slices: list[Slice]) -> list[Piece]:
        if len(ranks) == 1:
            return await asyncio.to_thread(_cut, slices, 0, 1)
        groups = -(-len(ranks) // LARGEST_GROUP)
        place, own = divmod(ranks.index(self._rank), groups)
        group = ranks[own::groups]
        # Some groups have one worker more than others. That one adds up no slice.
        owners = group[: len(ranks) // groups]
        scatter, gather = (self._sums, len(ranks), "scatter"), (self._sums, len(ranks), "gather")
        parts = await asyncio.to_thread(lambda: [_cut(slices, first, len(owners)) for first in range(len(owners))])
        await self._post(scatter, dict(zip(owners, parts, strict=True)))
        if self._rank in owners:
            sums = await asyncio.to_thread(_added, await self._collect(scatter, group))
            pieces = await self._among(ranks[place * groups : (place + 1) * groups], sums)
            await self._post(gather, dict.fromkeys(group, pieces))
        return list(chain.from_iterable(await self._collect(gather, owners)))

    async def _post(self, step: Hashable, parcels: dict[int, list[Piece]]) -> None:
        if self._rank in parcels:
            self.receive((step, self._rank), parcels.pop(self._rank))
        # Each begins with its next neighbour, so that they do not all send to the same one first.
        turns = sorted(parcels, key=lambda rank: (rank - self._rank) % self._workers)
        await asyncio.gather(*(self._send(rank, (step, self._rank), parcels[rank]) for rank in turns))

    async def _collect(self, step: Hashable, senders: range) -> list[list[Piece]]:
        parcels = []
        for rank in senders:
            if self._is_closed or (pieces := await self._slot((step, rank))) is None:
                raise WorkerLostError("the run was closed")
            parcels.append(pieces)
            del self._inbox[step, rank]
        return parcels

    def _slot(self, label: Hashable) -> "asyncio.Future[list[Piece] | None]":
        return self._inbox.setdefault(label, asyncio.get_running_loop().create_future())


def _cut(slices: list[Slice], first: int, step: int) -> list[Piece]:
    """Take every `step`th row, since neighbouring concepts are about equally frequent."""
    return [Piece.of(table, rows[first::step], cells[first::step]) for table, rows, cells in slices if rows[first:]]


def _added(parcels: list[list[Piece]]) -> list[Slice]:
    return [(alike[0].table, alike[0].rows, added(alike)) for alike in zip(*parcels, strict=True)]
