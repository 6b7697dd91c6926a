"""What users know about their documents: labels, and which are translations of each other."""

import reprlib
import warnings
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence, Set
from itertools import chain, combinations
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from ..common.values import is_missing
from ..engine.masks import Masks
from .fit import Label
from .settings import Value


class Supervision(NamedTuple):
    """One item per document, for the languages that have any."""

    labels: dict[str, list[tuple[Label, ...]]]
    links: dict[str, list[Hashable | None]]

    @classmethod
    def read(cls, labels: Mapping[str, Any], links: Mapping[str, Any], documents: Mapping[str, int]) -> "Supervision":
        return cls(_per_document("labels", labels, _labels, documents), _per_document("links", links, _key, documents))

    def note_unused(self) -> None:
        """For a new model. An update may well have no labels or translations among its documents."""
        if self.labels and not self.distinct_labels():
            raise ValueError("labels= gives no document a label. Leave it out to train without labels.")
        keys = [key for keys in self.links.values() for key in keys if key is not None]
        if self.links and len(set(keys)) == len(keys):
            warnings.warn("links= has no effect: no two documents have the same key.", stacklevel=4)

    def distinct_labels(self) -> list[Label]:
        """Numbers in order, then text in order."""
        found = {label for documents in self.labels.values() for labels in documents for label in labels}
        return sorted(found, key=lambda label: (isinstance(label, str), label))

    def fixes_every_topic(self, documents: int) -> bool:
        """Whether each of so many documents has exactly one label, and no translation that could bring another."""
        return not self.links and documents == sum(
            len(set(labels)) == 1 for part in self.labels.values() for labels in part
        )

    def groups(self, documents: Mapping[str, int]) -> list[np.ndarray]:
        """A number for each document of each language, equal for translations."""
        numbers: dict[Hashable, int] = {}
        groups, start = [], 0
        for language, size in documents.items():
            group = np.arange(start, start := start + size)
            for document, key in enumerate(self.links.get(language, ())):
                if key is not None:
                    group[document] = numbers.setdefault(key, group[document])
            groups.append(group)
        dense = np.unique(np.concatenate(groups), return_inverse=True)[1]
        return np.split(dense, np.cumsum(list(documents.values()))[:-1])

    def masks(self, groups: Mapping[str, np.ndarray], topic_labels: Sequence[Label | None], label_topics: int) -> Masks:
        """A mask for each distinct set of labels. The topics after the first `label_topics` are open to all."""
        if unknown := [label for label in self.distinct_labels() if label not in topic_labels]:
            raise ValueError(f"The model has no topic for the label {unknown[0]!r}. Train a new model to add labels.")
        of_group: dict[int, frozenset[Label]] = {}
        for language, documents in self.labels.items():
            for group, labels in zip(groups[language].tolist(), documents, strict=True):
                of_group[group] = of_group.get(group, frozenset()).union(labels)
        numbers: dict[frozenset[Label], int] = {frozenset(): 0}
        mask_of = np.zeros(max(group.max(initial=0) for group in groups.values()) + 1, np.int32)
        mask_of[list(of_group)] = [numbers.setdefault(labels, len(numbers)) for labels in of_group.values()]
        topics_of: dict[Label | None, list[int]] = {}
        for topic, label in enumerate(topic_labels[:label_topics]):
            topics_of.setdefault(label, []).append(topic)
        chosen = [sorted(topic for label in labels for topic in topics_of.get(label, ())) for labels in numbers]
        topics, starts = np.fromiter(chain.from_iterable(chosen), np.int32), np.cumsum([0, *map(len, chosen)])
        table = sparse.csr_array((np.ones(len(topics)), topics, starts), (len(chosen), len(topic_labels)))
        return Masks(table, mask_of, label_topics)

    def label_ties(self) -> list[tuple[str, str]]:
        """The pairs of languages that share a label."""
        return _sharing({language: set().union(*documents) for language, documents in self.labels.items()})

    def link_ties(self) -> list[tuple[str, str]]:
        """The pairs of languages that share a linked document."""
        return _sharing({language: set(keys) - {None} for language, keys in self.links.items()})


def _sharing(marks: Mapping[str, set[Any]]) -> list[tuple[str, str]]:
    return [(a, b) for a, b in combinations(marks, 2) if not marks[a].isdisjoint(marks[b])]


def _per_document(
    name: str, given: Mapping[str, Any], read: Callable[[Any], Value], documents: Mapping[str, int]
) -> dict[str, list[Value]]:
    values = {}
    for language, items in given.items():
        if items is None:
            continue
        if isinstance(items, str | Mapping | Set) or not isinstance(items, Iterable):
            raise ValueError(f"{name} takes a list with an item for each document, not {reprlib.repr(items)}.")
        values[language] = list(map(read, items))
        if len(values[language]) != documents.get(language, 0):
            raise ValueError(
                f"{name} for {language} has {len(values[language]):,} items for {documents.get(language, 0):,} "
                "documents. Give one per document, with None for a document that has none."
            )
    return values


def _labels(given: Any) -> tuple[Label, ...]:
    items = given if isinstance(given, Iterable) and not isinstance(given, str | bytes) else [given]
    labels: list[Any] = [label for label in map(_key, items) if label is not None]
    if wrong := [label for label in labels if not isinstance(label, str | int)]:
        raise ValueError(f"A label must be text or a whole number, not {wrong[0]!r}.")
    return tuple(labels)


def _key(given: Any) -> Hashable | None:
    """A column of numbers with gaps holds floats."""
    if not isinstance(given, Hashable):
        raise ValueError(f"A link key or label must be text or a number, not {given!r}.")
    if isinstance(given, np.generic):
        given = given.item()
    if is_missing(given):
        return None
    return int(given) if isinstance(given, float) and given.is_integer() else given
