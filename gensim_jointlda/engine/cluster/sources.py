"""Divides a corpus into shards, and lets the workers read corpora that are already in parts."""

import uuid
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, cycle
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from ...arrays.bags import Bags, Corpus, check_tokens
from ..layout import cut
from .pieces import narrowed

# What this worker has read for the driver, kept so that its shard need not read it again.
ALREADY_READ: dict[str, Bags] = {}


class Shards:
    """One language's corpus in parts, such as `MmCorpus` files, for the workers of a cluster to read themselves.

    Each part must be picklable and readable more than once on every worker. Without a cluster, the parts are chained.
    """

    def __init__(self, parts: Iterable[Corpus]) -> None:
        self.parts = list(parts)
        if not self.parts or any(isinstance(part, Iterator) for part in self.parts):
            raise ValueError("Shards takes one or more corpora that can be read more than once, not generators.")

    def __iter__(self) -> Iterator[Any]:
        return chain.from_iterable(self.parts)


@dataclass
class RemoteBags(Bags):
    """What the driver knows of documents that only the workers read. `sizes` has each part's documents."""

    client: Any
    parts: list["Part"]
    sizes: list[int]

    @classmethod
    def survey(cls, client: Any, shards: Shards, words: int | None, name: str, folder: Any) -> "RemoteBags":
        parts = [Part(corpus, uuid.uuid4().hex) for corpus in shards.parts]
        found = _on_workers(client, [partial(_survey, part, words, name, folder) for part in parts])
        frequencies = np.zeros(max(len(bags.frequencies) for bags in found), np.int64)
        for bags in found:
            frequencies[: len(bags.frequencies)] += bags.frequencies
        check_tokens(int(frequencies.sum()))
        lengths, entries = (
            np.concatenate([getattr(bags, name) for bags in found], dtype=np.int64) for name in ("lengths", "entries")
        )
        return cls([], lengths, entries, frequencies, client, parts, [len(bags.lengths) for bags in found])

    def matrix(self, documents: np.ndarray | None = None) -> sparse.csr_array:
        chosen = zip(self.parts, self._by_part(documents, self.sizes), strict=True)
        words = len(self.frequencies)
        tables = _on_workers(self.client, [partial(_matrix, part, words, rows) for part, rows in chosen])
        return sparse.vstack(tables, format="csr")


class Part(NamedTuple):
    """A corpus for a worker to read, unless it has the `key` in `ALREADY_READ`."""

    corpus: Any
    key: str = ""

    def bags(self, words: int, folder: Any = None) -> Bags:
        bags = ALREADY_READ.get(self.key) or Bags.read(self.corpus, words, progress=False, folder=folder)
        return replace(bags, frequencies=np.pad(bags.frequencies, (0, words - len(bags.frequencies))))


class ShardDocuments(NamedTuple):
    """A shard's documents in one language, and each document's group among all groups."""

    part: Part
    groups: np.ndarray


def divide(bags: Sequence[Bags], groups: Sequence[np.ndarray], workers: int) -> list[list[ShardDocuments]]:
    """Each shard's source for each language. Translations share their counts, so they must share a shard."""
    shards = max((len(part.parts) for part in bags if isinstance(part, RemoteBags)), default=workers)
    shard_of = np.full(max(group.max(initial=0) for group in groups) + 1, -1)
    placed = {}
    for language in sorted(range(len(bags)), key=lambda language: not isinstance(bags[language], RemoteBags)):
        part, group = bags[language], groups[language]
        if isinstance(part, RemoteBags):
            placed[language] = wanted = np.repeat(np.arange(len(part.sizes)), part.sizes)
        else:
            wanted = cut(part.lengths, shards)
        shard_of[group] = np.where(shard_of[group] < 0, wanted, shard_of[group])
    if any((shard_of[groups[language]] != wanted).any() for language, wanted in placed.items()):
        raise ValueError("Linked documents are in different Shards. Put translations in parts with the same number.")
    by_language = []
    for part, group in zip(bags, groups, strict=True):
        own = shard_of[group]
        documents = np.split(np.argsort(own, kind="stable"), np.bincount(own, minlength=shards).cumsum()[:-1])
        by_language.append([_source(part, group, shard, chosen) for shard, chosen in enumerate(documents)])
    return list(map(list, zip(*by_language, strict=True)))


def _source(bags: Bags, groups: np.ndarray, shard: int, documents: np.ndarray) -> ShardDocuments:
    if isinstance(bags, RemoteBags):
        part = bags.parts[shard] if shard < len(bags.parts) else Part([])
    else:
        part = Part(bags.matrix(documents))
    return ShardDocuments(part, narrowed(groups[documents]))


def _on_workers(client: Any, tasks: Sequence[Callable[[], Any]]) -> list[Any]:
    """Each task's result, from the worker that will keep the shard of the same number if it can."""
    homes = zip(tasks, cycle(sorted(client.nthreads())))
    return client.gather(
        [client.submit(task, workers=[home], allow_other_workers=True, pure=False) for task, home in homes]
    )


def _survey(part: Part, words: int | None, name: str, folder: Any) -> Bags:
    bags = ALREADY_READ[part.key] = Bags.read(part.corpus, words, name, progress=False, folder=folder)
    return Bags([], *map(narrowed, (bags.lengths, bags.entries, bags.frequencies)))


def _matrix(part: Part, words: int, documents: np.ndarray) -> sparse.csr_array:
    return part.bags(words).matrix(documents)


def forget_parts() -> None:
    ALREADY_READ.clear()
