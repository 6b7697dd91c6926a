"""Learns the links between two languages' documents, and ranks and pairs those documents."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy import sparse, special

from . import assignment, links
from .assignment import CandidatePairs, Neighbours
from .features import Collection, widened
from .links import FeatureLinks, FeatureUse
from .search import CANDIDATES, DEFAULT_WEIGHTS, SIGNALS, Search, SearchOptions

LEARNING_ROUNDS = 2
LEARNING_LEAD = 0.15  # To be learned from, a pair must lead its rivals by this share of its similarity.
NEARLY_ALL = 0.9  # With this share of the documents paired, another round would add little.
LEARNING_DOCUMENTS = 3000
LEARNING_CELLS = 200_000_000  # A round counts at most this many pairs of features.
FIT_SHARPNESS, FIT_CAUTION = 30, 20  # These scale the softmax of `fitted_weights` and its pull to the defaults.


class LanguagePair:
    """Holds two collections, called sides 0 and 1, and the links between their features. A side may be empty."""

    def __init__(self, sides: Sequence[Collection], linked: FeatureLinks, options: SearchOptions) -> None:
        self.sides, self.links, self.options = sides, linked, options
        self._searches: dict[int, Search] = {}
        self.both_filled = all(map(len, sides)) and sides[0] is not sides[1]

    @classmethod
    def learn(
        cls,
        sides: Sequence[Collection],
        entries: sparse.csr_array,
        use: Sequence[FeatureUse],
        known: np.ndarray,
        options: SearchOptions,
        explore: bool,
    ) -> "LanguagePair":
        """Start from the dictionary's `entries`, and learn from the (n, 2) `known` pairs.

        With `explore`, it also learns from the pairs that it finds with confidence (self-training).
        """
        given = links.plausible(entries, use[0], use[1], topics=sides[0].topics.shape[1])
        pair = cls(sides, links.weighted(given, *use), options)
        for _ in range((LEARNING_ROUNDS if explore else 1) if pair.both_filled else 0):
            found = pair._confident() if explore else known[:0]
            unclaimed = ~(np.isin(found[:, 0], known[:, 0]) | np.isin(found[:, 1], known[:, 1]))
            pairs = np.concatenate([known, found[unclaimed]])
            sizes = [np.diff(side.fields["words"].indptr)[pairs[:, n]].astype(float) for n, side in enumerate(sides)]
            pairs = pairs[np.cumsum(sizes[0] * sizes[1]) <= LEARNING_CELLS]
            if len(pairs) < 2:
                break
            paired = (widened(side.words_alone(pairs[:, n]), given.shape[0]) for n, side in enumerate(sides))
            pair = cls(sides, links.weighted(links.learned(given, *paired), *use), options)
            if len(found) >= NEARLY_ALL * min(*map(len, sides), LEARNING_DOCUMENTS):
                break
        return pair

    def search(self, side: int) -> Search:
        """Return the search for queries in the language of `side`."""
        if side not in self._searches:
            weights = self.links.weights.T.tocsr() if side else self.links.weights
            masses = self.links.masses[side], self.links.masses[1 - side]
            self._searches[side] = Search(weights, masses, self.sides[1 - side], self.options)
        return self._searches[side]

    @cached_property
    def neighbours(self) -> list[Neighbours]:
        return [self.search(side).neighbours(self.sides[side], CANDIDATES) for side in (0, 1)]

    @cached_property
    def hubness(self) -> list[np.ndarray]:
        """This is each document's mean similarity to its neighbours or, if it has none, to an average document."""
        if not self.both_filled:
            return [self.search(other).expected_similarities(self.links.rates[other]) for other in (1, 0)]
        return [neighbours.hubness() for neighbours in self.neighbours]

    @cached_property
    def prices(self) -> tuple[np.ndarray, np.ndarray]:
        return assignment.prices(*self.neighbours)

    def ranked(self, side: int, queries: Collection, topn: int) -> Neighbours:
        """Rank the other side's documents by CSLS, for queries in the language of `side`."""
        return self.search(side).neighbours(queries, max(topn, CANDIDATES)).csls(self.hubness[1 - side] / 2, topn)

    def scores(self, side: int, queries: Collection) -> np.ndarray:
        """Return CSLS between the queries and all of the other side, with minus infinity outside the window."""
        own = self.search(side).neighbours(queries, CANDIDATES).hubness()
        return self.search(side).all_similarities(queries) - self.hubness[1 - side] / 2 - own[:, None] / 2

    def competing(self, side: int, topn: int) -> Neighbours:
        """Rank the other side for the documents of `side`, which also pay for a candidate that others want."""
        found = self.neighbours[side] if topn <= CANDIDATES else self.search(side).neighbours(self.sides[side], topn)
        return found.csls(self.hubness[1 - side] / 2 + self.prices[1 - side], topn)

    def pairs(self) -> CandidatePairs:
        """Return one-to-one pairs with their confidence, the most confident first."""
        candidates = assignment.union(*self.neighbours)
        candidates = candidates.take(candidates.values > 0)
        corrections = [hubness / 2 + price / 2 for hubness, price in zip(self.hubness, self.prices, strict=True)]
        scores = candidates.values - corrections[0][candidates.sources] - corrections[1][candidates.targets]
        chosen = candidates.take(assignment.one_to_one(candidates._replace(values=scores)))
        rated = chosen._replace(values=assignment.confidence(chosen, *self.neighbours))
        return rated.take(np.argsort(-rated.values, kind="stable"))

    def fitted_weights(self, known: np.ndarray) -> dict[str, float]:
        """Find the weights under which the `known` pairs best stand out from their documents' other candidates."""
        from scipy import optimize  # Importing it takes as long as matching a thousand documents.

        examples = []
        for side in (0, 1):
            queries, search = self.sides[side].take(known[:LEARNING_DOCUMENTS, side]), self.search(side)
            partners = known[:LEARNING_DOCUMENTS, 1 - side, None]
            rivals = search.neighbours(queries, CANDIDATES).positions
            candidates = np.hstack([partners, np.where(rivals == partners, -1, rivals)], dtype=np.int32)
            signals = search.signals(queries, candidates)
            offsets = np.where(candidates >= 0, -self.hubness[1 - side][candidates] / 2, -np.inf)
            examples.append((np.stack([signals[name] for name in SIGNALS], axis=2).astype(float), offsets))
        start = np.array([DEFAULT_WEIGHTS[name] for name in SIGNALS])

        def loss(weights: np.ndarray) -> float:
            scores = (FIT_SHARPNESS * (signals @ weights + offsets) for signals, offsets in examples)
            surprise = -sum(special.log_softmax(score, axis=1)[:, 0].sum() for score in scores)
            return (surprise + FIT_CAUTION * ((weights - start) ** 2).sum()) / len(known)

        whole = {"type": "eq", "fun": lambda weights: weights.sum() - 1}
        fit = optimize.minimize(loss, start, method="SLSQP", bounds=[(0, 1)] * len(start), constraints=whole)
        return dict(zip(SIGNALS, fit.x.clip(0).tolist(), strict=True))

    def _confident(self) -> np.ndarray:
        """Find (n, 2) mutual best matches that stand out, the best first, in a sample of the smaller side."""
        side = int(len(self.sides[1]) < len(self.sides[0]))
        size = len(self.sides[side])
        rows = np.linspace(0, size - 1, min(size, LEARNING_DOCUMENTS)).round().astype(np.intp)
        forward = self.search(side).neighbours(self.sides[side].take(rows), CANDIDATES)
        partners = forward.positions[:, 0]
        backward = self.search(1 - side).neighbours(self.sides[1 - side].take(partners.clip(0)), CANDIDATES)
        mutual = (partners >= 0) & (backward.positions[:, 0] == rows)
        rivals = (forward.similarities[:, 1] + backward.similarities[:, 1]) / 2
        leads = 1 - rivals / np.maximum(forward.similarities[:, 0], 1e-9)
        order = np.argsort(-leads, kind="stable")
        order = order[(mutual & (leads >= LEARNING_LEAD))[order]]
        return np.stack([partners[order], rows[order]] if side else [rows[order], partners[order]], axis=1)
