"""A run's end on one worker: it passes orders on, carries them out, and talks to the other workers.

A message between workers is a call of a handler on dask's own connections, as in its peer-to-peer shuffle. As tasks,
the 3,600 messages of one exchange among a hundred workers would keep the scheduler busy for longer than the sweeps.
"""

import asyncio
import logging
import pickle
from collections.abc import Hashable, Sequence
from functools import cached_property, partial
from typing import Any

from .exchange import Exchange, WorkerLostError
from .pieces import Piece
from .shard import Changes, Crew, Shard, Summand

logger = logging.getLogger(__name__)

BRANCHES = 4  # of the tree down which an order spreads
# The stations of this process, by their run and rank.
STATIONS: dict[tuple[str, int], "Station"] = {}


class Station:
    """`homes` has the address of the worker of each rank."""

    def __init__(self, worker: Any, run: str, homes: Sequence[str], crew: Crew) -> None:
        self._worker, self._run, self._homes, self._crew = worker, run, homes, crew
        self._rank = homes.index(worker.address)
        self._exchange = Exchange(self._rank, len(homes), lambda rank, *parcel: self._call(rank, "receive", *parcel))

    async def answer(self, method: str, *arguments: Any) -> Any:
        """Call one of the methods below. On a worker that is shutting down, any of them may fail in any way."""
        try:
            return await getattr(self, method)(*arguments)
        except Exception as error:
            if self._worker.status.name in ("closing", "closed"):
                raise WorkerLostError(f"{self._worker.address} is shutting down") from error
            raise

    async def lead(self, order: bytes) -> Any:
        """Have every worker carry out an order, and return this one's result."""
        below = range(len(self._homes))[self._rank * BRANCHES + 1 :][:BRANCHES]
        return (await asyncio.gather(*(self._call(rank, "follow", order) for rank in below), self.carry_out(order)))[-1]

    async def follow(self, order: bytes) -> None:
        await self.lead(order)

    async def carry_out(self, order: bytes) -> Any:
        compute = partial(asyncio.get_running_loop().run_in_executor, self._worker.executor)
        result = await compute(self._obey, order)
        if isinstance(result, Changes):
            return await compute(self._crew.take_changes, await self._exchange.add_up(result.tables), result.sweeps)
        return await self._exchange.add_up([result.table]) if isinstance(result, Summand) else result

    async def receive(self, label: Hashable, pieces: list[Piece]) -> None:
        self._exchange.receive(label, pieces)

    def close(self) -> None:
        """Stop waiting for the others."""
        self._exchange.close()
        self._closed.set_result(None)

    @cached_property
    def _closed(self) -> "asyncio.Future[None]":
        return asyncio.get_running_loop().create_future()

    def _obey(self, order: bytes) -> Any:
        name, arguments = pickle.loads(order)
        return getattr(self._crew, name)(*arguments)

    async def _call(self, rank: int, method: str, *arguments: Any) -> None:
        """Call a method of another worker's station, and raise whatever it raises."""
        from distributed.protocol.serialize import ToPickle

        call = ToPickle((self._run, rank, method, *arguments))
        calling = asyncio.ensure_future(self._worker.rpc(self._homes[rank]).jointlda(call=call))
        await asyncio.wait([calling, self._closed], return_when=asyncio.FIRST_COMPLETED)
        if calling.cancel():  # dask would try to reach a lost worker for half a minute, and keep this one busy.
            raise WorkerLostError("the run was closed")
        try:
            answer = calling.result()
        except OSError as error:
            raise WorkerLostError(f"{self._worker.address} cannot reach {self._homes[rank]}: {error}") from error
        if answer is None:  # A new worker at the old address has no handler.
            raise WorkerLostError(f"{self._homes[rank]} has restarted")
        if answer:
            raise pickle.loads(answer)


def open_station(run: str, homes: Sequence[str], shards: bytes) -> None:
    """Keep new shards on this worker."""
    from distributed import get_worker

    worker = get_worker()
    crew = Crew([Shard(*arguments, threads=worker.state.nthreads) for arguments in pickle.loads(shards)])
    STATIONS[run, homes.index(worker.address)] = Station(worker, run, homes, crew)
    worker.handlers["jointlda"] = _answer


async def call_station(run: str, rank: int, method: str, *arguments: Any) -> Any:
    if (run, rank) not in STATIONS:
        raise WorkerLostError("a worker no longer has its shards")
    return await STATIONS[run, rank].answer(method, *arguments)


async def _answer(call: tuple[Any, ...]) -> bytes:
    """Return any error as a value, so that the caller can tell a missing file from a broken connection."""
    from distributed.protocol.pickle import dumps

    try:
        await call_station(*call)
    except WorkerLostError as error:
        return dumps(error)
    except Exception as error:
        logger.exception("an order failed")
        return dumps(error)
    return b""


async def close_station(run: str, homes: Sequence[str], dask_worker: Any) -> None:
    if dask_worker.address in homes and (station := STATIONS.pop((run, homes.index(dask_worker.address)), None)):
        station.close()
