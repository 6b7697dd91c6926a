"""Where links come from. A method applies its sources in order, and each adds to the ties of those before it."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations, pairwise

import numpy as np
from scipy import sparse

from ..common.languages import language_code
from ..concepts import ConceptMap, fold
from .lexicon import Lexicon
from .links import Links, Origin, Ties


class LinkSource(ABC):
    """A source of links between the terms of a `lexicon`."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon

    @abstractmethod
    def extend(self, ties: Ties) -> Ties:
        """Return `ties` with this source's links. It is called once, before the first sweep."""

    def revise(self, word_counts: sparse.csr_array) -> Links | None:
        """Return all links anew, given the (words, topics) counts of topics that have formed, or None to keep them."""
        return None


class DictionaryEntries(LinkSource):
    """The entries and synonym sets of a concept map."""

    def __init__(self, lexicon: Lexicon, concepts: ConceptMap | None) -> None:
        super().__init__(lexicon)
        self.concepts = concepts

    def extend(self, ties: Ties) -> Ties:
        if self.concepts is None:
            return ties
        resolved = self.concepts.resolve(self.lexicon.terms)
        start = dict(zip(self.lexicon.languages, self.lexicon.term_starts, strict=False))
        entries = (
            # Weights may be counts or probabilities; links that are added later weigh 1.
            Links.of(left, right, weight / weight.max(), Origin.DICTIONARY).shifted(start[a], start[b])
            for (a, b), (left, right, weight) in resolved.pairs.items()
            if len(left)
        )
        synsets = [np.sort([start[language] + term for language, term in synset]) for synset in resolved.synsets]
        return Ties(
            Links.union([ties.links, *entries, *self._through_absent_words(start)]),
            [*ties.synsets, *synsets],
            ties.plans,
        )

    def _through_absent_words(self, start: Mapping[str, int]) -> Iterator[Links]:
        """Link the translations of a word that its own corpus lacks, so that they can share a subject without it."""
        concepts, terms = self.concepts, self.lexicon.terms
        for hub in terms if len(terms) > 2 else ():
            if concepts is None or language_code(hub) not in concepts.languages:
                continue
            absent = sorted(set(concepts.words(hub)).difference(map(fold, terms[hub])))
            pairs = concepts.resolve({hub: absent} | {name: own for name, own in terms.items() if name != hub}).pairs
            spokes = {
                name: sparse.csr_array((weight / weight.max(), (left, right)), (len(absent), len(terms[name])))
                for (first, name), (left, right, weight) in pairs.items()
                if first == hub and len(left)
            }
            for a, b in combinations(spokes, 2):
                if (a, b) not in pairs:
                    both = (spokes[a].T @ spokes[b]).tocoo()
                    yield Links.of(both.row, both.col, both.data.clip(max=1), Origin.DICTIONARY).shifted(
                        start[a], start[b]
                    )


class EqualSpellings(LinkSource):
    """The names, numbers and loanwords that two languages write alike."""

    def extend(self, ties: Ties) -> Ties:
        if len(self.lexicon.languages) == 1:
            return ties
        numbers = [
            dict(zip(self.lexicon.keys[start:end], range(start, end), strict=True))
            for start, end in pairwise(self.lexicon.term_starts)
        ]
        pairs = [
            (first[term], second[term])
            for first, second in combinations(numbers, 2)
            for term in first
            if term in second
        ]
        return ties._replace(links=Links.union([ties.links, Links.listed(pairs, Origin.SPELLING)]))


class EarlierLinks(LinkSource):
    """What a trained model was given and has learned, for an update. `terms` are those that it had in each language."""

    def __init__(
        self, lexicon: Lexicon, terms: Sequence[Sequence[str]], links: Mapping[tuple[str, str], Links],
        plans: Mapping[tuple[str, str], sparse.csr_array],
    ) -> None:  # fmt: skip
        super().__init__(lexicon)
        self.links, self.plans = links, plans
        self._numbers = list(map(lexicon.term_numbers, lexicon.languages, terms))

    def extend(self, ties: Ties) -> Ties:
        lexicon, numbers, parts, plans = self.lexicon, self._numbers, [], {}
        for pair, links in self.links.items():
            a, b = map(lexicon.languages.index, pair)
            links = links._replace(left=numbers[a][links.left], right=numbers[b][links.right])
            parts.append(links.select((links.left >= 0) & (links.right >= 0)).shifted(*lexicon.term_starts[[a, b]]))
            if pair in self.plans:
                plans[a, b] = (
                    lexicon.renumbering(a, numbers[a]) @ self.plans[pair] @ lexicon.renumbering(b, numbers[b]).T
                )
        kept = Links.union(parts)
        # Growth has reweighted the kept links, and those of new words must not outweigh them.
        typical = np.median(kept.weight) if plans and len(kept.left) else 1
        return Ties(Links.union([kept, ties.links._replace(weight=ties.links.weight * typical)]), ties.synsets, plans)
