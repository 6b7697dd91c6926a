"""Indexes documents in several languages, to be searched from any of them."""

import datetime
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from itertools import combinations, count
from typing import Any

import numpy as np

from ..common.options import find_language, number, whole, worker_count
from ..common.progress import progress_bar
from ..text.collecting import uncollected
from ..topics.result import Result
from ..topics.top_words import top_concepts
from . import links
from .assignment import Neighbours
from .explanation import Explanation, Match, Pair, explain
from .features import TOPIC, Collection, FeatureTable
from .inputs import Key, check_dated, read_batches, two_languages, window_days
from .language_pair import LanguagePair
from .search import Search, SearchOptions, checked_weights
from .storage import IndexState

DEFAULT_THRESHOLD = 0.85
NO_PAIRS = np.zeros((0, 2), np.int32)


class DocumentIndex:
    """Matches documents with a result of training. `CrossLanguageIndex` adds the model, and documents the options."""

    def __init__(
        self,
        result: Result,
        *,
        window: float | datetime.timedelta | None = None,
        weights: Mapping[str, float] | None = None,
        learn: bool = True,
        workers: int | None = None,
        progress: bool | None = None,
    ) -> None:
        self.result = result
        options = SearchOptions(checked_weights(weights or {}), window_days(window), worker_count(workers), progress)
        self._top_words: dict[int, str] = {}
        self.state = IndexState(options, learn, FeatureTable(f"{TOPIC}{topic}" for topic in range(result.num_topics)))

    @property
    def state(self) -> IndexState:
        """This is all that the index knows, with every language compared, so that it answers at once when saved."""
        for languages in combinations(self.result.languages, 2):
            if any(language in self._positions for language in languages):
                self._comparison(*languages)
        self._join()
        return self._state

    @state.setter
    def state(self, state: IndexState) -> None:
        self._state = state
        self._added: dict[str, list[Collection]] = {}
        self._positions = {name: dict(zip(own.ids, count())) for name, own in state.collections.items()}

    @property
    def languages(self) -> tuple[str, ...]:
        """These are the languages that have documents."""
        return tuple(language for language in self.result.languages if language in self._positions)

    @property
    def weights(self) -> dict[str, float]:
        """These are the weights of the signals, which sum to 1."""
        return dict(self._state.options.weights)

    def ids(self, language: str) -> list[Key]:
        """List the ids of a language's documents, in the order in which they were added."""
        return list(self._positions[self._indexed(language)])

    def __len__(self) -> int:
        return sum(map(len, self._positions.values()))

    def __repr__(self) -> str:
        sizes = ", ".join(f"{len(self._positions[language]):,} {language}" for language in self.languages)
        return f"<{type(self).__name__}: {sizes or 'no'} documents>"

    def add_documents(
        self,
        documents: Iterable[Any],
        language: str,
        *,
        ids: Iterable[Key] | None = None,
        titles: Iterable[Any] | None = None,
        dates: Iterable[Any] | None = None,
    ) -> None:
        """Add strings, lists of tokens, bags of words or Documents. They are streamed, and their text is not kept.

        `ids`, `titles` and `dates` have one item per document; a Document brings its own. The default id is the
        document's position in its language. If a document is refused, none is added.
        """
        language = self.result.language(language)
        taken = self._positions.get(language, {})
        with progress_bar(None, f"Indexing {language}", " documents", show=self._state.options.progress) as bar:
            parts = []
            for part in self._encode(documents, language, taken, None, id=ids, title=titles, date=dates):
                parts.append(part)
                bar.update(len(part))
        for part in parts:
            self._added.setdefault(language, []).append(part)
            positions = self._positions.setdefault(language, {})
            positions.update(zip(part.ids, count(len(positions))))
            self._state.comparisons = {}

    def query(
        self,
        document: Any,
        language: str,
        *,
        target: str | None = None,
        topn: int = 10,
        title: Any = None,
        date: Any = None,
    ) -> list[Match]:
        """Return the `topn` best matches of one document, which need not be in the index.

        They come from the `target` language; by default from every other language that has documents.
        """
        language, topn = self.result.language(language), whole("topn", topn, 1)
        found = []
        for other in self.targets(language, target):
            (queries,) = self._queries([document], language, other, title=[title], date=[date])
            pair, side = self._comparison(language, other)
            found += next(self._matches(pair.search(side), other, queries, pair.ranked(side, queries, topn)))
        return sorted(found, key=lambda match: -match.score)[:topn]

    def best_positions(self, documents: Iterable[Any], source: str, target: str, topn: int) -> Iterator[Neighbours]:
        """For each batch of queries, yield the (queries, topn) positions and scores of the best `target` documents."""
        pair, side = self._comparison(source := self.result.language(source), target := self._indexed(target))
        return (pair.ranked(side, queries, topn) for queries in self._queries(documents, source, target))

    def all_scores(self, documents: Iterable[Any], source: str, target: str) -> np.ndarray:
        """Return the (queries, `target` documents) scores. A document outside the window scores minus infinity."""
        pair, side = self._comparison(source := self.result.language(source), target := self._indexed(target))
        return np.vstack([pair.scores(side, queries) for queries in self._queries(documents, source, target)])

    def match(self, source: str, target: str, topn: int = 5) -> Iterator[tuple[Key, list[Match]]]:
        """Yield each `source` document's id and its `topn` best matches in `target`, in order and with no threshold.

        Unlike in `query`, documents compete: of two close candidates, one that another document fits better comes
        second. No document is assumed to have a counterpart.
        """
        source, target = two_languages(self._indexed(source), self._indexed(target))
        topn = whole("topn", topn, 1)
        pair, side = self._comparison(source, target)
        found = self._matches(pair.search(side), target, pair.sides[side], pair.competing(side, topn))
        return zip(pair.sides[side].ids, found, strict=True)

    def pairs(self, source: str, target: str, threshold: float | None = None) -> list[Pair]:
        """Build a comparable corpus of one-to-one pairs, the surest first. A document may stay unpaired.

        A pair's score is its confidence, from 0 to 1, and reaches `threshold`, which is 0.85 by default.
        """
        source, target = two_languages(self._indexed(source), self._indexed(target))
        least = DEFAULT_THRESHOLD if threshold is None else number("threshold", threshold, 1)
        pair, side = self._comparison(source, target)
        queries, search, candidates = pair.sides[side], pair.search(side), pair.pairs()
        candidates, explainer = candidates.take(candidates.values >= least), self._explainer(search, queries)
        return [
            Pair(queries.ids[row], search.documents.ids[other], score, partial(explainer, row, other))
            for row, other, score in zip(*(candidates[column].tolist() for column in (side, 1 - side, 2)), strict=True)
        ]

    def fit(self, pairs: Iterable[tuple[Key, Key]], source: str, target: str) -> dict[str, float]:
        """Fit the weights to known (source id, target id) pairs of indexed documents, and return them.

        The index also learns links from these pairs. They replace those of an earlier call for these languages.
        """
        source, target = two_languages(self._indexed(source), self._indexed(target))
        rows = []
        for ids in pairs:
            try:
                first, second = ids
                rows.append((self._positions[source][first], self._positions[target][second]))
            except (KeyError, TypeError, ValueError):
                raise ValueError(
                    f"{ids!r:.80} is not the id of a document in {source!r} and the id of one in {target!r}. "
                    "Add the documents before fitting."
                ) from None
        if not rows:
            raise ValueError("Fitting needs at least one pair of documents.")
        pair, side = self._comparison(source, target)
        known = np.unique(np.array(rows, np.int32)[:, [side, 1 - side]], axis=0)
        self._state.options = self._state.options._replace(weights=pair.fitted_weights(known))
        self._state.known[self._ordered(source, target)] = known
        self._state.comparisons = {}
        return self.weights

    def targets(self, language: str, target: str | None = None) -> list[str]:
        """List the languages that a query in `language` searches: `target`, or else the others that have documents."""
        if target is not None:
            return [self._indexed(target)]
        own = self.result.language(language)
        return [other for other in self.languages if other != own] or [self._indexed(own)]

    def _indexed(self, language: str) -> str:
        return find_language(language, self.languages, "index")

    def _ordered(self, source: str, target: str) -> tuple[str, str]:
        order = list(self.result.languages)
        return (source, target) if order.index(source) <= order.index(target) else (target, source)

    def _encode(
        self, documents: Iterable[Any], language: str, taken: Mapping[Key, int], width: int | None, **columns: Any
    ) -> Iterator[Collection]:
        for batch in read_batches(documents, language, self.result.part(language).dictionary, taken, **columns):
            with uncollected():
                collection = Collection.encode(batch, self.result, language, self._state.table, width)
            yield collection

    def _queries(self, documents: Iterable[Any], source: str, target: str, **columns: Any) -> Iterator[Collection]:
        # The comparison comes first, since it numbers the dictionary's words.
        width = self._comparison(source, target)[0].links.weights.shape[0]
        for queries in self._encode(documents, source, {}, width, **columns):
            check_dated(queries.days, self._state.options.window, "the query")
            yield queries

    def _join(self) -> None:
        """Join the batches that were added. This waits for a search, so that adding does not copy the index."""
        collections = self._state.collections
        for language in list(self._added):
            earlier = [collections[language]] if language in collections else []
            collections[language] = Collection.joined(earlier + self._added[language])
            del self._added[language]

    def _comparison(self, source: str, target: str) -> tuple[LanguagePair, int]:
        """Return two languages' documents and links, and the side that `source` is on."""
        languages, state = self._ordered(source, target), self._state
        if languages not in state.comparisons:
            self._join()
            sides = [state.collections.get(name) or Collection.empty(self.result.num_topics) for name in languages]
            for language, side in zip(languages, sides, strict=True):
                check_dated(side.days, state.options.window, f"any document in {language!r}")
            entries = links.dictionary_entries(self.result, *languages, state.table)
            use = [links.feature_use(self.result, languages[side], sides[side], state.table) for side in (0, 1)]
            known = state.known.get(languages, NO_PAIRS)
            state.comparisons[languages] = LanguagePair.learn(sides, entries, use, known, state.options, state.learn)
        return state.comparisons[languages], int(source != languages[0])

    def _matches(self, search: Search, target: str, queries: Collection, ranked: Neighbours) -> Iterator[list[Match]]:
        ids, explainer = search.documents.ids, self._explainer(search, queries)
        for row, (positions, scores) in enumerate(zip(*ranked, strict=True)):
            yield [
                Match(ids[position], score, target, partial(explainer, row, position))
                for position, score in zip(positions.tolist(), scores.tolist(), strict=True)
                if position >= 0
            ]

    def _explainer(self, search: Search, queries: Collection) -> Callable[[int, int], Explanation]:
        return partial(explain, search, queries, self._state.table, self._topic_name)

    def _topic_name(self, topic: int) -> str:
        if topic not in self._top_words:
            rows = top_concepts(self.result, topic, 3)
            self._top_words[topic] = ", ".join("|".join(words.values()) for words, _ in rows)
        return (self.result.topic_names and self.result.topic_names[topic]) or self._top_words[topic]
