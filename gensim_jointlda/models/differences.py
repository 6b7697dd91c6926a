"""The distances between two models' topics, as `LdaModel.diff` defines them."""

from collections.abc import Sequence

import numpy as np
from gensim.models import LdaModel
from scipy import sparse

DISTANCES = ("kullback_leibler", "hellinger", "jaccard", "jensen_shannon")
# Below this, a distance is rounding error.
NEGLIGIBLE = 1e-8


def diff(
    model: LdaModel,
    other: LdaModel,
    distance: str = "kullback_leibler",
    num_words: int = 100,
    n_ann_terms: int = 10,
    diagonal: bool = False,
    annotation: bool = True,
    normed: bool = True,
) -> tuple[np.ndarray, np.ndarray | None]:
    """gensim's distances. Its annotations are words in hash order; these are the likeliest words."""
    if distance not in DISTANCES:
        raise ValueError(f"distance must be one of {', '.join(DISTANCES)}, not {distance!r}.")
    if not isinstance(other, LdaModel):
        raise ValueError(f"diff compares with another LdaModel, not with {type(other).__name__}.")
    if diagonal and model.num_topics != other.num_topics:
        raise ValueError(f"diagonal=True needs equal numbers of topics, not {model.num_topics} and {other.num_topics}.")
    ours, theirs = (_top_words(one, num_words) if annotation or distance == "jaccard" else [] for one in (model, other))
    distances = _jaccard(ours, theirs) if distance == "jaccard" else _between_topics(model, other, distance, diagonal)
    distances = np.diag(distances).copy() if diagonal and distances.ndim == 2 else distances
    distances[distances < NEGLIGIBLE] = 0
    if normed and distances.any():
        distances /= distances.max()
    if not annotation:
        return distances, None
    words = np.empty(distances.shape, object)
    for cell in np.ndindex(words.shape):
        words[cell] = _shared_and_not(ours[cell[0]], theirs[cell[-1]], n_ann_terms)
    return distances, words


def _top_words(model: LdaModel, topn: int) -> list[dict[str, float]]:
    return [dict(model.show_topic(topic, topn)) for topic in range(model.num_topics)]


def _jaccard(ours: Sequence[dict[str, float]], theirs: Sequence[dict[str, float]]) -> np.ndarray:
    numbers: dict[str, int] = {}
    words = [numbers.setdefault(word, len(numbers)) for topic in (*ours, *theirs) for word in topic]
    sizes = np.array([len(topic) for topic in (*ours, *theirs)])
    has = sparse.csr_array((np.ones(len(words)), words, np.r_[0, np.cumsum(sizes)]), (len(sizes), len(numbers)))
    shared = (has[: len(ours)] @ has[len(ours) :].T).toarray()
    return 1 - shared / np.maximum(sizes[: len(ours), None] + sizes[len(ours) :] - shared, 1)


def _between_topics(model: LdaModel, other: LdaModel, distance: str, diagonal: bool) -> np.ndarray:
    p, q = (np.maximum(one.get_topics(), np.finfo(np.float32).tiny, dtype=float) for one in (model, other))
    if p.shape[1] != q.shape[1] or not _same_words(model, other):
        raise ValueError(f"The models have different vocabularies, so {distance} is undefined. Use distance='jaccard'.")
    p, q = p / p.sum(axis=1, keepdims=True), q / q.sum(axis=1, keepdims=True)
    if distance == "kullback_leibler":
        distances = -_entropies(p)[:, None] - p @ np.log(q).T
    elif distance == "hellinger":
        squares = 1 - np.sqrt(p) @ np.sqrt(q).T
        distances = np.sqrt(squares * (squares > 1e-12))
    elif diagonal:
        distances = _entropies((p + q) / 2) - (_entropies(p) + _entropies(q)) / 2
    else:
        mixed = np.array([_entropies((row + q) / 2) for row in p])
        distances = mixed - (_entropies(p)[:, None] + _entropies(q)) / 2
    return distances


def _entropies(rows: np.ndarray) -> np.ndarray:
    return -np.einsum("ij,ij->i", rows, np.log(rows))


def _same_words(model: LdaModel, other: LdaModel) -> bool:
    """A model that was given no words calls each by its id, and is taken on trust."""
    if model.id2word is None or other.id2word is None:
        return True
    spellings = ((model.id2word.get(n), other.id2word.get(n), str(n)) for n in range(model.num_terms))
    return all(a == b or number in (a, b) or not isinstance(b, str) for a, b, number in spellings)


def _shared_and_not(ours: dict[str, float], theirs: dict[str, float], most: int) -> list[list[str]]:
    alone = {word: p for own, rival in ((ours, theirs), (theirs, ours)) for word, p in own.items() if word not in rival}
    return [[word for word in ours if word in theirs][:most], sorted(alone, key=alone.__getitem__, reverse=True)[:most]]
