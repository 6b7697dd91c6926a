"""Covariates, super topics and references: python -m benchmarks.priors [covariates] [super_topics] [references]"""

import json
import sys
import warnings
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
import tomotopy
import topica
from gensim.corpora import Dictionary
from scipy import sparse
from sklearn.metrics import normalized_mutual_info_score

from gensim_jointlda import JointLdaModel
from gensim_jointlda.common.arrays import shares
from gensim_jointlda.common.reading import read_lines
from gensim_jointlda.evaluation.report import table
from gensim_jointlda.text import Document, prepare_corpora

from . import data
from .completion import held_out_perplexity
from .timing import cpu_timed, run_parts

OPTIONS = {"workers": 1, "progress": False}
SEEDS = range(3)
TOPICS, ETA = 50, 0.02


class Fit(NamedTuple):
    """A model's `words`, its (topics, words) `topics`, and the (classes, topics) `alphas` of the news classes."""

    words: list[str]
    topics: np.ndarray
    alphas: np.ndarray


@cache
def news() -> tuple[dict[str, list[list[str]]], dict[str, np.ndarray]]:
    """The tokens and the classes, from 0, of each part of English EC News."""
    parts = {name: [row for row in rows if row["tokens"]] for name, rows in data.splits("ecnews", "en").items()}
    classes = {name: np.array([int(row["label"]) - 1 for row in rows]) for name, rows in parts.items()}
    return {name: [row["tokens"] for row in rows] for name, rows in parts.items()}, classes


def perplexity_of(fit: Fit) -> float:
    (texts, classes), order = news(), np.argsort(fit.words)
    numbers = {fit.words[word]: number for number, word in enumerate(order)}
    cells = [(row, numbers[word]) for row, text in enumerate(texts["test"]) for word in text if word in numbers]
    counts = sparse.csr_array((np.ones(len(cells)), np.transpose(cells)), (len(texts["test"]), len(numbers)))
    return held_out_perplexity({"en": (fit.topics[:, order].T, fit.alphas[classes["test"]])}, {"en": counts})


def our_dmr(seed: int, prevalence: str | None = "C(section)", **options: Any) -> Fit:
    texts, classes = news()
    words = Dictionary(texts["train"])
    metadata = [{"section": section} for section in classes["train"].tolist()] if prevalence else None
    options |= {"prevalence": prevalence, "metadata": metadata, "eta": ETA, "random_state": seed}
    model = JointLdaModel(map(words.doc2bow, texts["train"]), TOPICS, words, **options, **OPTIONS)
    empty = [Document(tokens=[], metadata={"section": section}) for section in range(6)]
    return Fit(model.result.part().words, model.get_topics(), model.document_alphas(empty))


def tomotopy_dmr(sweeps: int) -> Fit:
    (texts, classes), peer = news(), tomotopy.DMRModel(k=TOPICS, eta=ETA, seed=0)
    for text, section in zip(texts["train"], classes["train"], strict=True):
        peer.add_doc(text, str(section))
    peer.train(sweeps, workers=1)
    topics = np.array([peer.get_topic_word_dist(topic) for topic in range(TOPICS)])
    return Fit(list(peer.used_vocabs), topics, np.array([peer.get_topic_prior(str(number)) for number in range(6)]))


