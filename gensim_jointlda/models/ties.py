"""What ties a run's languages together, and the wiring that each method makes of it."""

import logging
from collections.abc import Sequence

import numpy as np

from ..engine.bags import Bags
from ..engine.edges import Edges
from ..engine.growth.contexts import Sample
from ..engine.growth.growing import Growth
from ..engine.lexicon import Lexicon
from ..engine.links import Links, resolve, same_spellings, synset_pairs
from ..engine.muto import MatchingWiring
from ..engine.priors import Priors
from ..engine.wiring import JointWiring, Wiring
from .coverage import check_connected, dictionary_ties, measure_coverage
from .fit import Fit
from .supervision import Supervision

logger = logging.getLogger(__name__)


class Ties:
    """Raises if the languages of a new model are not tied."""

    def __init__(self, start: Fit, lexicon: Lexicon, supervision: Supervision) -> None:
        self.start, self.lexicon, self.supervision = start, lexicon, supervision
        self.given, self.synsets = resolve(start.concepts, lexicon)
        self.implied = synset_pairs(self.synsets, lexicon)
        self._translations = Links.union([self.given, self.implied])
        self._growing = [] if start.updates else self._check_ties()
        self.coverage = measure_coverage(lexicon, self._translations)
        if len(self._translations.left):
            for language, linked in zip(lexicon.languages, self.coverage, strict=True):
                logger.info("%s: %s", language, linked)

    def wiring(
        self, priors: Priors, bags: Sequence[Bags], groups: Sequence[np.ndarray], workers: int, progress: bool | None
    ) -> Wiring:
        """The edges to start from, and how they change."""
        start, lexicon, method = self.start, self.lexicon, self.start.settings.method
        if method == "paper":
            return Wiring(Edges(lexicon, self.given, self.synsets, by_frequency=False))
        if start.updates:
            return self._kept_wiring()
        samples = (Sample.of(lexicon, number, *both) for number, both in enumerate(zip(bags, groups, strict=True)))
        if method == "muto":
            return MatchingWiring(lexicon, self._translations, list(samples))
        links, growth = Links.union([self.given, same_spellings(lexicon)]), None
        if start.settings.grow and self._growing:
            growth = Growth(
                lexicon, Links.union([links, self.implied]), list(samples), self._growing, workers, progress
            )
        return JointWiring(lexicon, links, self.synsets, priors.steered(len(lexicon.frequencies)), growth)

    def _check_ties(self) -> list[tuple[int, int]]:
        """Raise unless the languages are tied, and return the pairs between which a dictionary can grow."""
        start, languages = self.start, self.lexicon.languages
        ties = self.supervision.link_ties()
        if start.concepts is not None:
            ties += dictionary_ties(start.concepts, self.lexicon, self.given, self.synsets)
        if start.settings.method != "muto":
            check_connected(languages, ties + self.supervision.label_ties())
        elif len(languages) != 2:
            raise ValueError(f"method='muto' matches the words of two languages, not of {len(languages)}.")
        numbers = [(languages.index(a), languages.index(b)) for a, b in ties]
        return sorted({(min(pair), max(pair)) for pair in numbers})

    def _kept_wiring(self) -> Wiring:
        """An update keeps the links that the model has learned, and adds the given ones of its new words."""
        start, lexicon = self.start, self.lexicon
        numbers = [lexicon.term_numbers(name, part.terms) for name, part in start.languages.items()]
        kept, plans = [], {}
        for pair, links in start.links.items():
            a, b = map(lexicon.languages.index, pair)
            links = links._replace(left=numbers[a][links.left], right=numbers[b][links.right])
            kept.append(links.select((links.left >= 0) & (links.right >= 0)).shifted(*lexicon.term_starts[[a, b]]))
            if pair in start.plans:
                plans[a, b] = (
                    lexicon.renumbering(a, numbers[a]) @ start.plans[pair] @ lexicon.renumbering(b, numbers[b]).T
                )
        links = Links.union(kept)
        if start.settings.method == "muto":
            edges = Edges(lexicon, links, (), by_frequency=False)
            return Wiring(edges, words=edges.linked_words())
        added = Links.union([self.given, same_spellings(lexicon)])
        typical = np.median(links.weight) if plans and len(links.left) else 1
        links = Links.union([links, added._replace(weight=added.weight * typical)])
        return Wiring(Edges(lexicon, links, self.synsets), plans)
