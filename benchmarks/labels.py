"""Labeled LDA across languages, and beside tomotopy's: python -m benchmarks.labels [transfer] [speed] [seeds]"""

import sys
import warnings
from collections import Counter
from typing import Any

import numpy as np
import tomotopy

from gensim_jointlda import JointLdaModel
from gensim_jointlda.evaluation.report import table
from gensim_jointlda.text import Preparation, prepare_corpora

from . import data
from .timing import cpu_timed, run_parts

OPTIONS = {"workers": 1, "progress": False}
SEEDS = range(3)
# Model-written, from the subjects of the six classes.
NEWS_SEEDS = {
    "1": ["business", "market", "bank"],
    "2": ["education", "school", "student"],
    "3": ["film", "music", "actor"],
    "4": ["game", "team", "coach"],
    "5": ["technology", "internet", "phone"],
    "6": ["fashion", "dress", "style"],
}


def accuracy(predicted: list[Any], rows: list[dict[str, Any]]) -> float:
    return float(np.mean([label == row["label"] for label, row in zip(predicted, rows, strict=True)]))


def across_languages(seed_words: bool) -> None:
    parts = {language: data.splits("ecnews", language) for language in ("en", "zh")}
    texts = {language: [row["tokens"] for row in part["train"]] for language, part in parts.items()}
    prepared = prepare_corpora(texts, data.dictionary("infoctm.ch_en_dict.dat.gz", ("zh", "en")), progress=False)
    options: dict[str, Any] = {"labels": {"en": [row["label"] for row in parts["en"]["train"]]}}
    if seed_words:
        options = {"seed_words": {name: {"en": words} for name, words in NEWS_SEEDS.items()}, "num_topics": 6}
    rows = [["ecnews", "en accuracy", "zh accuracy", "CPU s"]]
    for seed in SEEDS:
        seconds, model = cpu_timed(JointLdaModel.from_prepared, prepared, random_state=seed, **options, **OPTIONS)
        scores = [
            accuracy(model.predict_labels([row["tokens"] for row in part["test"]], language), part["test"])
            for language, part in parts.items()
        ]
        rows.append([f"{next(iter(options))}, seed {seed}", *(f"{score:.3f}" for score in scores), f"{seconds:.1f}"])
    print(table(rows))


def transfer() -> None:
    """Only the English side has labels."""
    across_languages(seed_words=False)


def seeds() -> None:
    """No labels, and three English seed words a class."""
    across_languages(seed_words=True)


def newsgroups() -> dict[str, list[dict[str, Any]]]:
    """Both libraries get the same lists of tokens, of the words that occur at least five times in training."""
    parts, preparation = data.splits("20newsgroups", "en"), Preparation("en")
    tokens = {name: list(preparation.tokens(row["text"] for row in rows)) for name, rows in parts.items()}
    counts = Counter(token for document in tokens["train"] for token in document)
    for name, rows in parts.items():
        for row, document in zip(rows, tokens[name], strict=True):
            row["tokens"] = [token for token in document if counts[token] >= 5]
    return {name: [row for row in rows if row["tokens"]] for name, rows in parts.items()}


def train_peer(texts: list[list[str]], labels: list[list[str]], sweeps: int, alpha: float, eta: float) -> Any:
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        peer = tomotopy.LLDAModel(alpha=alpha, eta=eta, seed=0)
    peer.optim_interval = 0
    for text, own in zip(texts, labels, strict=True):
        peer.add_doc(text, own)
    peer.train(sweeps, workers=1)
    return peer


def peer_mixtures(peer: Any, texts: list[list[str]], iterations: int) -> np.ndarray:
    """One document at a time, its default, is over ten times slower."""
    return np.array(peer.infer([peer.make_doc(text) for text in texts], iterations, workers=1, together=True)[0])


def speed() -> None:
    """With one label a document nothing is left to sample, so tomotopy is given a single sweep."""
    parts = newsgroups()
    train, test = ([row["tokens"] for row in parts[name]] for name in ("train", "test"))
    groups = sorted({row["label"] for row in parts["train"]})
    rows = [["20 Newsgroups", "accuracy", "train s", "predict s", "train ratio", "total ratio"]]

    def score(mixtures: np.ndarray, names: list[Any]) -> str:
        best = mixtures[:, list(map(names.index, groups))].argmax(axis=1)
        return f"{accuracy([groups[group] for group in best], parts['test']):.3f}"

    for case, sweeps, labels in (
        ("one label", None, [[row["label"]] for row in parts["train"]]),
        ("three labels", 100, [[row["label"], row["label"].split(".")[0], "all"] for row in parts["train"]]),
    ):
        options = {"preparation": {"no_below": 1, "no_above": 1.0}, "labels": labels, "sweeps": sweeps, **OPTIONS}
        training, model = cpu_timed(JointLdaModel.from_texts, {"en": train}, random_state=0, **options)
        predicting, mixtures = cpu_timed(model.infer, test)
        rows.append(
            [f"{case}: ours", score(mixtures, model.topic_labels), f"{training:.2f}", f"{predicting:.2f}", "", ""]
        )
        seconds, peer = cpu_timed(train_peer, train, labels, sweeps or 1, model.alpha[0], model.eta[0])
        for iterations in (5, 20, 100):
            more, mixtures = cpu_timed(peer_mixtures, peer, test, iterations)
            ratios = seconds / training, (seconds + more) / (training + predicting)
            rows.append(
                [
                    f"{case}: tomotopy, {iterations} iterations",
                    score(mixtures, list(peer.topic_label_dict)),
                    *(f"{value:.2f}" for value in (seconds, more)),
                    *(f"{ratio:.1f}x" for ratio in ratios),
                ]
            )
    print(table(rows))


if __name__ == "__main__":
    run_parts([transfer, seeds, speed], sys.argv[1:])
