"""Grows the links of every tied pair of languages, before and during sampling."""

from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from scipy import sparse
from threadpoolctl import threadpool_limits

from ...common.progress import progress_bar
from ..lexicon import Lexicon
from ..links import Links
from .contexts import Contexts, Sample
from .pairing import Pairing, Side

Plans = dict[tuple[int, int], sparse.csr_array]


class Growth:
    """`samples` has each language's documents, and `tied` the numbers of the languages to pair, in order."""

    def __init__(
        self, lexicon: Lexicon, given: Links, samples: Sequence[Sample], tied: Iterable[tuple[int, int]],
        workers: int, progress: bool | None,
    ) -> None:  # fmt: skip
        self.lexicon, self.given = lexicon, given
        self.pairings: dict[tuple[int, int], Pairing] = {}
        terms, rates = list(lexicon.terms.values()), lexicon.rates()
        # BLAS may round differently with another number of threads.
        with threadpool_limits(1, "blas"), ThreadPoolExecutor(workers) as pool:
            contexts = list(pool.map(Contexts, [sample.counts for sample in samples]))
            for a, b in progress_bar(tied, "Growing the dictionary", " pairs of languages", show=progress):
                if contexts[a].vectors.size and contexts[b].vectors.size:
                    translated = np.intersect1d(samples[a].groups, samples[b].groups, return_indices=True)[1:]
                    first, second = (
                        Side(terms[language], rates[lexicon.terms_of(language)], contexts[language], documents)
                        for language, documents in zip((a, b), translated, strict=True)
                    )
                    self.pairings[a, b] = Pairing(
                        first, second, given.between(lexicon.terms_of(a), lexicon.terms_of(b)), workers
                    )

    def links(self) -> Links:
        """The given links, reweighted, and the learned ones."""
        starts = self.lexicon.term_starts
        grown = [pairing.links.shifted(starts[a], starts[b]) for (a, b), pairing in self.pairings.items()]
        return Links.union([*grown, self.given])

    def plans(self) -> Plans:
        return {pair: pairing.plan for pair, pairing in self.pairings.items()}

    def weigh_topics(self, word_counts: sparse.csr_array) -> None:
        """Link again, knowing each word's (words, topics) counts."""
        lexicon = self.lexicon
        counts = [
            lexicon.path_matrix(language, lexicon.paths.share).T.tocsr() @ word_counts[lexicon.words_of(language)]
            for language in range(len(lexicon.languages))
        ]
        for (a, b), pairing in self.pairings.items():
            pairing.weigh_topics(counts[a], counts[b])
