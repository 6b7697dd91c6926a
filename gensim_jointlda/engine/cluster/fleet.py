"""The driver's hold on the workers: it gives them orders through dask, and recovers when one is lost."""

import asyncio
import logging
import pickle
import time
import uuid
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

from ...arrays.workspace import Workspace
from ...common.extras import require
from .exchange import WorkerLostError
from .sources import forget_parts
from .station import call_station, close_station, open_station

logger = logging.getLogger(__name__)

WAIT_FOR_WORKER, WAIT_FOR_REPLACEMENT, CHECK_EVERY = 120, 10, 1  # seconds
MOST_LOSSES = 10  # with no progress between them


@contextmanager
def connected(client: Any) -> Iterator[Any]:
    """Yield a `distributed.Client`, from one or from a scheduler's address. None stays None."""
    if client is None:
        yield None
        return
    distributed = require("distributed", "distributed")
    if not isinstance(client, str | distributed.Client):
        raise ValueError(f"client must be a dask.distributed Client or a scheduler's address, not {client!r}.")
    import dask

    # Shards and edges are larger than dask expects of a task's arguments.
    with dask.config.set({"distributed.admin.large-graph-warning-threshold": "1TB"}), ExitStack() as stack:
        if isinstance(client, str):
            client = stack.enter_context(distributed.Client(client, set_as_default=False))
        count_workers(client)
        stack.callback(client.run, forget_parts, on_error="ignore")
        yield client


def count_workers(client: Any) -> int:
    """Count the workers, after waiting for the first."""
    client.wait_for_workers(1, timeout=WAIT_FOR_WORKER)
    return len(client.nthreads())


class Fleet:
    """The shards, dealt in turn to the workers, and a journal of the orders that changed them.

    An order names a method of `Crew`. After a loss, the workers that are left repeat the journal, draw for draw. That
    takes no longer than repeating only the lost shard while the others wait, and needs no record of the counts.
    """

    def __init__(self, client: Any, shards: Sequence[tuple[Any, ...]], workspace: Workspace) -> None:
        self._client, self._shards, self._journal = client, shards, workspace.file()
        self._run, self._orders = "", 0
        self._homes: list[str] = []

    def tell_all(self, name: str, *arguments: Any, changes_state: bool = True) -> Any:
        """Give every worker the same order, through the first, and return its result. It takes one task."""
        return self._order(("lead", name, arguments), changes_state)

    def ask_one(self, name: str) -> Any:
        """Ask the first worker for something that all have."""
        return self._order(("carry_out", name, ()), False)

    def tell_each(self, name: str, items: Sequence[Any], changes_state: bool = True) -> list[Any]:
        """Give each worker an order with its own shards' `items`, and return any results, one for each shard."""
        return self._order((None, name, items), changes_state)

    def close(self) -> None:
        self._journal.close()
        self._close_stations()

    def _order(self, order: tuple[str | None, str, Any], changes_state: bool) -> Any:
        for losses in range(MOST_LOSSES + 1):
            try:
                if not self._run:
                    self._start()
                result = self._send(*order)
                break
            except WorkerLostError as error:
                if losses == MOST_LOSSES:
                    raise RuntimeError(
                        f"The cluster keeps losing its workers ({error}). Check their logs, that they have the memory, "
                        "and that they can connect to each other."
                    ) from error
                logger.warning("lost a worker (%s); repeating the %i orders so far", error, self._orders)
                self._wait_for_replacement()
                self._close_stations()
        if changes_state:
            self._journal.seek(0, 2)
            pickle.dump(order, self._journal, pickle.HIGHEST_PROTOCOL)
            self._orders += 1
        return result

    def _start(self) -> None:
        from distributed.protocol.pickle import dumps

        count_workers(self._client)
        self._run, self._homes = uuid.uuid4().hex, sorted(self._client.nthreads())[: len(self._shards)]
        self._results((open_station, self._run, self._homes, dumps(own)) for own in self._dealt(self._shards))
        self._journal.seek(0)
        for _ in range(self._orders):
            self._send(*pickle.load(self._journal))

    def _send(self, method: str | None, name: str, arguments: Any) -> Any:
        from distributed.protocol.pickle import dumps

        def task(rank: int, method: str, arguments: tuple[Any, ...]) -> tuple[Any, ...]:
            return call_station, self._run, rank, method, dumps((name, arguments))

        if method is not None:
            return self._results([task(0, method, arguments)])[0]
        results = self._results(task(rank, "carry_out", (own,)) for rank, own in enumerate(self._dealt(arguments)))
        turns = (divmod(shard, len(results)) for shard in range(len(self._shards)))
        return [results[rank][turn] for turn, rank in turns if results[rank] is not None]

    def _dealt(self, items: Sequence[Any]) -> list[Sequence[Any]]:
        return [items[rank :: len(self._homes)] for rank in range(len(self._homes))]

    def _results(self, tasks: Any) -> list[Any]:
        """Run each task on the worker of its rank."""
        from distributed import KilledWorker

        homes = zip(tasks, self._homes, strict=False)
        futures = [self._client.submit(*task, workers=[home], pure=False) for task, home in homes]
        try:
            return self._client.sync(self._gathered, futures)
        except KilledWorker as error:
            raise WorkerLostError(str(error)) from error
        finally:
            for future in futures:
                future.release()

    async def _gathered(self, futures: list[Any]) -> list[Any]:
        """Watch the workers meanwhile, since dask would wait for a lost one to come back."""
        gathering = asyncio.ensure_future(self._client.gather(futures, asynchronous=True))
        while not (await asyncio.wait([gathering], timeout=CHECK_EVERY))[0]:
            if gone := set(self._homes).difference(await self._client.nthreads(asynchronous=True)):
                await asyncio.gather(gathering, self._client.cancel(futures, asynchronous=True), return_exceptions=True)
                raise WorkerLostError(f"{min(gone)} is gone")
        return gathering.result()

    def _wait_for_replacement(self) -> None:
        """dask restarts a worker within seconds. Without it, another would have twice the work from now on."""
        for _ in range(WAIT_FOR_REPLACEMENT // CHECK_EVERY):
            time.sleep(CHECK_EVERY)
            if len(self._client.nthreads()) >= len(self._homes):
                return

    def _close_stations(self) -> None:
        run, self._run = self._run, ""
        self._client.run(close_station, run, self._homes, on_error="ignore")
