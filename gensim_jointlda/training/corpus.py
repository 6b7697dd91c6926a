"""The documents of a run, read once, with their labels, links, metadata and references."""

import reprlib
from collections.abc import Callable, Hashable, Iterable, Mapping, Set
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations
from typing import Any

import numpy as np
from gensim.corpora import Dictionary

from ..arrays.bags import Bags, check_tokens
from ..common.notes import warn
from ..common.options import NO_LANGUAGE, Value, by_language
from ..common.values import is_missing
from ..priors.documents import Label, TrainingDocuments
from ..text.frames import records_in
from ..topics.result import Result
from ..topics.vocabulary import copy_dictionary
from .resources import Resources


@dataclass
class TrainingCorpus:
    """Each field is keyed by the languages that have it. All but the first two have an item for each document."""

    dictionaries: dict[str, Dictionary]
    bags: dict[str, Bags]
    labels: dict[str, list[tuple[Label, ...]]]
    links: dict[str, list[Hashable | None]]
    metadata: dict[str, list[Mapping[str, Any]]]
    references: dict[str, list[tuple[Label, ...]]] = field(default_factory=dict)
    vectors: Any = None  # The argument `document_vectors`, which `Encoding` reads.

    @classmethod
    def read(
        cls, sizes: Mapping[str, int | None], resources: Resources, corpus: Any, id2word: Any, labels: Any, links: Any,
        metadata: Any, references: Any = None,
    ) -> "TrainingCorpus":  # fmt: skip
        """Read the arguments of a model. `sizes` has each language's number of words so far, or None if it is new."""
        languages = tuple(sizes)
        given = by_language(id2word, languages, "id2word")
        dictionaries = {language: copy_dictionary(words, corpus_name(language)) for language, words in given.items()}
        sizes = {**sizes, **{language: len(dictionary) for language, dictionary in dictionaries.items()}}
        if len(languages) > 1 and (missing := [language for language in languages if sizes[language] is None]):
            raise ValueError(f"id2word has no Dictionary for {missing[0]}. Give one for each language of the corpus.")
        bags = {
            language: resources.read(documents, sizes[language], corpus_name(language))
            for language, documents in by_language(corpus, languages, "corpus").items()
        }
        records = {name: records_in(own) for name, own in by_language(metadata, languages, "metadata").items()}
        return cls(
            dictionaries,
            bags,
            _per_document("labels", by_language(labels, languages, "labels"), _labels, bags),
            _per_document("links", by_language(links, languages, "links"), _key, bags),
            _per_document("metadata", records, _record, bags),
            _per_document("references", by_language(references, languages, "references"), _labels, bags),
        )

    def completed(self, start: Result) -> "TrainingCorpus":
        """Return the corpus with bags for all of a model's languages, in its order, or raise if it cannot be used."""
        bags = {name: self.bags.get(name) or Bags.read([], len(part.words)) for name, part in start.languages.items()}
        tokens = {name: int(part.lengths.sum()) for name, part in bags.items()}
        check_tokens(sum(tokens.values()))
        if (empty := [name for name, size in tokens.items() if not size]) and not start.updates:
            where = f" of {empty[0]}" if len(tokens) > 1 else ""
            raise ValueError(
                f"The corpus{where} has no tokens. Check that it is not a generator that was already used up, and "
                "that filtering left words in the Dictionary."
            )
        if unknown := [label for label in self.distinct_labels() if label not in start.topic_labels]:
            raise ValueError(f"The model has no topic for the label {unknown[0]!r}. Train a new model to add labels.")
        return replace(self, bags=bags)

    @property
    def lengths(self) -> np.ndarray:
        """The tokens of every document."""
        return np.concatenate([np.zeros(0, np.int64), *(part.lengths for part in self.bags.values())])

    @cached_property
    def documents(self) -> TrainingDocuments:
        """The documents as priors see them, with translations in one group."""
        numbers: dict[Hashable, int] = {}
        groups, lengths, start = [], [part.lengths for part in self.bags.values()], 0
        for language, own in zip(self.bags, lengths, strict=True):
            group = np.arange(start, start := start + len(own))
            for document, key in enumerate(self.links.get(language, ())):
                if key is not None:
                    group[document] = numbers.setdefault(key, group[document])
            groups.append(group)
        dense = np.concatenate(groups)
        if numbers:
            dense = np.unique(dense, return_inverse=True)[1]
        groups = np.split(dense, np.cumsum(list(map(len, lengths)))[:-1])
        references = list(map(self.references.get, self.bags))
        return TrainingDocuments(tuple(self.bags), lengths, groups, list(map(self.metadata.get, self.bags)), references)

    def note_unused(self) -> None:
        """Object to labels or links that do nothing in a new model. An update may well have none."""
        if self.labels and not self.distinct_labels():
            raise ValueError("labels= gives no document a label. Leave it out to train without labels.")
        keys = [key for keys in self.links.values() for key in keys if key is not None]
        if self.links and len(set(keys)) == len(keys):
            warn("links= has no effect: no two documents have the same key.")

    def distinct_labels(self) -> list[Label]:
        """List the labels, with numbers in order before text in order."""
        found = {label for documents in self.labels.values() for labels in documents for label in labels}
        return sorted(found, key=lambda label: (isinstance(label, str), label))

    def fixes_every_topic(self) -> bool:
        """Tell whether each document has exactly one label, and no translation that could bring another."""
        single = sum(len(set(labels)) == 1 for part in self.labels.values() for labels in part)
        return not self.links and single == len(self.lengths)

    def label_ties(self) -> list[tuple[str, str]]:
        """List the pairs of languages that share a label."""
        return _sharing({language: set().union(*documents) for language, documents in self.labels.items()})

    def reference_ties(self) -> list[tuple[str, str]]:
        """List the pairs of languages that cite the same key."""
        return _sharing({language: set().union(*documents) for language, documents in self.references.items()})

    def link_ties(self) -> list[tuple[str, str]]:
        """List the pairs of languages that share a linked document."""
        return _sharing({language: set(keys) - {None} for language, keys in self.links.items()})


