"""Grows the links of every tied pair of languages, before and during sampling."""

from collections.abc import Iterable, Sequence
from functools import partial

import numpy as np
from scipy import sparse
from threadpoolctl import threadpool_limits

from ...common.progress import progress_bar
from ...common.threads import on_threads
from ..lexicon import Lexicon
from ..links import Links, Ties
from ..sources import LinkSource
from .contexts import Contexts, Sample
from .pairing import Pairing, Side


class Growth(LinkSource):
    """Reweights the links so far by the corpora, and learns more.

    `samples` has each language's documents, and `tied` the numbers of the languages to pair, in order.
    """

    def __init__(
        self, lexicon: Lexicon, samples: Sequence[Sample], tied: Iterable[tuple[int, int]], workers: int,
        progress: bool | None,
    ) -> None:  # fmt: skip
        super().__init__(lexicon)
        self._samples, self._tied, self._workers, self._progress = samples, tied, workers, progress
        self._pairings: dict[tuple[int, int], Pairing] = {}

    def extend(self, ties: Ties) -> Ties:
        lexicon, samples, self._samples = self.lexicon, self._samples, ()
        terms, rates, self._given = list(lexicon.terms.values()), lexicon.rates(), ties.translations(lexicon)
        # BLAS may round differently with another number of threads.
        with threadpool_limits(1, "blas"):
            describe = partial(Contexts, workers=-(-self._workers // len(samples)))
            contexts = list(on_threads(describe, [sample.counts for sample in samples], self._workers))
            for a, b in progress_bar(self._tied, "Growing the dictionary", " pairs of languages", show=self._progress):
                if contexts[a].vectors.size and contexts[b].vectors.size:
                    translated = np.intersect1d(samples[a].groups, samples[b].groups, return_indices=True)[1:]
                    first, second = (
                        Side(terms[language], rates[lexicon.terms_of(language)], contexts[language], documents)
                        for language, documents in zip((a, b), translated, strict=True)
                    )
                    given = self._given.between(lexicon.terms_of(a), lexicon.terms_of(b))
                    self._pairings[a, b] = Pairing(first, second, given, self._workers)
        return Ties(self._links(), ties.synsets, {pair: pairing.plan for pair, pairing in self._pairings.items()})

    def revise(self, word_counts: sparse.csr_array) -> Links:
        counts = self.lexicon.by_term(word_counts)
        for (a, b), pairing in self._pairings.items():
            pairing.weigh_topics(counts[a], counts[b])
        return self._links()

    def _links(self) -> Links:
        starts = self.lexicon.term_starts
        grown = [pairing.links.shifted(starts[a], starts[b]) for (a, b), pairing in self._pairings.items()]
        return Links.union([*grown, self._given])
