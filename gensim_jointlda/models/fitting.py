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
from ..engine.layout import Layout, Rows
from ..engine.lexicon import Lexicon
from ..engine.links import Links, Origin, Synsets, resolve, same_spellings, synset_pairs
from ..engine.priors import Priors
from ..engine.sampler import Sampler
from ..engine.schedule import Schedule
from ..engine.training import Training, Wiring
from ..engine.wiring import StagedWiring
from ..engine.workspace import Workspace
from .coverage import check_connected, dictionary_ties, measure_coverage
from .fit import Fit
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
        self.coverage = self._check_ties(self.given, self.synsets)

    def run(self, after_sweep: Callable[[Schedule, Callable[[], Fit]], None]) -> Fit:
        """Train. `after_sweep` gets the schedule and a way to see the fit so far."""
        start, settings, workers = self.start, self.start.settings, self.resources.workers
        bags = list(self.bags.values())
        groups = self.supervision.groups({name: len(part.lengths) for name, part in self.bags.items()})
        rows = Rows([part.lengths for part in bags], groups, len(start.alpha), dense=bool(self.supervision.labels))
        priors, workspace = self._priors(rows), Workspace()
        with ThreadPoolExecutor(workers) as pool:
            wiring = self._wiring(priors, groups)
            schedule = Schedule.plan(settings.sweeps, settings.passes, wiring.staged)
            edges, active = wiring.start(schedule)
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

    def _check_ties(self, given: Links, synsets: Synsets) -> list:
        start, lexicon = self.start, self.lexicon
        if not start.updates:
            ties = self.supervision.ties()
            if start.concepts is not None:
                ties += dictionary_ties(start.concepts, lexicon, given, synsets)
            if start.settings.method != "muto":
                check_connected(lexicon.languages, ties)
        coverage = measure_coverage(lexicon, Links.union([given, synset_pairs(synsets, lexicon)]))
        if len(coverage) > 1:
            for language, linked in zip(lexicon.languages, coverage, strict=True):
                logger.info("%s: %s", language, linked)
        return coverage

    def _priors(self, rows: Rows) -> Priors:
        start, parts = self.start, list(self.start.languages.values())
        priors = Priors(start.alpha.astype(float), start.eta)
        if any(part.boosts is not None for part in parts):
            priors.boosts = self._stacked([part.boosts for part in parts])
        if start.updates:
            priors.earlier = self._stacked([part.estimate.word_counts for part in parts])
        else:
            priors.learn_alpha, priors.learn_eta = start.settings.learn_alpha, start.settings.learn_eta
        if self.supervision.labels:
            groups = dict(zip(self.bags, rows.groups, strict=True))
            priors.allowed, mask_of = self.supervision.masks(groups, start.topic_labels)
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
        start, lexicon = self.start, self.lexicon
        if start.settings.method == "paper":
            return StagedWiring(Edges(lexicon, self.given, self.synsets, by_frequency=False), None)
        links = Links.union([self.given, same_spellings(lexicon)])
        edges = Edges(lexicon, links, self.synsets)
        anchors = edges.linked_words()
        if start.updates or not anchors.any():
            return StagedWiring(edges, None)
        if priors.boosts is not None:
            anchors |= priors.boosts.max(axis=1).toarray().ravel() > 0
        return StagedWiring(edges, anchors)

    def _fit(self, training: Training, estimates: list[LanguageEstimate]) -> Fit:
        start, lexicon, priors = self.start, self.lexicon, training.sampler.priors
        languages = {}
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
            history=list(training.schedule.history),
            updates=start.updates + 1,
        )
