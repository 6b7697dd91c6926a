"""Repeats the experiments of the JointLDA paper, with its sampler and with the default: python -m benchmarks.paper

As in the paper, words are neither lemmatised nor filtered by frequency, a random quarter of each document's tokens is
held out, the dictionary comes from aligning Europarl's words, and only CorrLDA is told which documents are paired.
The MUSE dictionary is a control that has not seen the held-out tokens.
"""

import argparse
import time
from collections.abc import Callable, Collection
from functools import cache
from itertools import groupby, product
from typing import Any

import numpy as np

from gensim_jointlda import ConceptMap, JointLdaModel
from gensim_jointlda.common.arrays import shares
from gensim_jointlda.concepts import translation_probabilities
from gensim_jointlda.evaluation.report import table
from gensim_jointlda.measures import log_likelihood, perplexity, shared_mass, split_documents
from gensim_jointlda.models.baselines import CorrLda, PooledLda, WordTrans
from gensim_jointlda.text import Preparation, prepare_corpora

from . import data

TOPICS = (5, 10, 20, 50, 100)
FEW, MANY = 20, 100  # The paper's numbers of topics for comparing dictionaries, and for aligned documents.
METHODS = {"paper": "paper", "default": "joint"}
# The threshold on p(translation | word), and how many random translations each word gets besides.
DICTIONARIES = {
    "random": (np.inf, 2),
    "0.4": (0.4, 0),
    "0.4 + random": (0.4, 2),
    "0.2": (0.2, 0),
    "0.2 + random": (0.2, 2),
}
USUAL, OUTSIDE = "0.2", "MUSE"

Texts = dict[str, list[list[str]]]
Fit = dict[str, tuple[np.ndarray, np.ndarray]]  # Each language's training mixtures, and its topics.


class Experiment:
    """One corpus of paired documents and one seed. Each model is trained once."""

    def __init__(self, texts: Texts, aligned: list[Any], outside: ConceptMap, seed: int, sweeps: int) -> None:
        prepared = prepare_corpora(texts, no_below=1, no_above=1.0, keep_n=None)
        parts = {language: split_documents(corpus.sparse.T) for language, corpus in prepared.corpus.items()}
        self.train, self.test = ({language: part[side] for language, part in parts.items()} for side in (0, 1))
        self.id2word, self.aligned, self.outside = prepared.id2word, aligned, outside
        self.source, self.target = self.languages = tuple(texts)
        self.seed, self.sweeps, self.fit, self.priors = seed, sweeps, cache(self._fit), cache(self._priors)

    def perplexity(self, model: str, topics: int, dictionary: str = USUAL) -> float:
        fit = self.fit(model, topics, dictionary)
        return perplexity(*(self._predict(fit, language, language) for language in self.languages))

    def by_dictionary(self, model: str, dictionary: str) -> float:
        return self.perplexity(model, FEW, dictionary)

    def shared_mass(self, model: str, dictionary: str) -> float:
        fit = self.fit(model, FEW, dictionary)
        return shared_mass(np.hstack([fit[name][0].T @ np.asarray(self.train[name].sum(axis=1)) for name in fit]))

    def topics_needed(self, model: str, topics: int) -> float:
        """How many topics fit as well as `topics` of conditioned LDA, interpolating between logarithms."""
        curve = np.minimum.accumulate([self.perplexity(model, count) for count in TOPICS])
        goal = self.perplexity("LDA conditioned", topics)
        return float(np.exp(np.interp(-np.log(goal), -np.log(curve), np.log(TOPICS), left=np.nan, right=np.nan)))

    def monolingual(self, model: str, case: tuple[str, str]) -> float:
        """A language's perplexity over that of LDA trained on it alone."""
        dictionary, language = case
        fits = self.fit(model, MANY, dictionary), self.fit("separate LDA", MANY, USUAL)
        joint, alone = (perplexity(self._predict(fit, language, language)) for fit in fits)
        return joint / alone

    def aligned_perplexity(self, model: str, dictionary: str) -> float:
        """Of the target's held-out words, given the source document that is paired with them."""
        if model != "WordTrans":
            fit = self.fit(model, MANY, dictionary if model in METHODS else USUAL)
            return perplexity(self._predict(fit, self.source, self.target))
        concepts = self.outside if dictionary == OUTSIDE else ConceptMap(self.aligned, self.languages)
        baseline, results = WordTrans(self.train, self.id2word, concepts), []
        pairs = {self.source: self.train[self.source], self.target: self.test[self.target]}
        for baseline.smoothing in np.arange(1, 10) / 10:  # The baseline gets its best setting.
            results.append(baseline.translation_perplexity(pairs))
        return min(results)

    def _predict(self, fit: Fit, given: str, language: str) -> tuple[float, int]:
        return log_likelihood(fit[given][0], fit[language][1].T, self.test[language])

    def _priors(self, topics: int) -> dict[str, Any]:
        """Every model gets the default's priors, so that they differ in structure alone."""
        model = JointLdaModel(self.train, topics, self.id2word, concepts=self.outside, grow=False, sweeps=1, workers=1)
        return {"alpha": model.alpha, "eta": model.eta}

    def _fit(self, name: str, topics: int, dictionary: str) -> Fit:
        options = self.priors(topics) | {"num_topics": topics, "sweeps": self.sweeps, "random_state": self.seed}
        options |= {"workers": 1, "progress": False}
        if name == "separate LDA":
            models = {key: JointLdaModel(self.train[key], id2word=self.id2word[key], **options) for key in self.train}
            return {language: (model.training_topics(), model.get_topics()) for language, model in models.items()}
        if name in METHODS:
            concepts = self.outside if dictionary == OUTSIDE else self._dictionary(*DICTIONARIES[dictionary])
            joint = JointLdaModel(self.train, id2word=self.id2word, concepts=concepts, method=METHODS[name], **options)
            return {key: (joint.training_topics(key), joint.view(key).get_topics()) for key in self.languages}
        if name == "LDA conditioned":
            return {key: (part[0], shares(part[1])) for key, part in self.fit("LDA", topics, dictionary).items()}
        baseline = {"LDA": PooledLda, "CorrLDA": CorrLda}[name](self.train, self.id2word, **options)
        return {key: (baseline.training_topics(key), baseline.get_topics(key)) for key in self.languages}

    def _dictionary(self, threshold: float, random: int) -> ConceptMap:
        """As in the paper, an entry's probability decides whether it is kept, and nothing else."""
        pairs = [entry[:2] for entry in self.aligned if entry[2] > threshold]
        sources, targets = (list(self.id2word[language].values()) for language in self.languages)
        drawn = np.random.default_rng(self.seed).integers(len(targets), size=(len(sources), random))
        pairs += [(word, targets[other]) for word, row in zip(sources, drawn, strict=True) for other in row]
        return ConceptMap(pairs, self.languages)


