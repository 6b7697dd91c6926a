"""How topics relate to categories that are known for the documents."""

from collections.abc import Hashable, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from scipy.special import entr

from .arrays import shares, weight_table

Labels = Sequence[Any]  # For each document: a label, a list of labels, or None.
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
    several = labels if isinstance(labels, list | tuple | set | frozenset | np.ndarray) else [labels]
    return sorted({label for label in several if label is not None and label == label and label != ""}, key=str)


def category_agreement(mixtures: ArrayLike, labels: Labels) -> Agreement:
    """Compare (D, K) topic mixtures with known categories. A document counts once for each label that it has."""
    table, documents, names = _examples(mixtures, labels)
    categories, members = _memberships(names)
    mass = (members.T @ table[documents]).T
    counts = (members.T @ _one_hot(table.argmax(axis=1)[documents], table.shape[1])).toarray()
    by_category, by_topic, total = counts.sum(axis=1), counts.sum(axis=0), len(documents)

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
    train, train_rows, train_names = _examples(source, source_labels)
    test, test_rows, test_names = _examples(target, target_labels)
    if train.shape[1] != test.shape[1]:
        raise ValueError(f"The languages must have the same topics, but have {train.shape[1]} and {test.shape[1]}.")
    _, members = _memberships(train_names + test_names)
    train_classes, test_classes = np.split(members.indices, [len(train_rows)])
    train_fold, test_fold = _folds(pairs, len(train), len(test))
    answers = np.full(len(test), -1)
    for fold in np.unique(test_fold):
        kept = train_fold[train_rows] != fold
        if kept.any():
            examples, classes, asked = train[train_rows[kept]], train_classes[kept], test[test_fold == fold]
            answers[test_fold == fold] = (
                _ridge(np.sqrt(examples), classes, np.sqrt(asked))
                if classifier is None
                else classifier.fit(examples, classes).predict(asked)
            )
    tested = len(np.unique(test_rows))
    right = (answers[test_rows] == test_classes).sum()
    return Transfer(float(right / tested), float(np.bincount(test_classes).max() / tested))


def _folds(pairs: tuple[Sequence[Hashable], ...] | None, sources: int, targets: int) -> tuple[np.ndarray, np.ndarray]:
    """The fold that leaves out each source document (-1 for none), and the one that tests each target document."""
    source_keys, target_keys = pairs or ([None] * sources, [None] * targets)
    if (len(source_keys), len(target_keys)) != (sources, targets):
        raise ValueError("pairs needs a key or None for each source document and for each target document.")
    translated = set(target_keys) - {None}
    both = dict.fromkeys(key for key in source_keys if key in translated)
    folds = {key: number % FOLDS for number, key in enumerate(both)}
    return np.array([folds.get(key, -1) for key in source_keys]), np.array([folds.get(key, 0) for key in target_keys])


def _ridge(examples: np.ndarray, classes: np.ndarray, asked: np.ndarray) -> np.ndarray:
    """Least squares for each class against the rest, with an intercept and a penalty of 1."""
    known, numbers = np.unique(classes, return_inverse=True)
    centre = examples.mean(axis=0)
    centred = examples - centre
    gram = centred.T @ centred + np.eye(len(centre))
    weights = np.linalg.solve(gram, (_one_hot(numbers, len(known)).T @ centred).T)
    return known[((asked - centre) @ weights + np.bincount(numbers) / len(numbers)).argmax(axis=1)]


def _examples(mixtures: ArrayLike, labels: Labels) -> tuple[np.ndarray, np.ndarray, list[Hashable]]:
    """The mixtures, and a document's row and a label for each label of each document."""
    table = shares(weight_table(mixtures, "mixtures"))
    if len(labels) != len(table):
        raise ValueError(f"There are {len(labels)} labels for {len(table)} documents. Use None where there is none.")
    examples = [(row, label) for row, given in enumerate(labels) for label in label_list(given)]
    if not examples:
        raise ValueError("No document has a label.")
    return table, np.array([row for row, _ in examples]), [label for _, label in examples]


def _memberships(names: list[Hashable]) -> tuple[list[Hashable], sparse.csr_matrix]:
    categories = sorted(dict.fromkeys(names), key=str)
    numbers = {name: number for number, name in enumerate(categories)}
    return categories, _one_hot(np.array([numbers[name] for name in names]), len(categories))


def _one_hot(columns: np.ndarray, width: int) -> sparse.csr_matrix:
    return sparse.csr_matrix((np.ones(len(columns)), columns, np.arange(len(columns) + 1)), (len(columns), width))


def _entropy(counts: np.ndarray) -> float:
    return entr(counts / counts.sum()).sum()