def corpus_name(language: str) -> str:
    """Name a language's corpus in a message."""
    return "the corpus" if language == NO_LANGUAGE else f"the {language} corpus"


def _sharing(marks: Mapping[str, set[Any]]) -> list[tuple[str, str]]:
    return [(a, b) for a, b in combinations(marks, 2) if not marks[a].isdisjoint(marks[b])]


def _per_document(
    name: str, given: Mapping[str, Any], read: Callable[[Any], Value], bags: Mapping[str, Bags]
) -> dict[str, list[Value]]:
    values = {}
    for language, items in given.items():
        if items is None:
            continue
        if isinstance(items, str | Mapping | Set) or not isinstance(items, Iterable):
            raise ValueError(f"{name} takes a list with an item for each document, not {reprlib.repr(items)}.")
        values[language] = list(map(read, items))
        if len(values[language]) != (documents := len(bags[language].lengths) if language in bags else 0):
            raise ValueError(
                f"{name} for {language} has {len(values[language]):,} items for {documents:,} "
                "documents. Give one per document, with None for a document that has none."
            )
    return values


def _labels(given: Any) -> tuple[Label, ...]:
    items = given if isinstance(given, Iterable) and not isinstance(given, str | bytes) else [given]
    if isinstance(given, Set):  # The order of a set of strings differs from run to run.
        items = sorted(given, key=repr)
    labels: list[Any] = [label for label in map(_key, items) if label is not None]
    if wrong := [label for label in labels if not isinstance(label, str | int)]:
        raise ValueError(f"A label or a reference must be text or a whole number, not {wrong[0]!r}.")
    return tuple(labels)


def _record(given: Any) -> Mapping[str, Any]:
    if not isinstance(given, Mapping | None):
        raise ValueError(f"metadata takes a frame, or a dict for each document, not {reprlib.repr(given)}.")
    return given or {}


def _key(given: Any) -> Hashable | None:
    """Read a link key or a label. A column of numbers with gaps holds floats, which stand for whole numbers."""
    if not isinstance(given, Hashable):
        raise ValueError(f"A link key, label or reference must be text or a number, not {given!r}.")
    if isinstance(given, np.generic):
        given = given.item()
    if is_missing(given):
        return None
    return int(given) if isinstance(given, float) and given.is_integer() else given
