"""How topics relate to categories that are known for the documents."""

from collections.abc import Hashable, Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.special import entr

from ..common.arrays import rows_of, shares
from ..common.values import is_missing
from .arrays import weight_table

Labels = Sequence[Any]  # For each document: a label, a list of labels, or None.
SEVERAL = (list, tuple, set, frozenset, np.ndarray)
FOLDS = 5
SPREAD_MASS = 0.8


class Agreement(NamedTuple):
    """Each document's largest topic against its category, and each topic's mass by category.

    `nmi` is normalised mutual information and `adjusted_rand` the adjusted Rand index. `purity` is the share of
    documents in their topic's commonest category, and `inverse_purity` the share in their category's commonest topic.
    `topic_shares` is (K, len(categories)), and `spread` (K,) the fewest categories that hold 80% of a topic.
    """

    nmi: float
    adjusted_rand: float
    purity: float
    inverse_purity: float
    categories: list[Hashable]
    topic_shares: np.ndarray
    spread: np.ndarray


class Transfer(NamedTuple):
    """Accuracy on the target language, and that of always answering its commonest label."""

    accuracy: float
    majority: float


def label_list(labels: Any) -> list[Hashable]:
    """One document's labels, given as one label, several or None. An empty string and NaN mean no label."""
    several = labels if isinstance(labels, SEVERAL) else [labels]
    return sorted({label for label in several if not is_missing(label)}, key=str)


def category_agreement(mixtures: ArrayLike, labels: Labels) -> Agreement:
    """Compare (D, K) topic mixtures with known categories. A document counts once for each label that it has."""
    table = _mixtures(mixtures, labels)
    categories, [members] = _memberships(labels)
    mass = (members.T @ table).T
    counts = (members.T @ _one_hot(table.argmax(axis=1), table.shape[1])).toarray()
    by_category, by_topic, total = counts.sum(axis=1), counts.sum(axis=0), members.nnz

    separate = _entropy(by_category) + _entropy(by_topic)
    nmi = max(2 * (1 - _entropy(counts.ravel()) / separate), 0) if separate else 1
    both, same_category, same_topic = ((sizes * (sizes - 1)).sum() for sizes in (counts, by_category, by_topic))
    expected = same_category * same_topic / max(total * (total - 1), 1)
    best = (same_category + same_topic) / 2
    adjusted_rand = (both - expected) / (best - expected) if best != expected else 1

    topic_shares = shares(mass)
    largest_first = -np.sort(-topic_shares, axis=1)
    spread = ((largest_first.cumsum(axis=1) - largest_first < SPREAD_MASS - 1e-9) & (largest_first > 0)).sum(axis=1)
    purity, inverse_purity = (float(counts.max(axis=axis).sum() / total) for axis in (0, 1))
    return Agreement(float(nmi), float(adjusted_rand), purity, inverse_purity, categories, topic_shares, spread)


def classifier_transfer(
    source: ArrayLike,
    source_labels: Labels,
    target: ArrayLike,
    target_labels: Labels,
    pairs: tuple[Sequence[Hashable], Sequence[Hashable]] | None = None,
    classifier: Any = None,
) -> Transfer:
    """Train a classifier on one language's (D, K) topic mixtures and test it on another's.

    The classifier is ridge regression on the mixtures' square roots, or else `classifier`, any scikit-learn estimator,
    on the mixtures. An answer is right if it is among the document's labels. `pairs` has a key or None for each
    source and target document. If some are equal, the test runs in five folds, so that no document is classified by a
    model that saw its translation.
    """
    train, test = _mixtures(source, source_labels), _mixtures(target, target_labels)
    if train.shape[1] != test.shape[1]:
        raise ValueError(f"The languages must have the same topics, but have {train.shape[1]} and {test.shape[1]}.")
    _, members = _memberships(source_labels, target_labels)
    (train_rows, train_classes), (test_rows, test_classes) = ((rows_of(table), table.indices) for table in members)
    train_fold, test_fold = _folds(pairs, len(train), len(test))
    answers = np.full(len(test), -1)
    for fold in np.unique(test_fold):
        kept = train_fold[train_rows] != fold
        if kept.any():
            examples, classes, asked = train[train_rows[kept]], train_classes[kept], test[test_fold == fold]
            answers[test_fold == fold] = (
                _ridge(examples, classes, asked)
                if classifier is None
                else classifier.fit(examples, classes).predict(asked)
            )
    tested = np.count_nonzero(np.diff(members[1].indptr))
    right = (answers[test_rows] == test_classes).sum()
    return Transfer(float(right / tested), float(np.bincount(test_classes).max() / tested))


