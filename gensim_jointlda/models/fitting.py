"""Runs the engine on a corpus, for the first time or to add documents."""

import logging
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy import sparse

from ..engine.bags import Bags, check_tokens
from ..engine.edges import Edges
from ..engine.estimate import LanguageEstimate
from ..engine.growth.contexts import Sample
from ..engine.growth.growing import Growth
from ..engine.layout import Layout, Rows
from ..engine.lexicon import Lexicon
from ..engine.links import Links, resolve, same_spellings, synset_pairs
from ..engine.muto import MatchingWiring
from ..engine.priors import Priors
from ..engine.sampler import Sampler
from ..engine.schedule import Schedule
from ..engine.training import Training
from ..engine.wiring import JointWiring, Wiring
from ..engine.workspace import Workspace
from .coverage import check_connected, dictionary_ties, measure_coverage
from .fit import Fit
from .priors import alpha_by_length
from .supervision import Supervision

logger = logging.getLogger(__name__)


class Resources(NamedTuple):
    """How a run may use the machine. None of it changes the model."""

    workers: int
    progress: bool | None


class Fitting:
    """One run. `start` is the fit so far, with vocabularies that cover `bags`."""

    def __init__(self, start: Fit, bags: Mapping[str, Bags], supervision: Supervision, resources: Resources) -> None:
        self.start, self.supervision, self.resources = start, supervision, resources
        self.bags = {name: bags.get(name) or Bags.read([], len(part.words)) for name, part in start.languages.items()}
        self._check_tokens()
        words = {name: part.words for name, part in start.languages.items()}
        frequencies = [part.frequencies + self.bags[name].frequencies for name, part in start.languages.items()]
        self.lexicon = Lexicon(words, frequencies, start.concepts, start.eta * len(start.alpha))
        self.given, self.synsets = resolve(start.concepts, self.lexicon)
        self._translations = Links.union([self.given, synset_pairs(self.synsets, self.lexicon)])
        self._growing = [] if start.updates else self._check_ties()
        self.coverage = measure_coverage(self.lexicon, self._translations)
        if len(self._translations.left):
            for language, linked in zip(self.lexicon.languages, self.coverage, strict=True):
                logger.info("%s: %s", language, linked)

    def run(self, after_sweep: Callable[[Schedule, Callable[[], Fit]], None]) -> Fit:
        """Train. `after_sweep` gets the schedule and a way to see the fit so far."""
        start, settings, workers = self.start, self.start.settings, self.resources.workers
        bags = list(self.bags.values())
        groups = self.supervision.groups({name: len(part.lengths) for name, part in self.bags.items()})
        rows = Rows([part.lengths for part in bags], groups, len(start.alpha), dense=bool(self.supervision.labels))
        priors, workspace = self._priors(rows), Workspace()
        with ThreadPoolExecutor(workers) as pool:
            wiring = self._wiring(priors, groups)
            schedule = Schedule.plan(
                settings.sweeps, settings.passes, wiring.staged, sum(int(part.lengths.sum()) for part in bags)
            )
            edges, active = wiring.edges, wiring.active(schedule)
            normalised = settings.method != "paper" and len(bags) > 1
            layout = Layout(bags, rows, edges, workspace)
            sampler = Sampler(layout, priors, normalised, settings.seed + start.updates, workers, pool, workspace)
            sampler.connect(edges, active)
            training = Training(sampler, wiring, schedule)

            def fit_so_far() -> Fit:
                return self._fit(training, training.estimate())

            training.run(lambda: after_sweep(schedule, fit_so_far), self.resources.progress)
            return fit_so_far()

    def _check_tokens(self) -> None:
        tokens = {name: int(bags.lengths.sum()) for name, bags in self.bags.items()}
        check_tokens(sum(tokens.values()))
        if (empty := [name for name, size in tokens.items() if not size]) and not self.start.updates:
            where = f" of {empty[0]}" if len(tokens) > 1 else ""
            raise ValueError(
                f"The corpus{where} has no tokens. Check that it is not a generator that was already used up, and "
                "that filtering left words in the Dictionary."
            )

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

    def _priors(self, rows: Rows) -> Priors:
        start, parts = self.start, list(self.start.languages.values())
        priors = Priors(start.alpha.astype(float), start.eta)
        if any(part.boosts is not None for part in parts):
            priors.boosts = self._stacked([part.boosts for part in parts])
        if start.updates:
            priors.earlier = self._stacked([part.estimate.word_counts for part in parts])
        else:
            priors.learn_alpha, priors.learn_eta = start.settings.alpha_rule == "learned", start.settings.learn_eta
            if start.settings.alpha_rule == "by length":
                lengths = np.concatenate([bags.lengths for bags in self.bags.values()])
                priors.alpha = alpha_by_length(lengths, len(start.alpha))
        if self.supervision.labels:
            groups = dict(zip(self.bags, rows.groups, strict=True))
            priors.allowed, mask_of = self.supervision.masks(groups, start.topic_labels, start.settings.label_topics)
            priors.alpha_row = np.repeat(mask_of, rows.parts)
        return priors

    def _stacked(self, tables: Sequence[sparse.csr_array | None]) -> sparse.csr_array:
        """One table of all words by topics, from tables that may be missing or lack the newest words."""
        blocks = []
        for table, words in zip(tables, np.diff(self.lexicon.word_starts), strict=True):
            blocks.append(sparse.csr_array((1, 1), dtype=np.float32) if table is None else table.copy())
            blocks[-1].resize(words, len(self.start.alpha))
        return sparse.vstack(blocks, format="csr")

    def _wiring(self, priors: Priors, groups: list[np.ndarray]) -> Wiring:
        start, lexicon, method = self.start, self.lexicon, self.start.settings.method
        if method == "paper":
            return Wiring(Edges(lexicon, self.given, self.synsets, by_frequency=False))
        if start.updates:
            return self._kept_wiring()
        if method == "muto":
            return MatchingWiring(lexicon, self._translations, self._samples(groups))
        links, growth = Links.union([self.given, same_spellings(lexicon)]), None
        if start.settings.grow and self._growing:
            growth = Growth(
                lexicon,
                Links.union([links, self._translations]),
                self._samples(groups),
                self._growing,
                self.resources.progress,
            )
        steered = np.zeros(len(lexicon.frequencies), bool)
        if priors.boosts is not None:
            steered = priors.boosts.max(axis=1).toarray().ravel() > 0
        return JointWiring(lexicon, links, self.synsets, steered, growth)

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
        if start.settings.method == "muto":
            edges = Edges(lexicon, Links.union(kept), by_frequency=False)
            return Wiring(edges, words=edges.linked_words())
        added = Links.union([self.given, same_spellings(lexicon)])
        typical = np.median(Links.union(kept).weight) if plans and len(Links.union(kept).left) else 1
        links = Links.union([*kept, added._replace(weight=added.weight * typical)])
        return Wiring(Edges(lexicon, links, self.synsets), plans)

    def _samples(self, groups: list[np.ndarray]) -> list[Sample]:
        parts = enumerate(zip(self.bags.values(), groups, strict=True))
        return [Sample.of(self.lexicon, language, bags, group) for language, (bags, group) in parts]

    def _fit(self, training: Training, estimates: list[LanguageEstimate]) -> Fit:
        start, lexicon, priors = self.start, self.lexicon, training.sampler.priors
        schedule, languages = training.schedule, {}
        for number, (name, part) in enumerate(start.languages.items()):
            estimate = estimates[number]
            documents = sparse.vstack([part.estimate.document_counts, estimate.document_counts], format="csr")
            languages[name] = replace(
                part,
                terms=list(lexicon.terms[name]),
                frequencies=lexicon.frequencies[lexicon.words_of(number)],
                lengths=np.concatenate((part.lengths, self.bags[name].lengths)),
                estimate=estimate._replace(document_counts=documents),
                coverage=self.coverage[number],
            )
        links = Links.union([training.sampler.edges.links, synset_pairs(self.synsets, lexicon)])
        between = {
            (lexicon.languages[a], lexicon.languages[b]): links.between(lexicon.terms_of(a), lexicon.terms_of(b))
            for a, b in combinations(range(len(languages)), 2)
        }
        return replace(
            start,
            languages=languages,
            alpha=priors.alpha,
            eta=priors.eta,
            links=between,
            plans={
                (lexicon.languages[a], lexicon.languages[b]): plan for (a, b), plan in training.wiring.plans.items()
            },
            history=[
                point for point in schedule.history if not schedule.staged and point[0] > (schedule.stage_end or 0)
            ],
            updates=start.updates + 1,
        )
