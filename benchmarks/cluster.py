"""A cluster: `python -m benchmarks.cluster [PART...]`. The parts are plain, linked and quality. Traffic is on loopback.

The first two, for one language and for two, work out what a hundred workers would gain. They measure a real run on two
workers; real exchanges of its changes among up to a hundred in one process; and the driver's work for a hundred shards.
"""

import math
import pickle
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import replace
from functools import partial
from itertools import cycle, islice
from typing import Any, NamedTuple
from unittest import mock

import dask
import numpy as np
from distributed import Client, LocalCluster
from scipy import sparse

from gensim_jointlda import ConceptMap, JointLdaModel, Shards
from gensim_jointlda.arrays.bags import Bags
from gensim_jointlda.arrays.workspace import Workspace
from gensim_jointlda.engine.cluster import exchange, sources, station
from gensim_jointlda.engine.cluster.fleet import Fleet
from gensim_jointlda.engine.cluster.pieces import Piece, add_to
from gensim_jointlda.engine.cluster.shard import Changes, Crew
from gensim_jointlda.engine.counts import ConceptCounts

from .data import english_bags
from .scale import OPTIONS, TOPICS, Drawn
from .timing import cpu_timed, run_parts, timed

WORKERS, SHARD_TOKENS, WORDS, SWEEPS = 100, 15 * 10**6, 50_000, 100
KEPT_EVERY = 20  # exchanges, of which the changes are kept
# Assumed: every machine's link, in bytes a second each way, and the seconds for a message to arrive.
LINK, LATENCY = 10e9 / 8, 0.25e-3
PAYLOAD = np.ones(3 * 10**6, np.uint8)  # About the topics of a shard's documents.
EXCHANGE_STEPS = 4  # Two levels, each with a scatter and a gather.


@contextmanager
def local_cluster(workers: int, processes: bool) -> Iterator[Client]:
    options = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None, "protocol": "tcp"}
    # Workers in one process would each watch that whole process.
    quiet = {"distributed.worker.profile.enabled": False, "distributed.admin.tick.interval": "1s"}
    quiet |= {"distributed.admin.system-monitor.interval": "1h", "distributed.admin.system-monitor.gil.enabled": False}
    with (
        dask.config.set({} if processes else quiet),
        LocalCluster(n_workers=workers, processes=processes, memory_limit=0, **options) as cluster,
        Client(cluster) as client,
    ):
        yield client


