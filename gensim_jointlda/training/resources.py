"""How a run may use this machine, or a cluster."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np

from ..arrays.bags import Bags
from ..arrays.kernels import width_of
from ..arrays.topic_tables import MOST_DENSE_CELLS
from ..arrays.workspace import Workspace
from ..common.atomic import FilePath, check_writable
from ..engine.cluster.driver import ClusterSampler
from ..engine.cluster.fleet import connected, count_workers
from ..engine.cluster.sources import RemoteBags, Shards, divide
from ..engine.counts import row_cells
from ..engine.layout import RUN, TOKEN, Layout
from ..engine.local import LocalSampler
from ..engine.rows import Rows
from ..engine.sampler import Sampler
from ..linking.edges import Edges
from ..priors.alphas import Alphas
from ..priors.words import WordPrior

# How many tables of words by topics exist at the peak: sparse sums of counts, and tables of probabilities.
SUMS = {"plain": 4, "linked": 8}
TABLES = {"plain": 1, "linked": 3}
# The topics that a word has in any of the averaged sweeps, as a power of its tokens.
SPREAD = 0.9
KEPT_CELLS = 15  # in a large model's tables, times the square root of a word's tokens
TYPICAL_RUN = 100


class Resources(NamedTuple):
    """What a run may use. Of these only a cluster changes the model, through the number of its shards."""

    workers: int
    progress: bool | None
    workdir: FilePath | None = None
    checkpoint: FilePath | None = None
    client: Any = None
    keep_checkpoint: bool = False

    @contextmanager
    def opened(self) -> Iterator["Resources"]:
        """Check the resources, and connect to the cluster if there is one."""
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

    def check_room(self, frequencies: np.ndarray, bags: Sequence[Bags], rows: Rows, is_plain: bool) -> None:
        """Refuse a job that this machine cannot hold. `frequencies` are those of all languages' words."""
        kind = "plain" if is_plain else "linked"
        tokens = sum(int(part.lengths.sum()) for part in bags) if self.client is None else 0
        counts = 4 * row_cells(frequencies, rows.topics).sum() * (1 if is_plain else 2)
        movable = tokens * TOKEN.itemsize + 2 * rows.size * bool(tokens) + counts
        sums = 8 * np.minimum(2 * frequencies**SPREAD, rows.topics).sum()
        cells = [len(part.frequencies) * width_of(rows.topics) for part in bags]
        dense = 4 * sum(size for size in cells if size <= MOST_DENSE_CELLS)
        kept = (
            0
            if is_plain or max(cells) <= MOST_DENSE_CELLS
            else 8 * np.minimum(KEPT_CELLS * frequencies**0.5, rows.topics).sum()
        )
        # The documents' topics, as they are listed and then kept, and the runs.
        listed = 8 * rows.most_entries + RUN.itemsize * tokens // TYPICAL_RUN
        resident = SUMS[kind] * sums + TABLES[kind] * (dense + kept) + listed
        Workspace(self.workdir).check_room(int(movable), int(resident))

    @contextmanager
    def sampler(
        self, bags: Sequence[Bags], rows: Rows, edges: Edges, priors: tuple[Alphas, WordPrior], normalised: bool,
        seed: int,
    ) -> Iterator[Sampler]:  # fmt: skip
        """Yield a sampler that has taken over the tokens of `bags`."""
        workspace = Workspace(self.workdir)
        if self.client is None:
            yield LocalSampler(Layout(bags, rows, edges, workspace), *priors, normalised, seed, self.workers, workspace)
            return
        shards = divide(bags, rows.groups, count_workers(self.client))
        for part in bags:
            part.chunks.clear()
        sampler = ClusterSampler(self.client, shards, *priors, normalised, seed, workspace)
        try:
            yield sampler
        finally:
            sampler.fleet.close()
