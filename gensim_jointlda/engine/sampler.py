"""The state of the Markov chain that all tokens share, wherever the tokens are kept."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse

from ..arrays.kernels import aligned_zeros, kernels, padded, width_of
from ..arrays.workspace import Workspace
from ..linking.edges import Edges
from ..priors.alphas import Alphas
from ..priors.words import WordPrior
from .counts import ConceptCounts

U_RATE = 0.01  # of the Gamma prior on u, without which a small vocabulary has no fixed point


# From some groups' (groups, topics) counts, and each language's documents as numbers of those groups.
Summary = Callable[[sparse.csr_array, Sequence[np.ndarray]], np.ndarray]


class Likelihood(NamedTuple):
    """The sum over `tokens` of each one's log-probability, given the topics of all the others."""

    nats: float
    tokens: int


class Sweep(NamedTuple):
    """How to sample once: whether to `measure` the likelihood, and by how much annealing multiplies the priors.

    `overrelaxed` draws move tokens more often; see extensions/drawing.pxi.
    """

    measure: bool = False
    overrelaxed: bool = False
    alpha_factor: float = 1.0
    eta_factor: float = 1.0


class Sampler(ABC):
    """Collapsed Gibbs sampling of every token's topic and edge.

    `totals` and `u` are (languages, topics rounded up to whole vectors).
    Only the tokens of `active` words are counted and sampled. `normalised` renormalises each topic in each language.
    A group is a document together with its translations.
    """

    def __init__(self, alphas: Alphas, word_prior: WordPrior, normalised: bool, workspace: Workspace) -> None:
        self.alphas, self.word_prior, self.normalised, self.workspace = alphas, word_prior, normalised, workspace
        self.topics = alphas.table.shape[2]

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
        """Follow a change to `word_prior` or to the edges' weights."""
        self.reach = self.edges.reach_of(self.active)
        self.prior = self.word_prior.concept_prior(self.edges, self.topics)
        self.pseudo_tokens = padded(self.word_prior.pseudo_tokens(self.edges, self.topics))

    def refresh_normaliser(self, steps: int = 1) -> None:
        """Move `u` towards its fixed point. Costs concepts times topics."""
        for _ in range(steps):
            mass = np.zeros_like(self.u)
            kernels().add_language_mass(self.counts, self.prior, self.reach, self.u, mass)
            self.u[:] = (self.totals + self.pseudo_tokens + 1) / (U_RATE + mass)

    def side_by_side(self, tasks: Sequence[Callable[[], Any]]) -> list[Any]:
        """Run tasks that do not depend on each other, and return their results."""
        return [task() for task in tasks]

    def settle(self) -> None:  # noqa: B027
        """Bring `counts` and `totals` up to date. A cluster puts sweeps off, to run several at once."""

    def finish(self) -> None:  # noqa: B027
        """Let go of the tokens, after a state was remembered. Only the counts and their means can then be read."""

    @abstractmethod
    def take_alphas(self, alphas: Alphas) -> None:
        """Go on with other priors for the documents."""

    @abstractmethod
    def move_topics(self, moves: np.ndarray) -> None:
        """Give each token of language `l` in topic `k` the topic `moves[l, k]`. Call `connect` to count them again."""

    @abstractmethod
    def place(self) -> None:
        """Give active tokens a topic if they have none, and an edge, and count them."""

    @abstractmethod
    def sweep(self, how: Sweep) -> Likelihood | None:
        """Resample every active token once, and return the likelihood if it is to be measured."""

    @abstractmethod
    def word_counts(self) -> sparse.csr_array:
        """Count the tokens of each word in each topic."""

    @abstractmethod
    def group_counts(self) -> sparse.csr_array:
        """Count the tokens of each group in each topic."""

    @abstractmethod
    def sum_over_groups(self, summary: Summary) -> np.ndarray:
        """Add up a `summary` over any division of the groups, so that `group_counts` need not travel."""

    @abstractmethod
    def edge_tokens(self) -> np.ndarray:
        """Count the tokens that chose each edge."""

    @abstractmethod
    def remember(self) -> None:
        """Add the present state to `mean_counts`."""

    @abstractmethod
    def mean_counts(self) -> tuple[sparse.csr_array | None, sparse.csr_array]:
        """Average `word_counts` and `group_counts` over the remembered states, or else take the present one.

        The first is None when each word is its own concept, since it would repeat the concepts' counts.
        """