def _folds(pairs: tuple[Sequence[Hashable], ...] | None, sources: int, targets: int) -> tuple[np.ndarray, np.ndarray]:
    """The fold that leaves out each source document (-1 for none), and the one that tests each target document."""
    if pairs is None:
        return np.full(sources, -1), np.zeros(targets, dtype=int)
    source_keys, target_keys = pairs
    if (len(source_keys), len(target_keys)) != (sources, targets):
        raise ValueError("pairs needs a key or None for each source document and for each target document.")
    translated = set(target_keys) - {None}
    both = dict.fromkeys(key for key in source_keys if key in translated)
    folds = {key: number % FOLDS for number, key in enumerate(both)}
    return np.array([folds.get(key, -1) for key in source_keys]), np.array([folds.get(key, 0) for key in target_keys])


def _ridge(examples: np.ndarray, classes: np.ndarray, asked: np.ndarray) -> np.ndarray:
    """Least squares on square roots for each class against the rest, with a penalty of 1. Overwrites the tables."""
    sizes = np.bincount(classes)
    sums = _one_hot(classes, len(sizes)).T @ np.sqrt(examples, out=examples)
    centre = sums.sum(axis=0) / len(classes)
    gram = examples.T @ examples - len(classes) * np.outer(centre, centre) + np.eye(len(centre))
    weights = np.linalg.solve(gram, sums.T - np.outer(centre, sizes))
    intercepts = np.where(sizes > 0, sizes / len(classes) - centre @ weights, -np.inf)
    return (np.sqrt(asked, out=asked) @ weights + intercepts).argmax(axis=1)


def _mixtures(mixtures: ArrayLike, labels: Labels) -> np.ndarray:
    table = shares(weight_table(mixtures, "mixtures"))
    if len(labels) != len(table):
        raise ValueError(f"There are {len(labels)} labels for {len(table)} documents. Use None where there is none.")
    return table


def _memberships(*collections: Labels) -> tuple[list[Hashable], list[sparse.csr_matrix]]:
    """The categories, and for each collection a (documents, categories) table of ones."""
    keys = [_hashable(labels) for labels in collections]
    distinct = {key: number for number, key in enumerate(dict.fromkeys(chain(*keys)))}
    lists = list(map(label_list, distinct))
    numbers = {name: number for number, name in enumerate(sorted(dict.fromkeys(chain(*lists)), key=str))}
    columns = [numbers[name] for name in chain(*lists)]
    starts = np.cumsum([0, *map(len, lists)])
    patterns = sparse.csr_matrix((np.ones(len(columns)), columns, starts), (len(lists), len(numbers)))
    members = [patterns[np.fromiter(map(distinct.__getitem__, part), np.intp, len(part))] for part in keys]
    if not all(table.nnz for table in members):
        raise ValueError("No document has a label.")
    return list(numbers), members


def _hashable(labels: Labels) -> list[Hashable]:
    listed = labels.tolist() if isinstance(labels, np.ndarray) else list(labels)
    if any(issubclass(kind, SEVERAL) for kind in set(map(type, listed))):
        return [tuple(given) if isinstance(given, SEVERAL) else given for given in listed]
    return listed


def _one_hot(columns: np.ndarray, width: int) -> sparse.csr_matrix:
    return sparse.csr_matrix((np.ones(len(columns)), columns, np.arange(len(columns) + 1)), (len(columns), width))


def _entropy(counts: np.ndarray) -> float:
    return entr(counts / counts.sum()).sum()
