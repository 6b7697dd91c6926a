"""How a run may use this machine, or a cluster."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from ..common.atomic import FilePath, check_writable
from ..engine.bags import Bags
from ..engine.cluster.driver import ClusterSampler, connected, count_workers
from ..engine.cluster.sources import RemoteBags, Shards, divide
from ..engine.edges import Edges
from ..engine.kernels import width_of
from ..engine.layout import RUN, TOKEN, Layout, Rows
from ..engine.local import LocalSampler
from ..engine.priors import Priors
from ..engine.sampler import Sampler
from ..engine.workspace import Workspace

# How many tables of words by topics exist at the peak: those that can be on disk, and the others.
MOVABLE_TABLES = {"plain": 3, "linked": 5}
RESIDENT_TABLES = {"plain": 0.5, "linked": 6}
TYPICAL_RUN = 100


class Resources(NamedTuple):
    """Only a cluster changes the model, through the number of its shards."""

    workers: int
    progress: bool | None
    workdir: FilePath | None = None
    checkpoint: FilePath | None = None
    client: Any = None

    @contextmanager
    def opened(self) -> Iterator["Resources"]:
        """Checked, and connected to the cluster if there is one."""
        Workspace(self.workdir)
        if self.checkpoint is not None:
            check_writable(self.checkpoint)
            if self.client is not None:
                raise ValueError("checkpoint= is for one machine. A cluster recovers from lost workers by itself.")
        with connected(self.client) as client:
            yield self._replace(client=client)

    def read(self, corpus: Any, words: int | None, name: str) -> Bags:
        """Read a corpus here, or let the workers read it."""
        if self.client is not None and isinstance(corpus, Shards):
            return RemoteBags.survey(self.client, corpus, words, name, self.workdir)
        return Bags.read(corpus, words, name, self.progress, self.workdir)

    def check_room(self, bags: Sequence[Bags], rows: Rows, is_plain: bool) -> None:
        """Refuse a job that this machine cannot hold."""
        kind, words = "plain" if is_plain else "linked", sum(len(part.frequencies) for part in bags)
        table = 4 * words * width_of(rows.topics)
        tokens = sum(int(part.lengths.sum()) for part in bags) if self.client is None else 0
        movable = tokens * TOKEN.itemsize + 2 * rows.size * bool(tokens) + MOVABLE_TABLES[kind] * table
        # The documents' topics, as they are listed and then kept, and the runs.
        listed = 8 * rows.most_entries + RUN.itemsize * tokens // TYPICAL_RUN
        Workspace(self.workdir).check_room(movable, int(RESIDENT_TABLES[kind] * table) + listed)

    @contextmanager
    def sampler(
        self, bags: Sequence[Bags], rows: Rows, edges: Edges, priors: Priors, normalised: bool, seed: int
    ) -> Iterator[Sampler]:
        """A sampler that has taken over the tokens of `bags`."""
        workspace = Workspace(self.workdir)
        if self.client is None:
            yield LocalSampler(Layout(bags, rows, edges, workspace), priors, normalised, seed, self.workers, workspace)
            return
        shards = divide(bags, rows.groups, count_workers(self.client))
        for part in bags:
            part.chunks.clear()
        sampler = ClusterSampler(self.client, shards, priors, normalised, seed, workspace)
        try:
            yield sampler
        finally:
            sampler.fleet.close()
