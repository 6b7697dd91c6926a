"""IndexView: one direction of an index, with the interface of gensim's similarity classes."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from numbers import Number
from typing import TYPE_CHECKING, Any

import numpy as np
from gensim.interfaces import SimilarityABC

from ..text import Document

if TYPE_CHECKING:
    from .index import CrossLanguageIndex


class IndexView(SimilarityABC):
    """The `target` documents of an index, for queries in `language`. Made by `CrossLanguageIndex.view`.

    `view[query]` is an array with a score for each document or, if `num_best` is set, a list of the best
    (position, score). A corpus gives one such result for each of its documents. A query is a string, a list of
    tokens, a bag of words or a Document; a list of strings is always one document's tokens.
    """

    def __init__(self, index: "CrossLanguageIndex", language: str, target: str, num_best: int | None) -> None:
        self.index, self.language, self.target, self.num_best = index, language, target, num_best

    def __len__(self) -> int:
        return len(self.index.ids(self.target))

    def __getitem__(self, query: Any) -> Any:
        if self.num_best is None:
            return self.get_similarities(query)
        several, documents = _as_corpus(query)
        results = []
        for queries in self.index._queries(documents, self.language, self.target):
            ranked = self.index._ranked(self.language, self.target, queries, self.num_best)
            rows = zip(ranked.positions.tolist(), ranked.similarities.tolist(), strict=True)
            results += [[found for found in zip(*row, strict=True) if found[0] >= 0] for row in rows]
        return results if several else results[0]

    def get_similarities(self, query: Any) -> np.ndarray:
        """The score of every document, with a row for each query of a corpus."""
        several, documents = _as_corpus(query)
        batches = self.index._queries(documents, self.language, self.target)
        scores = np.vstack([self.index._scores(self.language, self.target, queries) for queries in batches])
        return scores if several else scores[0]

    def __iter__(self) -> Iterator[Any]:
        raise ValueError("To compare every document with the other language, call match(source, target) on the index.")

    def save(self, *args: Any, **options: Any) -> None:
        raise ValueError("Save the index, with view.index.save(path), and make the view again after loading it.")


def _as_corpus(query: Any) -> tuple[bool, Iterable[Any]]:
    """Whether a query is several documents, and those documents."""
    if isinstance(query, str | Document) or not isinstance(query, Iterable):
        return False, [query]
    items = iter(query)
    head = list(islice(items, 1))
    first = head[0] if head else ""
    is_entry = isinstance(first, tuple | list) and len(first) == 2 and isinstance(first[0], Number)
    return (False, [[*head, *items]]) if is_entry or isinstance(first, str) else (True, chain(head, items))
