"""The prior by which each language has its own shares of the topics, and none of a topic that it lacks."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from scipy import sparse

from ..common.arrays import shares
from .alphas import Alphas
from .documents import Assignments, DocumentPrior, TrainingDocuments

# The prior follows a language's shares to this power. In full they feed on themselves, and the languages drift apart.
FOLLOWING = 0.6


class LanguageShares(DocumentPrior):
    """Multiplies alpha by `factors` (languages, topics), which average 1 in each language."""

    kind = "language shares"
    settles_slowly = False

    def start(self, documents: TrainingDocuments, topics: int) -> None:
        self.parameters.setdefault("factors", np.ones((len(documents.languages), topics)))

    @property
    def has(self) -> np.ndarray:
        """Whether each language has each topic, (languages, topics)."""
        return self.parameters["factors"] > 0

    def follow(self, tokens: np.ndarray, has: np.ndarray) -> None:
        """Take the shares of (languages, topics) `tokens`, among the topics that each language `has`."""
        rates = shares(tokens + 0.1) * has
        factors = (rates * has.sum(axis=0) / rates.sum(axis=0)) ** FOLLOWING
        self.parameters["factors"] = factors / factors.mean(axis=1, keepdims=True)

    def alphas(self, base: Alphas) -> Alphas:
        return base.times(self.parameters["factors"][:, None])

    def refit(self, assignments: Assignments, base: Alphas) -> bool:
        self.follow(assignments.totals, self.has)
        return True

    def for_new(self, base: np.ndarray, language: int, documents: Sequence[Any] | None) -> np.ndarray:
        return base * self.parameters["factors"][language]

    def regrouped(self, mapping: np.ndarray | sparse.csr_array) -> DocumentPrior:
        factors = self.parameters["factors"] @ mapping / np.asarray(mapping.sum(axis=0)).ravel().clip(1e-30)
        factors[~factors.any(axis=1)] = 1  # A language whose topics were all dropped must read the others.
        return self.restored({}, {"factors": factors / factors.mean(axis=1, keepdims=True)})

    @classmethod
    def restored(cls, settings: Mapping[str, Any], parameters: Mapping[str, np.ndarray]) -> DocumentPrior:
        factors = parameters.get("factors")
        if factors is not None and not (
            factors.ndim == 2 and factors.min() >= 0 and factors.any(axis=0).all() and factors.any(axis=1).all()
        ):
            raise ValueError("a language has no topic, or a topic no language")
        return super().restored(settings, parameters)
