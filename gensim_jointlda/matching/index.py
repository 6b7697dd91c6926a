"""CrossLanguageIndex: documents in several languages, searched from any of them."""

import copy
import datetime
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from itertools import combinations
from typing import Any, Literal

import numpy as np

from ..common.atomic import FilePath
from ..common.progress import progress_bar
from ..models import JointLdaModel
from ..models.settings import find_language, number, whole, worker_count
from . import knowledge, storage
from .assignment import Neighbours
from .collection import Collection
from .comparison import Comparison
from .explanation import explain
from .features import TOPIC, Lexicon
from .inputs import Key, check_dated, read_batches, two_languages, window_days
from .results import Explanation, Match, Pair
from .search import CANDIDATES, Search, Settings, checked_weights
from .view import IndexView

DEFAULT_THRESHOLD = 0.85
NO_PAIRS = np.zeros((0, 2), np.int32)


class CrossLanguageIndex:
    """Finds the documents of one language that say the same as a document of another.

    Similarity combines words linked by the model's dictionary, headlines, numbers and dates, shared topics and
    length, with a correction for documents that are close to everything. When the index holds documents in both
    languages, it learns further links from its confident matches. It does so at the first search after documents
    were added, so add them in batches.

    Parameters
    ----------
    model
        A trained model. It prepares raw text, and gives the dictionary and the topics. The index keeps it as it is
        now: later updates do not reach it.
    window
        Match only documents published at most this many days apart. One without a date can match any.
    weights
        The weights of any of the signals `words`, `headlines`, `numbers`, `topics` and `length`. See also `fit`.
    learn
        Whether to learn links from confident matches.
    workers
        Threads for searching; all cores by default. Results do not depend on it.
    progress
        Whether to show progress bars. By default one appears after two seconds.
    """

    def __init__(
        self,
        model: JointLdaModel,
        *,
        window: float | datetime.timedelta | None = None,
        weights: Mapping[str, float] | None = None,
        learn: bool = True,
        workers: int | None = None,
        progress: bool | None = None,
    ) -> None:
        if not isinstance(model, JointLdaModel):
            raise ValueError(f"An index needs a trained JointLdaModel, not {model!r:.60}.")
        self.model, self._learn = copy.copy(model), learn
        self._settings = Settings(checked_weights(weights or {}), window_days(window), worker_count(workers), progress)
        self._lexicon = Lexicon(f"{TOPIC}{topic}" for topic in range(model.num_topics))
        self._parts: dict[str, list[Collection]] = {}
        self._positions: dict[str, dict[Key, int]] = {}
        self._known: dict[tuple[str, str], np.ndarray] = {}
        self._comparisons: dict[tuple[str, str], Comparison] = {}
        self._top_words: dict[int, str] = {}

    @property
    def languages(self) -> tuple[str, ...]:
        """The languages that have documents."""
        return tuple(language for language in self.model.languages if language in self._parts)

    @property
    def weights(self) -> dict[str, float]:
        """The weight of each signal. They sum to 1."""
        return dict(self._settings.weights)

    def ids(self, language: str) -> list[Key]:
        """The ids of a language's documents, in the order in which they were added."""
        return list(self._positions[self._indexed(language)])

    def __len__(self) -> int:
        return sum(map(len, self._positions.values()))

    def __repr__(self) -> str:
        sizes = ", ".join(f"{len(self._positions[language]):,} {language}" for language in self.languages)
        return f"<CrossLanguageIndex: {sizes or 'no'} documents>"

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
        language = self._modelled(language)
        taken = self._positions.get(language, {})
        with progress_bar(None, f"Indexing {language}", " documents", show=self._settings.progress) as bar:
            parts = []
            for part in self._encode(documents, language, taken, None, id=ids, title=titles, date=dates):
                parts.append(part)
                bar.update(len(part))
        self._extend(language, parts)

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
        """The `topn` best matches of one document, which need not be in the index.

        They come from the `target` language; by default from every other language that has documents.
        """
        language, topn = self._modelled(language), whole("topn", topn, 1)
        found = []
        for other in self._targets(language, target):
            (queries,) = self._queries([document], language, other, title=[title], date=[date])
            found += next(self._matches(language, other, queries, self._ranked(language, other, queries, topn)))
        return sorted(found, key=lambda match: -match.score)[:topn]

    def view(self, language: str, target: str | None = None, num_best: int | None = None) -> IndexView:
        """A gensim similarity index over the `target` documents, for queries in `language`: `view[bow]`."""
        language = self._modelled(language)
        targets = self._targets(language, target)
        if len(targets) > 1:
            raise ValueError(f"The index has documents in {', '.join(targets)}. Choose one with target=.")
        return IndexView(self, language, targets[0], None if num_best is None else whole("num_best", num_best, 1))

    def match(self, source: str, target: str, topn: int = 5) -> Iterator[tuple[Key, list[Match]]]:
        """Each `source` document's id and its `topn` best matches in `target`, in order and with no threshold.

        Unlike in `query`, documents compete: of two close candidates, one that another document fits better comes
        second. No document is assumed to have a counterpart.
        """
        source, target = two_languages(self._indexed(source), self._indexed(target))
        topn = whole("topn", topn, 1)
        comparison, side = self._comparison(source, target)
        queries = comparison.sides[side]
        neighbours = (
            comparison.neighbours[side] if topn <= CANDIDATES else comparison.search(side).neighbours(queries, topn)
        )
        ranked = neighbours.corrected(comparison.crowding[1 - side] / 2 + comparison.prices[1 - side], topn)
        return zip(queries.ids, self._matches(source, target, queries, ranked), strict=True)

    def pairs(self, source: str, target: str, threshold: float | None = None) -> list[Pair]:
        """A comparable corpus: one-to-one pairs, the surest first. A document with no counterpart stays unpaired.

        A pair's score is its confidence, from 0 to 1, and reaches `threshold`, which is 0.85 by default.
        """
        source, target = two_languages(self._indexed(source), self._indexed(target))
        least = DEFAULT_THRESHOLD if threshold is None else number("threshold", threshold, 1)
        comparison, side = self._comparison(source, target)
        queries, search, edges = comparison.sides[side], comparison.search(side), comparison.pairs()
        edges = edges.take(edges.values >= least)
        return [
            Pair(queries.ids[row], search.documents.ids[other], score, self._explainer(search, queries, row, other))
            for row, other, score in zip(*(edges[column].tolist() for column in (side, 1 - side, 2)), strict=True)
        ]

    def fit(self, pairs: Iterable[tuple[Key, Key]], source: str, target: str) -> dict[str, float]:
        """Fit the weights to known (source id, target id) pairs of indexed documents, and return them.

        The index also learns links from these pairs. They replace those of an earlier call for these languages.
        """
        source, target = two_languages(self._indexed(source), self._indexed(target))
        rows = []
        for pair in pairs:
            try:
                first, second = pair
                rows.append((self._positions[source][first], self._positions[target][second]))
            except (KeyError, TypeError, ValueError):
                raise ValueError(
                    f"{pair!r:.80} is not the id of a document in {source!r} and the id of one in {target!r}. "
                    "Add the documents before fitting."
                ) from None
        if not rows:
            raise ValueError("Fitting needs at least one pair of documents.")
        comparison, side = self._comparison(source, target)
        known = np.unique(np.array(rows, np.int32)[:, [side, 1 - side]], axis=0)
        self._settings = self._settings._replace(weights=comparison.fitted_weights(known))
        self._known[self._ordered(source, target)] = known
        self._comparisons = {}
        return self.weights

    def save(self, path: FilePath) -> None:
        """Write one file, with the model and all that has been learned, so that a loaded index answers at once."""
        for languages in combinations(self.model.languages, 2):
            if any(language in self._parts for language in languages):
                self._comparison(*languages)
        collections = {language: self._collection(language) for language in self.languages}
        state = self.model, self._settings, self._learn, self._lexicon, collections, self._known, self._comparisons
        storage.write(path, storage.State(*state))

    @classmethod
    def load(
        cls, path: FilePath, mmap: Literal["r", "c"] | None = None, *, workers: int | None = None
    ) -> "CrossLanguageIndex":
        """Read a saved index. With `mmap="r"`, processes share its arrays; documents can still be added."""
        state = storage.read(path, mmap, worker_count(workers))
        index = cls(state.model, learn=state.learn)
        for language, collection in state.collections.items():
            index._extend(language, [collection])
        index._settings, index._lexicon = state.settings, state.lexicon
        index._known, index._comparisons = state.known, state.comparisons
        return index

    def _modelled(self, language: str) -> str:
        return find_language(language, self.model.languages)

    def _indexed(self, language: str) -> str:
        return find_language(language, self.languages, "index")

    def _targets(self, language: str, target: str | None) -> list[str]:
        if target is not None:
            return [self._indexed(target)]
        return [other for other in self.languages if other != language] or [self._indexed(language)]

    def _ordered(self, source: str, target: str) -> tuple[str, str]:
        ahead = self.model.languages.index(source) <= self.model.languages.index(target)
        return (source, target) if ahead else (target, source)

    def _encode(
        self, documents: Iterable[Any], language: str, taken: Mapping[Key, int], width: int | None, **columns: Any
    ) -> Iterator[Collection]:
        for batch in read_batches(documents, language, self.model.view(language).id2word, taken, **columns):
            yield Collection.encode(batch, self.model, language, self._lexicon, width)

    def _queries(self, documents: Iterable[Any], source: str, target: str, **columns: Any) -> Iterator[Collection]:
        # The comparison comes first, since it numbers the dictionary's words.
        width = self._comparison(source, target)[0].links.weights.shape[0]
        for queries in self._encode(documents, source, {}, width, **columns):
            check_dated(queries.days, self._settings.window, "the query")
            yield queries

    def _extend(self, language: str, parts: list[Collection]) -> None:
        for part in parts:
            self._parts.setdefault(language, []).append(part)
            positions = self._positions.setdefault(language, {})
            positions.update(zip(part.ids, range(len(positions), len(positions) + len(part)), strict=True))
            self._comparisons = {}

    def _collection(self, language: str) -> Collection:
        parts = self._parts.get(language) or [Collection.empty(self.model.num_topics)]
        if len(parts) > 1:
            parts[:] = [Collection.joined(parts)]
        return parts[0]

    def _comparison(self, source: str, target: str) -> tuple[Comparison, int]:
        """The comparison of two languages, and the side of it that `source` is on."""
        languages = self._ordered(source, target)
        if languages not in self._comparisons:
            sides = [self._collection(language) for language in languages]
            for language, side in zip(languages, sides, strict=True):
                check_dated(side.days, self._settings.window, f"any document in {language!r}")
            entries = knowledge.dictionary_entries(self.model, *languages, self._lexicon)
            usage = [knowledge.usage(self.model, languages[side], sides[side], self._lexicon) for side in (0, 1)]
            known = self._known.get(languages, NO_PAIRS)
            self._comparisons[languages] = Comparison.learn(sides, entries, usage, known, self._settings, self._learn)
        return self._comparisons[languages], int(source != languages[0])

    def _ranked(self, source: str, target: str, queries: Collection, topn: int) -> Neighbours:
        comparison, side = self._comparison(source, target)
        neighbours = comparison.search(side).neighbours(queries, max(topn, CANDIDATES))
        return neighbours.corrected(comparison.crowding[1 - side] / 2, topn)

    def _scores(self, source: str, target: str, queries: Collection) -> np.ndarray:
        """Queries by all the target documents. One outside the window scores minus infinity."""
        comparison, side = self._comparison(source, target)
        search = comparison.search(side)
        own = search.neighbours(queries, CANDIDATES).crowding()
        return search.all_similarities(queries) - comparison.crowding[1 - side] / 2 - own[:, None] / 2

    def _matches(self, source: str, target: str, queries: Collection, ranked: Neighbours) -> Iterator[list[Match]]:
        comparison, side = self._comparison(source, target)
        search = comparison.search(side)
        return (
            [
                Match(search.documents.ids[position], score, target, self._explainer(search, queries, row, position))
                for position, score in zip(positions.tolist(), scores.tolist(), strict=True)
                if position >= 0
            ]
            for row, (positions, scores) in enumerate(zip(*ranked, strict=True))
        )

    def _explainer(self, search: Search, queries: Collection, row: int, position: int) -> "partial[Explanation]":
        return partial(explain, search, queries, row, position, self._lexicon, self._topic_name)

    def _topic_name(self, topic: int) -> str:
        if topic not in self._top_words:
            rows = self.model.show_concepts(topic, 3)
            self._top_words[topic] = ", ".join("|".join(words.values()) for words, _ in rows)
        return self.model.topic_names[topic] or self._top_words[topic]