def topica_dmr(sweeps: int) -> Fit:
    """By default it learns nothing of the covariates in the first 200 sweeps, so here it starts sooner."""
    (texts, classes), dummies = news(), np.eye(6)[:, 1:]
    peer = topica.DMR(TOPICS, beta=ETA, seed=0, burn_in=sweeps // 4, optimize_interval=sweeps // 8)
    peer.fit(texts["train"], dummies[classes["train"]], iters=sweeps, keep_theta_draws=False, progress=False)
    return Fit(list(peer.vocabulary), peer.topic_word, np.exp(np.c_[np.ones(6), dummies] @ peer.feature_effects.T))


def covariates() -> None:
    """English EC News, with the class as the covariate."""
    news()
    runs: dict[str, Callable[[], Fit]] = {
        "tomotopy, 200 sweeps": lambda: tomotopy_dmr(200),
        "topica, 200 sweeps": lambda: topica_dmr(200),
        "ours, no covariates": lambda: our_dmr(0, None),
        "ours, 100 sweeps": lambda: our_dmr(0, sweeps=100),
        **{f"ours, seed {seed}": lambda seed=seed: our_dmr(seed) for seed in SEEDS},
    }
    results = {name: cpu_timed(run) for name, run in runs.items()}
    fastest = min(seconds for name, (seconds, _) in results.items() if not name.startswith("ours"))
    rows = [
        [name, f"{perplexity_of(fit):.0f}", f"{seconds:.1f}", f"{fastest / seconds:.1f}x"]
        for name, (seconds, fit) in results.items()
    ]
    print(table([["ecnews", "perplexity", "CPU s", "ratio"], *rows]))


@cache
def grouped_corpus(name: str) -> tuple[list[list[str]], list[str]]:
    """Each document's tokens, and its book or its top-level newsgroup."""
    language = "he" if name == "mishneh_torah" else "en"
    documents = data.documents(name, language)
    documents = [document for document in documents if document.metadata.get("split") != "test"]
    prepared = prepare_corpora({language: documents}, progress=False)
    words = prepared.id2word[language]
    texts = [[words[word] for word, count in bag for _ in range(count)] for bag in prepared.corpus[language]]
    kept = [number for number, text in enumerate(texts) if text]
    return [texts[number] for number in kept], [str(documents[number].label).split(".")[0] for number in kept]


def agreement(mixtures: np.ndarray, weights: np.ndarray, groups: list[str]) -> float:
    """The NMI of the groups with the super topic that has most of each document, given that document's topics."""
    return normalized_mutual_info_score(groups, (mixtures @ shares(weights, axis=0).T).argmax(axis=1))


def our_pachinko(texts: list[list[str]], supers: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    words = Dictionary(texts)
    model = JointLdaModel(map(words.doc2bow, texts), TOPICS, words, super_topics=supers, random_state=seed, **OPTIONS)
    return model.training_topics(), model.super_topic_weights()


def tomotopy_pachinko(texts: list[list[str]], supers: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    peer = tomotopy.PAModel(k1=supers, k2=TOPICS, seed=0)
    for text in texts:
        peer.add_doc(text)
    peer.train(100, workers=1)
    return (
        np.array([document.get_sub_topic_dist() for document in peer.docs]),
        shares(np.array(peer.subalpha)) * np.array(peer.get_count_by_super_topic())[:, None],
        np.array([document.get_topic_dist() for document in peer.docs]),
    )


def super_topics() -> None:
    """There are as many super topics as books or top-level newsgroups. tomotopy gets the better of two readings."""
    rows = [["", "NMI", "CPU s", "ratio"]]
    for name in ("mishneh_torah", "20newsgroups"):
        texts, groups = grouped_corpus(name)
        slow, (mixtures, weights, own) = cpu_timed(tomotopy_pachinko, texts, len(set(groups)))
        score = max(agreement(mixtures, weights, groups), normalized_mutual_info_score(groups, own.argmax(axis=1)))
        rows.append([f"{name}: tomotopy, 100 sweeps", f"{score:.2f}", f"{slow:.1f}", ""])
        for seed in SEEDS:
            seconds, found = cpu_timed(our_pachinko, texts, len(set(groups)), seed)
            score = agreement(*found, groups)
            rows.append([f"{name}: ours, seed {seed}", f"{score:.2f}", f"{seconds:.1f}", f"{slow / seconds:.0f}x"])
    print(table(rows))


def references() -> None:
    """Half of the English help pages have their links. The German pages of the other half are to get theirs."""
    lines = map(json.loads, read_lines(data.SHARED / "data" / "libreoffice_help" / "references.jsonl.gz"))
    links = {line["pair"]: line["references"] for line in lines}
    given = set(sorted(links)[::2])
    english = [page for page in data.documents("libreoffice_help", "en") if page.pair in given]
    german = [page for page in data.documents("libreoffice_help", "de") if page.pair not in given]
    prepared = prepare_corpora({"en": english, "de": german}, data.dictionary("muse.en-de.txt.gz", ("en", "de")))
    tested, rows = [page for page in german if links.get(page.pair)], [["", "recall at ten", "by link", "CPU s"]]
    for seed in SEEDS:
        options = {"references": {"en": [links[page.pair] for page in english]}, "random_state": seed, **OPTIONS}
        seconds, model = cpu_timed(JointLdaModel.from_prepared, prepared, num_topics=100, **options)
        wanted = [set(links[page.pair]) for page in tested]
        predicted = model.predict_references(tested, "de", topn=10)
        found = np.array([len(own & dict(best).keys()) for own, best in zip(wanted, predicted, strict=True)])
        sizes = np.array(list(map(len, wanted)))
        recalls = np.mean(found / sizes), found.sum() / sizes.sum()
        rows.append([f"seed {seed}", *(f"{recall:.3f}" for recall in recalls), f"{seconds:.1f}"])
    print(table(rows))


if __name__ == "__main__":
    with warnings.catch_warnings(action="ignore", category=RuntimeWarning):
        run_parts([covariates, super_topics, references], sys.argv[1:])
