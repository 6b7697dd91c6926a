"""Everything that matching knows about two languages' documents, worked out when it is first needed."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy import optimize, sparse, special

from . import assignment, links
from .assignment import Edges, Neighbours
from .collection import Collection
from .features import widened
from .links import Links, Usage
from .search import CANDIDATES, DEFAULT_WEIGHTS, SIGNALS, Search, Settings

LEARNING_ROUNDS = 2
LEARNING_LEAD = 0.15  # The share of its similarity by which a pair must lead its rivals.
NEARLY_ALL = 0.9  # With this share of the documents paired, another round would add little.
LEARNING_DOCUMENTS = 3000
LEARNING_CELLS = 200_000_000  # Pairs of features counted in a round.
FIT_SHARPNESS = 30
FIT_CAUTION = 20


class Comparison:
    """Two collections, called sides 0 and 1, and the links between their features. A side may be empty."""

    def __init__(self, sides: Sequence[Collection], linked: Links, settings: Settings) -> None:
        self.sides, self.links, self.settings = sides, linked, settings
        self._searches: dict[int, Search] = {}
        self.both_filled = all(map(len, sides)) and sides[0] is not sides[1]

    @classmethod
    def learn(
        cls,
        sides: Sequence[Collection],
        entries: sparse.csr_array,
        usage: Sequence[Usage],
        known: np.ndarray,
        settings: Settings,
        explore: bool,
    ) -> "Comparison":
        """Start from the dictionary's `entries`, then learn from the (n, 2) `known` pairs.

        With `explore`, also from the pairs that are found with confidence.
        """
        given = links.plausible(entries, usage[0], usage[1], topics=sides[0].topics.shape[1])
        comparison = cls(sides, links.weighted(given, *usage), settings)
        for _ in range((LEARNING_ROUNDS if explore else 1) if comparison.both_filled else 0):
            found = comparison._confident() if explore else known[:0]
            unclaimed = ~(np.isin(found[:, 0], known[:, 0]) | np.isin(found[:, 1], known[:, 1]))
            pairs = np.concatenate([known, found[unclaimed]])
            sizes = [np.diff(side.fields["words"].indptr)[pairs[:, n]].astype(float) for n, side in enumerate(sides)]
            pairs = pairs[np.cumsum(sizes[0] * sizes[1]) <= LEARNING_CELLS]
            if len(pairs) < 2:
                break
            paired = (widened(side.words_alone(pairs[:, n]), given.shape[0]) for n, side in enumerate(sides))
            comparison = cls(sides, links.weighted(links.learned(given, *paired), *usage), settings)
            if len(found) >= NEARLY_ALL * min(*map(len, sides), LEARNING_DOCUMENTS):
                break
        return comparison

    def search(self, side: int) -> Search:
        """For queries in the language of `side`."""
        if side not in self._searches:
            weights = self.links.weights.T.tocsr() if side else self.links.weights
            masses = self.links.masses[side], self.links.masses[1 - side]
            self._searches[side] = Search(weights, masses, self.sides[1 - side], self.settings)
        return self._searches[side]

    @cached_property
    def neighbours(self) -> list[Neighbours]:
        return [self.search(side).neighbours(self.sides[side], CANDIDATES) for side in (0, 1)]

    @cached_property
    def crowding(self) -> list[np.ndarray]:
        """How close each document is to everything: to its neighbours or, with none, to an average document."""
        if not self.both_filled:
            return [self.search(other).expected_similarities(self.links.rates[other]) for other in (1, 0)]
        return [neighbours.crowding() for neighbours in self.neighbours]

    @cached_property
    def prices(self) -> tuple[np.ndarray, np.ndarray]:
        return assignment.prices(*self.neighbours)

    def pairs(self) -> Edges:
        """One-to-one pairs with their confidence, the most confident first."""
        edges = assignment.union(*self.neighbours)
        edges = edges.take(edges.values > 0)
        corrections = [crowding / 2 + price / 2 for crowding, price in zip(self.crowding, self.prices, strict=True)]
        scores = edges.values - corrections[0][edges.sources] - corrections[1][edges.targets]
        chosen = edges.take(assignment.one_to_one(edges._replace(values=scores)))
        rated = chosen._replace(values=assignment.confidence(chosen, *self.neighbours))
        return rated.take(np.argsort(-rated.values, kind="stable"))

    def fitted_weights(self, known: np.ndarray) -> dict[str, float]:
        """The weights under which the `known` pairs best stand out from their documents' other candidates."""
        examples = []
        for side in (0, 1):
            queries, search = self.sides[side].take(known[:LEARNING_DOCUMENTS, side]), self.search(side)
            partners = known[:LEARNING_DOCUMENTS, 1 - side, None]
            rivals = search.neighbours(queries, CANDIDATES).positions
            candidates = np.hstack([partners, np.where(rivals == partners, -1, rivals)], dtype=np.int32)
            signals = search.signals(queries, candidates)
            offsets = np.where(candidates >= 0, -self.crowding[1 - side][candidates] / 2, -np.inf)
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
        """(n, 2) positions of mutual best matches that stand out, the best first, from a sample of the smaller side."""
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
