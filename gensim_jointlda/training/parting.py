"""Parts the languages of topics that only look shared, while the chain runs, and mends the ties to match."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from scipy import sparse

from ..common.arrays import shares
from ..engine.sampler import Sampler
from ..linking.agreement import Signatures, known_terms, measure_agreement
from ..linking.edges import Edges
from ..linking.lexicon import Lexicon
from ..linking.links import Links, Origin, Plans
from ..priors.languages import LanguageShares
from ..priors.words import WordPrior
from ..topics.result import Result
from .corpus import TrainingCorpus
from .subjects import Absence, Spread, allot, find_claims, weigh

# A topic with this share of its tokens in translated documents is shared, whatever its words say.
TRANSLATED_SHARE = 0.1
# A term loses its learned links to a language that lacks the topics of this share of its tokens.
ABSENT_SHARE = 0.6


class Parting:
    """Keeps which languages have each topic in `prior`, and where each side of an earlier run has moved in `moves`.

    An update opens every topic to the languages that bring new documents, since those may bring its subject.
    """

    def __init__(self, start: Result, corpus: TrainingCorpus, lexicon: Lexicon, prior: LanguageShares) -> None:
        self._start, self._lexicon, self.prior = start, lexicon, prior
        self._had, self.moves = prior.has, np.tile(np.arange(start.num_topics), (len(start.languages), 1))
        self._known = [known_terms(start.concepts, *both) for both in lexicon.terms.items()]
        self._is_adding = np.array([part.lengths.any() for part in corpus.bags.values()])

    def open_topics(self) -> None:
        """Let the languages of an update's documents into every topic, as if they had their usual share of it."""
        if (opened := ~self._had & self._is_adding[:, None]).any():
            rates = shares(self._start.topic_token_counts().T)
            self.prior.follow(np.where(opened, rates.max(axis=0), rates) * 1e6, self._had | opened)

    def term_counts(self, sampler: Sampler) -> list[sparse.csr_array]:
        """Count each language's (terms, topics) tokens, those of earlier runs included."""
        counts, earlier = sampler.word_counts(), sampler.word_prior.earlier
        return self._lexicon.by_term(counts if earlier is None else counts + earlier)

    def _evidence(
        self, sampler: Sampler, counts: Sequence[sparse.csr_array], sums: np.ndarray, plans: Plans
    ) -> dict[tuple[int, int], Absence]:
        """Weigh, for each two languages that share topics, the evidence that the second lacks the first's subjects."""
        sides = sampler.side_by_side([partial(Signatures, *both) for both in zip(counts, self._known, strict=True)])
        has = self.prior.has
        agreement = measure_agreement(sides, sampler.edges.links.by_pair(self._lexicon.term_starts), plans)
        sizes = [side.tokens.sum() / side.topics for side in sides]
        spread = [
            Spread.of(Spread.sums(moved(part.document_counts, moves)) + own)
            for part, moves, own in zip(self._start.languages.values(), self.moves, sums, strict=True)
        ]
        return {
            (a, b): weigh(there, agreement[b, a], spread[a], has[a] & has[b], min(sizes[a], sizes[b]))
            for (a, b), there in agreement.items()
            if (has[a] & has[b]).any()
        }

    def part(
        self, sampler: Sampler, counts: list[sparse.csr_array], plans: Plans, vouched: Sequence[np.ndarray] = ()
    ) -> bool:
        """Move tokens so that each subject has a topic of the languages that share it, and say whether any moved.

        `counts` are changed to match. The sampler must be connected again afterwards. Each of `vouched` marks topics
        that other evidence shows to be shared.
        """
        sums, has = sampler.sum_over_groups(_document_sums), self.prior.has
        evidence = self._evidence(sampler, counts, sums[:-1], plans)
        tokens, translated, _ = sums[-1]
        fixed = (translated > TRANSLATED_SHARE * tokens) | [label is not None for label in self._start.topic_labels]
        if (boosts := sampler.word_prior.boosts) is not None:
            sums = abs(boosts).sum(axis=0)
            fixed |= ~np.isclose(sums, sums.min())
        had = np.zeros_like(has)
        had[np.nonzero(self._had)[0], self.moves[self._had]] = True
        rates = shares(np.array([table.sum(axis=0) for table in counts]))
        claims = find_claims(evidence, has, had, rates, np.any([fixed, *vouched], axis=0))
        is_unchanged = [claim.languages for claim in claims] == [tuple(np.flatnonzero(own)) for own in has.T]
        if is_unchanged or (allotted := allot(claims, counts, fixed)) is None:
            return False
        moves, has = allotted
        sampler.move_topics(moves)
        self.move_earlier(sampler.word_prior, moves)
        counts[:] = map(moved, counts, moves)
        self.prior.follow(np.array([table.sum(axis=0) for table in counts]), has)
        return True

    def move_earlier(self, word_prior: WordPrior, moves: np.ndarray) -> None:
        """Let what earlier runs counted follow `moves`."""
        self.moves = np.take_along_axis(moves, self.moves, axis=1)
        if (earlier := word_prior.earlier) is not None:
            parts = [moved(earlier[self._lexicon.words_of(language)], own) for language, own in enumerate(moves)]
            word_prior.earlier = sparse.vstack(parts, format="csr")

    def mended(self, edges: Edges, counts: Sequence[sparse.csr_array], plans: Plans) -> tuple[Edges, Plans]:
        """Drop what growth learned for the words of subjects that a language lacks."""
        lexicon, has, plans, links = self._lexicon, self.prior.has, dict(plans), []
        for (a, b), own in edges.links.by_pair(lexicon.term_starts).items():
            lost = [counts[x] @ (1.0 - has[y]) > ABSENT_SHARE * counts[x].sum(axis=1) for x, y in ((a, b), (b, a))]
            own = own.select((own.origin != Origin.LEARNED) | ~(lost[0][own.left] | lost[1][own.right]))
            links.append(own.shifted(*lexicon.term_starts[[a, b]]))
            if (a, b) in plans:
                plan = plans[a, b].tocoo()
                kept = ~(lost[0][plan.row] | lost[1][plan.col])
                kept[~kept] = np.isin(
                    plan.row[~kept].astype(np.int64) << 32 | plan.col[~kept], own.left << 32 | own.right
                )
                plans[a, b] = sparse.csr_array((plan.data[kept], (plan.row[kept], plan.col[kept])), plan.shape)
        return edges.with_links(Links.union(links)), plans


def _document_sums(counts: sparse.csr_array, groups: Sequence[np.ndarray]) -> np.ndarray:
    """Return each language's `Spread.sums`, and then each topic's tokens: all, and those in several languages."""
    languages = sum(np.bincount(own, minlength=counts.shape[0]) > 0 for own in groups)
    tokens = np.zeros((3, counts.shape[1]))
    tokens[:2] = counts.sum(axis=0, dtype=float), (1.0 * (languages > 1)) @ counts
    return np.array([*(Spread.sums(counts[own]) for own in groups), tokens])


def moved(counts: sparse.csr_array, moves: np.ndarray) -> sparse.csr_array:
    """Add each topic's column of `counts` to that of the topic to which it `moves`."""
    topics = np.arange(len(moves))
    if np.array_equal(moves, topics):
        return counts
    return counts @ sparse.csr_array((np.ones(len(moves), counts.dtype), (topics, moves)), (len(moves),) * 2)
