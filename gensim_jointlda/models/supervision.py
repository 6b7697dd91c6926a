"""What users know about their documents: labels, and which are translations of each other."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import combinations
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np

from .fit import Label


class Supervision(NamedTuple):
    """One item per document, for the languages that have any."""

    labels: dict[str, list[tuple[Label, ...]]]
    links: dict[str, list[Hashable | None]]

    @classmethod
    def read(cls, labels: Mapping[str, Any], links: Mapping[str, Any], documents: Mapping[str, int]) -> "Supervision":
        supervision = cls(
            {language: list(map(_labels, given)) for language, given in labels.items()},
            {language: list(map(_key, given)) for language, given in links.items()},
        )
        for name, values in zip(cls._fields, supervision, strict=True):
            for language, items in values.items():
                if len(items) != documents.get(language, 0):
                    raise ValueError(
                        f"{name} for {language} has {len(items):,} items for {documents.get(language, 0):,} documents. "
                        "Give one per document, with None for a document that has none."
                    )
        return supervision

    def distinct_labels(self) -> list[Label]:
        """Numbers in order, then text in order."""
        found = {label for documents in self.labels.values() for labels in documents for label in labels}
        return sorted(found, key=lambda label: (isinstance(label, str), label))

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

    def masks(
        self, groups: Mapping[str, np.ndarray], topic_labels: Sequence[Label | None]
    ) -> tuple[np.ndarray, np.ndarray]:
        """The distinct sets of allowed topics, and each group's. A group without labels may use every topic."""
        if unknown := [label for label in self.distinct_labels() if label not in topic_labels]:
            raise ValueError(f"The model has no topic for the label {unknown[0]!r}. Train a new model to add labels.")
        of_group: dict[int, frozenset[Label]] = {}
        for language, documents in self.labels.items():
            for group, labels in zip(groups[language].tolist(), documents, strict=True):
                of_group[group] = of_group.get(group, frozenset()).union(labels)
        numbers: dict[frozenset[Label], int] = {frozenset(): 0}
        mask_of = np.zeros(max(group.max(initial=0) for group in groups.values()) + 1, np.int32)
        mask_of[list(of_group)] = [numbers.setdefault(labels, len(numbers)) for labels in of_group.values()]
        masks = [[not labels or label is None or label in labels for label in topic_labels] for labels in numbers]
        return np.array(masks), mask_of

    def label_ties(self) -> list[tuple[str, str]]:
        """The pairs of languages that share a label."""
        return _sharing({language: set().union(*documents) for language, documents in self.labels.items()})

    def link_ties(self) -> list[tuple[str, str]]:
        """The pairs of languages that share a linked document."""
        return _sharing({language: set(keys) - {None} for language, keys in self.links.items()})


def _sharing(marks: Mapping[str, set[Any]]) -> list[tuple[str, str]]:
    return [(a, b) for a, b in combinations(marks, 2) if not marks[a].isdisjoint(marks[b])]


def _labels(given: Any) -> tuple[Label, ...]:
    items = given if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    labels = [label for label in map(_key, items) if label is not None]
    if wrong := [label for label in labels if not isinstance(label, str | Integral)]:
        raise ValueError(f"A label must be text or a whole number, not {wrong[0]!r}.")
    return tuple(labels)  # type: ignore[arg-type]


def _key(given: Any) -> Hashable | None:
    """Tables spell a missing value as NaN or as empty text."""
    if not isinstance(given, Hashable):
        raise ValueError(f"A link key or label must be text or a number, not {given!r}.")
    if isinstance(given, np.generic):
        given = given.item()
    return None if given != given or given == "" else given
