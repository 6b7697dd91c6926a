"""Runs the engine on a corpus, for the first time or to add documents."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np
from scipy import sparse

from ..engine.bags import Bags, check_tokens
from ..engine.checkpoint import Checkpoint
from ..engine.lexicon import Lexicon
from ..engine.links import Links
from ..engine.masks import Masks
from ..engine.priors import Priors
from ..engine.rows import Rows
from ..engine.schedule import Schedule
from ..engine.training import LEARN_AFTER, Training
from ..engine.wiring import Wiring
from .fit import Fit
from .priors import alpha_by_length
from .resources import Resources
from .supervision import Supervision
from .ties import Ties


class Fitting:
    """One run. `start` is the fit so far, with vocabularies that cover `bags`."""

    def __init__(self, start: Fit, bags: Mapping[str, Bags], supervision: Supervision, resources: Resources) -> None:
        self.start, self.supervision, self.resources = start, supervision, resources
        self.bags = {name: bags.get(name) or Bags.read([], len(part.words)) for name, part in start.languages.items()}
        self._check_tokens()
        words = {name: part.words for name, part in start.languages.items()}
        frequencies = [part.frequencies + self.bags[name].frequencies for name, part in start.languages.items()]
        self.lexicon = Lexicon(words, frequencies, start.concepts, start.eta * len(start.alpha))
        self.ties = Ties(start, self.lexicon, supervision)
        self.groups = supervision.groups({name: len(part.lengths) for name, part in self.bags.items()})

    def run(self, after_sweep: Callable[[Schedule, Callable[[], Fit]], None]) -> Fit:
        """Train. `after_sweep` gets the schedule and a way to see the fit so far."""
        start, settings, resources, bags = self.start, self.start.settings, self.resources, list(self.bags.values())
        priors = self._priors()
        rows = Rows([part.lengths for part in bags], self.groups, priors.masks)
        resources.check_room(self.lexicon.frequencies, bags, rows, is_plain=len(bags) == 1 and start.concepts is None)
        wiring = self.ties.wiring(priors, bags, self.groups, resources.workers, resources.progress)
        schedule = self._schedule(priors, wiring)
        normalised = settings.method != "paper" and len(bags) > 1
        with resources.sampler(bags, rows, wiring.edges, priors, normalised, settings.seed + start.updates) as sampler:
            sampler.connect(wiring.edges, wiring.active(schedule))
            training = Training(sampler, wiring, schedule)
            checkpoint = None if resources.checkpoint is None else Checkpoint(resources.checkpoint, training)

            def follow() -> None:
                if checkpoint is not None:
                    checkpoint.save_if_due()
                after_sweep(training.schedule, lambda: self._fit(training))

            training.run(follow, resources.progress)
            fit = self._fit(training)
        if checkpoint is not None:
            checkpoint.path.unlink(missing_ok=True)
        return fit

    def _check_tokens(self) -> None:
        tokens = {name: int(bags.lengths.sum()) for name, bags in self.bags.items()}
        check_tokens(sum(tokens.values()))
        if (empty := [name for name, size in tokens.items() if not size]) and not self.start.updates:
            where = f" of {empty[0]}" if len(tokens) > 1 else ""
            raise ValueError(
                f"The corpus{where} has no tokens. Check that it is not a generator that was already used up, and "
                "that filtering left words in the Dictionary."
            )

    def _priors(self) -> Priors:
        start, parts = self.start, list(self.start.languages.values())
        priors = Priors(start.alpha.astype(float), start.eta, Masks.none(len(start.alpha)))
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
            groups = dict(zip(self.bags, self.groups, strict=True))
            priors.masks = self.supervision.masks(groups, start.topic_labels, start.settings.label_topics)
        return priors

    def _schedule(self, priors: Priors, wiring: Wiring) -> Schedule:
        """Only new, plain LDA starts hot: heat would loosen what a dictionary, labels or earlier topics tie."""
        settings, lengths = self.start.settings, np.concatenate([bags.lengths for bags in self.bags.values()])
        is_free = not (self.start.updates or priors.masks.restricts or priors.boosts is not None)
        cooling = 0.0
        if is_free and len(self.bags) == 1 and wiring.edges.is_plain:
            priors.set_heat(lengths, len(wiring.edges.reach))
            cooling = LEARN_AFTER if priors.learn_alpha or priors.learn_eta else np.inf
        return Schedule.plan(settings.sweeps, settings.passes, wiring.staged, int(lengths.sum()), cooling)

    def _stacked(self, tables: Sequence[sparse.csr_array | None]) -> sparse.csr_array:
        """One table of all words by topics, from tables that may be missing or lack the newest words."""
        blocks = []
        for table, words in zip(tables, np.diff(self.lexicon.word_starts), strict=True):
            blocks.append(sparse.csr_array((1, 1), dtype=np.float32) if table is None else table.copy())
            blocks[-1].resize(words, len(self.start.alpha))
        return sparse.vstack(blocks, format="csr")

    def _fit(self, training: Training) -> Fit:
        start, lexicon, priors = self.start, self.lexicon, training.sampler.priors
        schedule, estimates, languages = training.schedule, training.estimate(self.groups), {}
        for number, (name, part) in enumerate(start.languages.items()):
            estimate = estimates[number]
            if len(part.lengths):
                both = sparse.vstack([part.estimate.document_counts, estimate.document_counts], format="csr")
                estimate = estimate._replace(document_counts=both)
            languages[name] = replace(
                part,
                terms=list(lexicon.terms[name]),
                frequencies=lexicon.frequencies[lexicon.words_of(number)],
                lengths=np.concatenate((part.lengths, self.bags[name].lengths)),
                estimate=estimate,
                coverage=self.ties.coverage[number],
            )
        links = Links.union([training.sampler.edges.links, self.ties.implied])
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