def train(languages: int, shards: int, **options: Any) -> JointLdaModel:
    """Two languages have half of the words and tokens each, and a dictionary of a fifth of their words, which grows."""
    names, size = ("en", "es")[:languages], WORDS // languages
    corpus = {
        name: Shards(Drawn(SHARD_TOKENS // languages, size, 1 + number + 2 * shard) for shard in range(shards))
        for number, name in enumerate(names)
    }
    words = {name: {word: f"{name}{word}" for word in range(size)} for name in names}
    if languages > 1:
        pairs = [(f"en{word}", f"es{word}") for word in range(size) if word // TOPICS % 5 == 0]
        options["concepts"] = ConceptMap(pairs, names)
    return JointLdaModel(corpus, id2word=words, sweeps=SWEEPS, **OPTIONS | options)


@contextmanager
def tasks_through(route: Callable[..., list]) -> Iterator[None]:
    """Have the driver call `route(run, tasks)` wherever it would `run(tasks)` on the workers."""
    on_fleet, on_workers = Fleet._results, sources._on_workers
    with (
        mock.patch.object(Fleet, "_results", lambda fleet, tasks: route(partial(on_fleet, fleet), list(tasks))),
        mock.patch.object(sources, "_on_workers", lambda client, tasks: route(partial(on_workers, client), tasks)),
    ):
        yield


def size_of(value: object) -> int:
    buffers: list[pickle.PickleBuffer] = []
    return len(pickle.dumps(value, 5, buffer_callback=buffers.append)) + sum(part.raw().nbytes for part in buffers)


class RealRun(NamedTuple):
    """The driver's `calls` as (tasks, results), some of a worker's `changes`, and the busier worker's CPU time."""

    model: JointLdaModel
    calls: list[tuple[list, list]]
    changes: list[Changes]
    exchanges: int
    worker_seconds: float


def on_two_workers(languages: int) -> RealRun:
    calls = []

    def record(run: Callable[[list], list], tasks: list) -> list:
        calls.append((tasks, run(tasks)))
        return calls[-1][1]

    def keep_changes(dask_worker: Any) -> None:
        sweep, dask_worker.changes = Crew.sweep, []

        def keeping(*given: Any) -> Changes:
            changes = sweep(*given)
            dask_worker.changes.append(deepcopy(changes) if len(dask_worker.changes) % KEPT_EVERY == 1 else None)
            return changes

        Crew.sweep = keeping

    with local_cluster(2, processes=True) as client, tasks_through(record):
        client.run(keep_changes)
        before = client.run(time.process_time)
        model = train(languages, 2, client=client, workers=1)
        busiest = max(after - before[worker] for worker, after in client.run(time.process_time).items())
        (changes,) = client.run(lambda dask_worker: dask_worker.changes, workers=[min(before)]).values()
    return RealRun(model, calls, list(filter(None, changes)), len(changes), busiest)


def grows_with_shards(results: list) -> bool:
    """One task serves all shards, and growth reads a sample of bounded size."""
    return len(results) > 1 and not sparse.issparse(results[0])


def driver_seconds(real: RealRun) -> float:
    """The CPU time of the real driver for all the shards, if the workers gave their recorded answers at once."""
    answers, client = (results for _, results in real.calls), mock.Mock(Client)
    client.nthreads.return_value = dict.fromkeys(map(str, range(WORKERS)))

    def of_another_shard(result: Any) -> Any:
        """Only its documents count, so that the driver decides all that it decided for the recorded shards."""
        if isinstance(result, Bags):
            return replace(result, frequencies=0 * result.frequencies)
        return [0 * result[0]] if result and isinstance(result[0], np.ndarray) else result

    def replay(_run: object, _tasks: list) -> list:
        results = next(answers)
        return results + list(islice(cycle(map(of_another_shard, results)), (WORKERS - 2) * grows_with_shards(results)))

    with tasks_through(replay):
        return cpu_timed(train, len(real.model.languages), WORKERS, client=client, workers=1)[0]


class StandIn:
    """A worker's shards that do no sampling."""

    def __init__(self, counts: ConceptCounts) -> None:
        self.counts, self.changes = counts, Changes([], 0)

    def sweep(self) -> Changes:
        return self.changes

    def take_changes(self, pieces: list[Piece], sweeps: int) -> None:
        add_to(self.counts, pieces)

    def rest(self) -> None:
        pass

    def send(self, sizes: list[int]) -> list[np.ndarray]:
        return [PAYLOAD[:size] for size in sizes]


class Costs(NamedTuple):
    """The busiest worker's `messages` and `traffic` one way in an exchange, a worker's CPU time, and dask's costs."""

    messages: int
    traffic: float
    seconds: float
    adding_seconds: float
    round_trip: float
    per_message: float
    per_task: float
    per_byte: float


def among(workers: int, changes: list[Changes]) -> Costs:
    """Exchange real changes. All workers, the scheduler and the driver share one process, whose CPU time is taken."""
    sent, received, messages, adding = Counter(), Counter(), Counter(), []
    call, added, (concepts, topics) = station.Station._call, exchange.added, changes[0].tables[0].shape
    counts = ConceptCounts(np.full(concepts, SHARD_TOKENS), topics, Workspace())
    crews = [StandIn(counts) for _ in range(workers)]

    async def counted(own: station.Station, rank: int, *message: Any) -> None:
        size = size_of(message)
        sent[own._rank] += size
        received[rank] += size
        messages[own._rank] += message[0] == "receive"
        await call(own, rank, *message)

    def timed_sum(pieces: list[Piece]) -> Any:
        seconds, table = timed(partial(added, pieces), time.thread_time)
        adding.append(seconds)
        return table

    with local_cluster(workers, processes=False) as client, mock.patch.object(exchange, "added", timed_sum):
        fleet = Fleet(client, [((), 0, False, None)] * workers, Workspace())
        fleet.tell_all("keep_alphas", [None])
        for (_, rank), own in station.STATIONS.items():
            own._crew = crews[rank]
        fleet.tell_all("sweep")  # This opens the connections.
        round_trip = min(timed(lambda: fleet.ask_one("rest"))[0] for _ in range(20))
        per_message = cpu_timed(fleet.tell_all, "rest", runs=5)[0] / workers
        per_task = cpu_timed(fleet.tell_each, "send", [0] * workers, runs=3)[0] / workers
        per_byte = cpu_timed(fleet.tell_each, "send", [len(PAYLOAD)] * workers)[0] / workers / len(PAYLOAD)
        seconds = []
        for (dense, *others), _ in changes:
            # Equal changes give the widest sums, and those of other topics the fullest.
            for rank, crew in enumerate(crews):
                crew.changes = Changes([np.roll(dense, rank, axis=1) if rank % 2 else dense, *others], 0)
            with mock.patch.object(station.Station, "_call", counted):
                seconds.append(cpu_timed(fleet.tell_all, "sweep")[0] / workers)
        fleet.close()
    traffic, runs = max(*sent.values(), *received.values()), len(changes)
    mean_adding = sum(adding) / workers / runs
    return Costs(
        max(messages.values()) // runs, traffic / runs, np.mean(seconds), mean_adding, round_trip, per_message,
        per_task, per_byte,
    )  # fmt: skip


def seconds_on_all(real: RealRun, costs: Costs, on_two: Costs) -> dict[str, float]:
    """The parts of a run's time on all the workers, none of which is taken to overlap with another."""
    spread = [(tasks, results) for tasks, results in real.calls if len(tasks) == 1]
    tasks = len(spread) + WORKERS * (len(real.calls) - len(spread))
    traffic = sum(size_of(call) * (WORKERS / 2 if grows_with_shards(call[1]) else 1) for call in real.calls)
    print(f"the driver: {tasks} tasks and {traffic / 1e6:,.0f} MB in all, {size_of(spread) / 1e6:.0f} MB of it shared")
    # An order passes from each level of the tree to its branches in turn, and the answers come back.
    levels = math.ceil(math.log(WORKERS, station.BRANCHES))
    hops, orders = levels * station.BRANCHES, sum(size_of(tasks) for tasks, _ in spread)
    order = costs.round_trip + hops * costs.per_message + 2 * (levels + 2) * LATENCY
    return {
        "a worker's own work": real.worker_seconds - real.exchanges * on_two.seconds,
        "exchanges": real.exchanges * (costs.seconds + costs.traffic / LINK + 2 * EXCHANGE_STEPS * LATENCY),
        "orders": len(spread) * order + hops * orders * (costs.per_byte + 1 / LINK),
        # Its bytes cross two links, since they pass the scheduler.
        "the driver's tasks and traffic": tasks * costs.per_task + traffic * (costs.per_byte + 2 / LINK),
        "the driver's own work": driver_seconds(real),
    }


def speed(languages: int, clusters: Sequence[int]) -> None:
    alone, model = cpu_timed(train, languages, 2, workers=1)
    held_out, real = {"en": list(Drawn(0, WORDS // languages))}, on_two_workers(languages)
    print(f"one thread: {alone:.1f} s of CPU, perplexity {model.perplexity(held_out):.0f}")
    print(
        f"two workers: {real.worker_seconds:.1f} s of CPU each, {real.exchanges} exchanges, "
        f"perplexity {real.model.perplexity(held_out):.0f}"
    )
    measured = {}
    for workers in (2, *clusters, WORKERS):
        costs = measured[workers] = among(workers, real.changes)
        print(
            f"{workers} workers, each an exchange: {costs.messages} messages, {costs.traffic / 1e6:.1f} MB each way, "
            f"{costs.seconds * 1e3:.0f} ms of CPU, of which {costs.adding_seconds * 1e3:.0f} adding",
            flush=True,
        )
    print(
        f"dask: a round trip {costs.round_trip * 1e3:.1f} ms; CPU for a task {costs.per_task * 1e3:.1f} ms, for a "
        f"message {costs.per_message * 1e3:.2f} ms, for a gigabyte to the driver {costs.per_byte * 1e9:.1f} s"
    )
    parts, single = seconds_on_all(real, costs, measured[2]), alone * WORKERS / 2
    print(*(f"{name}: {seconds:.1f} s" for name, seconds in parts.items()), sep="\n")
    total = sum(parts.values())
    print(f"{WORKERS} workers: {total:.1f} s against {single:,.0f} s = {single / total:.0f}x")


def plain() -> None:
    speed(1, (10, 30))


def linked() -> None:
    speed(2, ())


def quality() -> None:
    """The default call on 20 Newsgroups in more and more shards, each of which sees less of what the others do."""
    words, bags = english_bags("20newsgroups")
    held_out, bags = bags[::10], [bag for number, bag in enumerate(bags) if number % 10]

    def perplexities(shards: int, client: Client | None) -> str:
        corpus = Shards(bags[first::shards] for first in range(shards))
        options = {"workers": 1, "progress": False, "client": client}
        models = (JointLdaModel(corpus, 50, words, random_state=seed, **options) for seed in range(2))
        return " and ".join(f"{model.perplexity(held_out):.0f}" for model in models)

    print(f"one machine: perplexity {perplexities(1, None)}", flush=True)
    with local_cluster(2, processes=True) as client:
        for shards in (10, WORKERS):
            print(f"{shards} shards: {perplexities(shards, client)}", flush=True)


if __name__ == "__main__":
    run_parts([plain, linked, quality], sys.argv[1:])