def corpora(language: str) -> dict[str, Texts]:
    """Europarl, and halves of it in which each English speech is paired with the next speech of the same debate."""
    speeches = {name: data.documents("europarl", name) for name in ("en", language)}
    assert [speech.pair for speech in speeches["en"]] == [speech.pair for speech in speeches[language]]
    tokens = {
        name: list(Preparation(name, lemmatize=False, compounds=False).tokens(speech.text or "" for speech in part))
        for name, part in speeches.items()
    }
    debates = [list(rows) for _, rows in groupby(range(len(tokens["en"])), lambda row: speeches["en"][row].label)]
    firsts = [row for rows in debates for row in rows[:-1:2]]
    halves = {"en": [tokens["en"][row] for row in firsts], language: [tokens[language][row + 1] for row in firsts]}
    return {"Europarl": tokens, "Unaligned halves": halves}


def report(runs: list[Experiment]) -> None:
    """Print each experiment's means over the seeds."""

    def show(
        title: str, rows: Collection[str], columns: Collection[Any], measure: Callable[..., float], digits: int = 0
    ) -> None:
        values = np.array([[[measure(run, row, column) for run in runs] for column in columns] for row in rows])
        header = ["", *(" ".join(map(str, np.ravel(column))) for column in columns)]
        lines = [[row, *(f"{x:.{digits}f}" for x in means)] for row, means in zip(rows, values.mean(2), strict=True)]
        print(f"\n{title} (seeds differ by up to {np.nanmax(np.ptp(values, axis=2)):.{digits}f})")
        print(table([header, *lines]), flush=True)

    models, dictionaries = ["LDA", "LDA conditioned", "separate LDA", "CorrLDA", *METHODS], [*DICTIONARIES, OUTSIDE]
    cases = list(product((USUAL, OUTSIDE), runs[0].languages))
    show("Perplexity by number of topics", models, TOPICS, Experiment.perplexity)
    show("Topics needed to match conditioned LDA with this many", models[2:], TOPICS[2:], Experiment.topics_needed)
    show(f"Perplexity by dictionary, {FEW} topics", METHODS, dictionaries, Experiment.by_dictionary)
    show(f"Shared mass by dictionary, {FEW} topics", METHODS, dictionaries, Experiment.shared_mass, digits=2)
    show(f"Perplexity over separate LDA's, {MANY} topics", METHODS, cases, Experiment.monolingual, digits=3)
    title = f"Perplexity given the paired English speech, by dictionary, {MANY} topics"
    show(title, ["WordTrans", *models[3:]], (USUAL, OUTSIDE), Experiment.aligned_perplexity)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--language", choices=("es", "de"), default="es", help="the language beside English")
    parser.add_argument("--seeds", type=int, default=2)
    parser.add_argument("--sweeps", type=int, default=150)
    arguments = parser.parse_args()
    settings = corpora(arguments.language)
    outside = data.dictionary(f"muse.en-{arguments.language}.txt.gz", ("en", arguments.language))
    aligned = list(translation_probabilities(*settings["Europarl"].values()))
    for name, texts in settings.items():
        sizes = ", ".join(f"{sum(map(len, part)):,} tokens in {language}" for language, part in texts.items())
        print(f"\n== {name}: {len(texts['en']):,} pairs of speeches, {sizes}")
        report([Experiment(texts, aligned, outside, seed, arguments.sweeps) for seed in range(arguments.seeds)])
    print(f"\n{time.process_time():.0f} s of CPU")


if __name__ == "__main__":
    main()
