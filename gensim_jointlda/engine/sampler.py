"""The state of the Markov chain that all tokens share, wherever the tokens are kept."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from .counts import ConceptCounts
from .edges import Edges
from .kernels import aligned_zeros, kernels, padded, width_of
from .priors import Priors, Tallies
from .workspace import Workspace

U_RATE = 0.01  # of the Gamma prior on u, without which a small vocabulary has no fixed point


class Likelihood(NamedTuple):
    """The sum over `tokens` of each one's log-probability, given the topics of all the others."""

    nats: float
    tokens: int


class Sampler(ABC):
    """Collapsed Gibbs sampling of every token's topic and edge.

    `totals` and `u` are (languages, topics rounded up to whole vectors). `heat` loosens the priors: see `Priors`.
    Only the tokens of `active` words are counted and sampled. `normalised` renormalises each topic in each language.
    A group is a document together with its translations.
    """

    def __init__(self, priors: Priors, normalised: bool, workspace: Workspace) -> None:
        self.priors, self.normalised, self.workspace = priors, normalised, workspace
        self.topics, self.heat = len(priors.alpha), 0.0

    def connect(self, edges: Edges, active: np.ndarray) -> None:
        """Start, or go on with other edges or words. Tokens keep their topics; new ones follow their documents."""
        self.allocate(edges, active)
        self.place()
        if self.normalised:
            smoothing = self.reach.sum(axis=0)[:, None] * self.prior.eta
            self.u[:] = (self.totals + self.pseudo_tokens + 1) / (U_RATE + smoothing)
            self.refresh_normaliser(steps=2)

    def allocate(self, edges: Edges, active: np.ndarray) -> None:
        """Make empty tables for these edges."""
        self.edges, self.active = edges, active
        languages, width = edges.reach.shape[1], width_of(self.topics)
        self.counts = ConceptCounts(edges.most_tokens(), self.topics, self.workspace)
        self.totals = np.zeros((languages, width), np.int32)
        self.u = aligned_zeros((languages, width), np.float32)
        self.take_priors()

    def take_priors(self) -> None:
        """Follow a change to the priors or to the edges' weights."""
        self.reach = self.edges.reach_of(self.active)
        self.prior = self.priors.concept_prior(self.edges)
        self.pseudo_tokens = padded(self.priors.pseudo_tokens(self.edges))
        self.set_heat(self.heat)

    def set_heat(self, heat: float) -> None:
        self.heat, self.prior.eta = heat, self.priors.at(heat)[1]

    def refresh_normaliser(self, steps: int = 1) -> None:
        """Move `u` towards its fixed point. Costs concepts times topics."""
        for _ in range(steps):
            mass = np.zeros_like(self.u)
            kernels().add_language_mass(self.counts, self.prior, self.reach, self.u, mass)
            self.u[:] = (self.totals + self.pseudo_tokens + 1) / (U_RATE + mass)

    def side_by_side(self, tasks: Sequence[Callable[[], Any]]) -> list[Any]:
        """The results of tasks that do not depend on each other."""
        return [task() for task in tasks]

    def settle(self) -> None:  # noqa: B027
        """Bring `counts` and `totals` up to date. A cluster puts sweeps off, to run several at once."""

    @abstractmethod
    def place(self) -> None:
        """Give active tokens a topic if they have none, and an edge, and count them."""

    @abstractmethod
    def sweep(self, measure: bool = False, turning: bool = False) -> Likelihood | None:
        """Resample every active token once. The likelihood is found only if `measure`.

        `turning` draws move tokens more often: see extensions/drawing.pxi.
        """

    @abstractmethod
    def word_counts(self) -> sparse.csr_array:
        """Words by topics."""

    @abstractmethod
    def group_counts(self) -> sparse.csr_array:
        """Groups by topics."""

    @abstractmethod
    def tallies(self) -> Tallies:
        """What alpha is learned from."""

    @abstractmethod
    def edge_tokens(self) -> np.ndarray:
        """How many tokens chose each edge."""

    @abstractmethod
    def remember(self) -> None:
        """Add the present state to `mean_counts`."""

    @abstractmethod
    def mean_counts(self) -> tuple[sparse.csr_array | None, sparse.csr_array]:
        """`word_counts` and `group_counts` over the remembered states, or the present one if there are none.

        The first is None when each word is its own concept, since it would repeat the concepts' counts.
        """
