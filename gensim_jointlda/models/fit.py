"""All that a model knows. Training makes a new `Fit` and never changes an old one."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from gensim.corpora import Dictionary
from scipy import sparse

from ..common.languages import language_code
from ..concepts import ConceptMap, Coverage, fold
from ..engine.estimate import LanguageEstimate
from ..engine.kernels import padded
from ..engine.links import Links, Origin
from ..engine.topic_tables import SparseTable, Table
from ..engine.transport import support_of, transport_plan
from .settings import Settings
from .vocabulary import copy_dictionary

Label = str | int
ENTRY_SUPPORT = 0.1
# For a link that came after the plan: by the topics, or with the new words of an update.
UNPLANNED_SUPPORT = 0.1


@dataclass(frozen=True)
class LanguageFit:
    """One language. `terms` are the lemmas where it has analyses, and otherwise the `words`."""

    dictionary: Dictionary
    words: list[str]
    terms: list[str]
    frequencies: np.ndarray
    lengths: np.ndarray
    estimate: LanguageEstimate
    coverage: Coverage
    boosts: sparse.csr_array | None = None  # (words, topics), added to eta
    ids: list[Any] | None = None
    preparation: Any = None

    @cached_property
    def id2word(self) -> Dictionary:
        """The copy that users get. They may filter or extend it, and the kernels trust the ids in `dictionary`."""
        return copy_dictionary(self.dictionary, "the model")

    @cached_property
    def topic_tokens(self) -> np.ndarray:
        return self.estimate.word_counts.sum(axis=0, dtype=float)

    @property
    def term_topics(self) -> Table:
        return self.estimate.word_topics if self.estimate.term_topics is None else self.estimate.term_topics

    @property
    def term_rates(self) -> np.ndarray:
        return self.term_topics[:, : len(self.topic_tokens)] @ (self.topic_tokens / self.topic_tokens.sum())

    @cached_property
    def term_numbers(self) -> dict[str, int]:
        """By folded spelling. Of terms that differ only in case, the first."""
        keys = [(fold(term), number) for number, term in reversed(list(enumerate(self.terms)))]
        return {key.replace("_", " "): number for key, number in keys if "_" in key} | dict(keys)


@dataclass(frozen=True)
class Fit:
    """`links` has a key for each two languages in order, and counts terms from the start of each.

    `plans` has the (terms, terms) soft translations of the pairs whose dictionary grew.
    """

    languages: dict[str, LanguageFit]
    settings: Settings
    alpha: np.ndarray
    eta: float
    concepts: ConceptMap | None
    topic_labels: list[Label | None]
    links: dict[tuple[str, str], Links] = field(default_factory=dict)
    plans: dict[tuple[str, str], sparse.csr_array] = field(default_factory=dict)
    history: list[tuple[int, float]] = field(default_factory=list)
    updates: int = 0

    @cached_property
    def padded_alpha(self) -> np.ndarray:
        return padded(self.alpha)

    @cached_property
    def support(self) -> dict[tuple[str, str], sparse.csr_array]:
        """From each language's terms to each other's: how far the corpus supports each link and candidate, up to 1."""
        tables = {}
        for (a, b), links in self.links.items():
            if (a, b) in self.plans:
                plan = self.plans[a, b].tocoo()
            else:
                rates = [self.languages[name].term_rates for name in (a, b)]
                values = transport_plan(links.left, links.right, links.weight, rates[0], rates[1])
                plan = sparse.coo_array((values, (links.left, links.right)), (len(rates[0]), len(rates[1])))
            support = support_of(plan.data.astype(float).clip(1e-30), plan.row, plan.col)
            tables[a, b] = sparse.csr_array((support, (plan.row, plan.col)), plan.shape)
            tables[a, b] = tables[a, b].maximum(_least_support(links, plan.shape))
            tables[b, a] = tables[a, b].T.tocsr()
        return tables

    @cached_property
    def directed_links(self) -> dict[tuple[str, str], Links]:
        """`links` in both directions, with their `support` as weights."""
        directed = {}
        for (a, b), forward in self.links.items():
            for pair, links in ((a, b), forward), ((b, a), forward._replace(left=forward.right, right=forward.left)):
                support = self.support[pair][links.left, links.right] if len(links.left) else links.weight
                directed[pair] = links._replace(weight=np.where(support > 0, support, UNPLANNED_SUPPORT))
        return directed

    def lemmas_of(self, language: str, word: str) -> Sequence[tuple[str, float]]:
        """A word's candidate lemmas with their prior weights. A word without analyses is its own lemma."""
        analyses = self.concepts.analyses.get(language_code(language), {}) if self.concepts is not None else {}
        preparation = self.languages[language].preparation
        if fold(word) not in analyses and preparation and preparation.morphology:
            return list(preparation.analysis.forms.lemmas(word).items())
        return analyses.get(fold(word), ((fold(word), 1.0),))


def _least_support(links: Links, shape: tuple[int, int]) -> sparse.csr_array:
    """Contexts favour a word's commonest sense, so they weaken a given entry but never rule it out."""
    left, right, *_ = links.select(links.origin == Origin.DICTIONARY)
    return sparse.csr_array((ENTRY_SUPPORT * support_of(np.ones(len(left)), left, right), (left, right)), shape)


def untrained(dictionary: Dictionary, words: list[str], topics: int, boosts: sparse.csr_array | None) -> LanguageFit:
    """A language with no documents yet, whose topics are uniform."""
    background = padded(np.full(topics, 1 / len(words)))
    cells = sparse.csr_array((len(words), len(background)), dtype=np.float32)
    uniform = SparseTable(cells, np.ones(len(words), np.float32), background)
    nothing = [sparse.csr_array((rows, topics), dtype=np.float32) for rows in (len(words), 0)]
    estimate = LanguageEstimate(uniform, nothing[0], nothing[1])
    frequencies, lengths = np.zeros(len(words), np.int64), np.zeros(0, np.int64)
    return LanguageFit(dictionary, words, words, frequencies, lengths, estimate, Coverage(0, 0, 0, 0), boosts)
