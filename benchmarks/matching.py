"""Accuracy and speed of matching, beside the published method and translated TF-IDF in gensim.

python -m benchmarks.matching accuracy [SET ...]
python -m benchmarks.matching pairs [SET ...]
python -m benchmarks.matching speed [DOCUMENTS]
"""

import gc
import gzip
import json
import random
import re
import resource
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from gensim.corpora import Dictionary
from gensim.models import TfidfModel
from gensim.similarities import SparseMatrixSimilarity

from gensim_jointlda import ConceptMap, JointLdaModel
from gensim_jointlda.concepts import read_dictionaries
from gensim_jointlda.matching import CrossLanguageIndex, HeadlineTopicMatcher
from gensim_jointlda.text import Document

from .data import SHARED, documents

TOPICS = 50
CEDICT, TIBETAN = "cedict_1_0_ts_utf-8_mdbg.txt.gz", "tibetan-chinese.utf16.txt.gz"


class Task(NamedTuple):
    """Documents with the same id are translations."""

    model: JointLdaModel
    concepts: ConceptMap  # For the published method, which adds the titles of Wikipedia articles.
    documents: dict[str, list[Document]]


def held_out(name: str) -> Task:
    """The model trains on documents that have no translations, and the held-out pairs are matched."""
    data = json.loads(gzip.decompress((SHARED / "scoring" / "sets" / f"{name}.json.gz").read_bytes()))
    train = {language: [text.split() for text in texts] for language, texts in data["train"].items()}
    words = {language: Dictionary(texts) for language, texts in train.items()}
    corpus = {language: list(map(words[language].doc2bow, texts)) for language, texts in train.items()}
    concepts = ConceptMap(data["pairs"], data["languages"])
    model = JointLdaModel(corpus=corpus, id2word=words, concepts=concepts, num_topics=TOPICS, random_state=0)
    test = {
        language: [Document(number, tokens=text.split()) for number, text in enumerate(texts)]
        for language, texts in data["test"].items()
    }
    return Task(model, concepts, test)


def raw(corpus: str, languages: tuple[str, str], dictionary: str, remove: str = "") -> Task:
    """The model trains on the texts that are matched, without being told their pairs."""
    texts = {language: documents(corpus, language) for language in languages}
    shared = set.intersection(*({document.pair for document in own} for own in texts.values()))

    def cleaned(text: str | None) -> str | None:
        return re.sub(remove, " ", text) if remove and text else text

    texts = {
        language: [Document(d.pair, cleaned(d.text), title=cleaned(d.title)) for d in own if d.pair in shared]
        for language, own in texts.items()
    }
    samples = {language: [document.text for document in own] for language, own in texts.items()}
    concepts = read_dictionaries([SHARED / "data" / "dictionaries" / dictionary], samples)
    model = JointLdaModel.from_texts(texts, concepts, num_topics=TOPICS, random_state=0)
    titles = ConceptMap.from_file(SHARED / "data" / "dictionaries" / "avwiki-langlinks.sql.gz", languages)
    return Task(model, concepts | titles, texts)


TASKS: dict[str, Callable[[], Task]] = {
    **{name: partial(held_out, name) for name in ("help-zh", "europarl-muse", "europarl-freedict", "news-de")},
    "libreoffice": partial(raw, "libreoffice_help", ("en", "zh"), CEDICT),
    "ntrex": partial(raw, "ntrex", ("bo", "zh"), TIBETAN),
    "ntrex-native": partial(raw, "ntrex", ("bo", "zh"), TIBETAN, r"[A-Za-z\d]+"),
    "sib200": partial(raw, "sib200", ("bo", "zh"), TIBETAN),
}


class TranslatedTfidf:
    """What a gensim user would write: replace each word by its translations, and search TF-IDF vectors."""

    def __init__(self, texts: list[list[str]], concepts: ConceptMap, source: str, target: str) -> None:
        self.translations: dict[str, list[str]] = {}
        for word, translation in concepts.pairs(source, target):
            self.translations.setdefault(word, []).append(translation)
        self.words = Dictionary(texts)
        self.tfidf = TfidfModel(dictionary=self.words)
        vectors = self.tfidf[list(map(self.words.doc2bow, texts))]
        self.index = SparseMatrixSimilarity(vectors, num_features=len(self.words))

    def best(self, texts: list[list[str]]) -> np.ndarray:
        translated = ([other for word in text for other in self.translations.get(word, [word])] for text in texts)
        vectors = [self.tfidf[self.words.doc2bow(text)] for text in translated]
        blocks = (np.atleast_2d(self.index[vectors[first : first + 256]]) for first in range(0, len(vectors), 256))
        return np.concatenate([block.argmax(axis=1) for block in blocks])


def indexed(model: JointLdaModel, texts: dict[str, list[Document]]) -> CrossLanguageIndex:
    index = CrossLanguageIndex(model, progress=False)
    for language, own in texts.items():
        index.add_documents(own, language)
    return index


def first_rank(matcher: CrossLanguageIndex | HeadlineTopicMatcher, a: str, b: str) -> float:
    """The share of documents whose translation ranks first, in both directions."""
    rows = (row for direction in ((a, b), (b, a)) for row in matcher.match(*direction, topn=1))
    return float(np.mean([bool(found) and found[0].id == key for key, found in rows]))


def query_first_rank(task: Task, a: str, b: str) -> float:
    """The same with one language in the index, so that nothing is learned and documents do not compete."""
    hits = []
    for source, target in ((a, b), (b, a)):
        queries, targets = task.documents[source], task.documents[target]
        found = indexed(task.model, {target: targets}).view(source, num_best=1)[queries]
        hits += [query.id == targets[best[0][0]].id for query, best in zip(queries, found, strict=True)]
    return float(np.mean(hits))


def plain_best(task: Task, source: str, target: str) -> dict[str, str]:
    """Each source document's best match by translated TF-IDF."""
    tokens = {
        language: list(task.model.tokenize([replace(d, text=f"{d.title or ''}\n{d.text}") for d in own], language))
        for language, own in task.documents.items()
    }
    best = TranslatedTfidf(tokens[target], task.model.concepts, source, target).best(tokens[source])
    return {query.id: task.documents[target][row].id for query, row in zip(task.documents[source], best, strict=True)}


def accuracy(*names: str) -> None:
    print("set | match | query | TF-IDF | published")
    for name in names or TASKS:
        task = TASKS[name]()
        a, b = task.documents
        ranks = (
            first_rank(indexed(task.model, task.documents), a, b),
            query_first_rank(task, a, b),
            np.mean([key == best for way in ((a, b), (b, a)) for key, best in plain_best(task, *way).items()]),
            first_rank(HeadlineTopicMatcher(task.documents, task.concepts), a, b),
        )
        print(name, *(f"{rank:.3f}" for rank in ranks), sep=" | ", flush=True)


def thinned(task: Task, kept: tuple[slice, slice]) -> Task:
    """Each language keeps a part of the shuffled pairs."""
    keys = sorted(document.id for document in next(iter(task.documents.values())))
    random.Random(0).shuffle(keys)
    texts = {
        language: [document for document in own if document.id in ids]
        for (language, own), ids in zip(task.documents.items(), (set(keys[part]) for part in kept), strict=True)
    }
    return task._replace(documents=texts)


def quality(task: Task, right: list[bool]) -> str:
    """Precision and recall or, where no document has a counterpart, the share that was paired."""
    first, second = ({document.id for document in own} for own in task.documents.values())
    if not first & second:
        return f"{len(right) / len(first):.3f}"
    return f"{sum(right) / max(len(right), 1):.3f} / {sum(right) / len(first & second):.3f}"


def pairs(*names: str) -> None:
    def paired(task: Task, matcher: CrossLanguageIndex | HeadlineTopicMatcher) -> str:
        return quality(task, [pair.source == pair.target for pair in matcher.pairs(*task.documents)])

    print("set | half of one side: default | TF-IDF | published | half of both | no counterparts")
    for name in names or TASKS:
        task = TASKS[name]()
        a, b = task.documents
        half, third = len(task.documents[a]) // 2, len(task.documents[a]) // 3
        tasks = [thinned(task, kept) for kept in (np.s_[:, :half], np.s_[: 2 * third, third:], np.s_[:half, half:])]
        ours, halved = [paired(own, indexed(own.model, own.documents)) for own in tasks], tasks[0]
        back = plain_best(halved, b, a)
        plain = quality(halved, [key == best for key, best in plain_best(halved, a, b).items() if back[best] == key])
        published = paired(halved, HeadlineTopicMatcher(halved.documents, halved.concepts))
        print(name, ours[0], plain, published, *ours[1:], sep=" | ", flush=True)


def spliced(texts: list[list[str]], size: int) -> Iterator[list[str]]:
    """Documents of about 150 tokens, from five passages each. Both languages take the same places of the same texts."""
    rng = random.Random(0)
    for _ in range(size):
        passages = ((rng.choice(texts), rng.random()) for _ in range(5))
        yield [word for text, place in passages for word in text[int(place * len(text)) :][:32]]


class Timer:
    def __enter__(self) -> "Timer":
        gc.freeze()  # Or a collection of the benchmark's own data would fall on one side or the other.
        self.wall, self.cpu = time.perf_counter(), time.process_time()
        return self

    def __exit__(self, *_: object) -> None:
        self.wall, self.cpu = time.perf_counter() - self.wall, time.process_time() - self.cpu

    def __str__(self) -> str:
        return f"{self.wall:.2f} s ({self.cpu:.2f} s of CPU)"


def milliseconds(query: Callable[[list[str]], object], queries: list[list[str]]) -> float:
    """The median CPU time of a call."""
    times = []
    for tokens in queries:
        with Timer() as timer:
            query(tokens)
        times.append(timer.cpu)
    return 1000 * float(np.median(times))


def speed(count: str = "100000") -> None:
    size, sample = int(count), min(int(count), 1000)
    texts = {
        language: [
            d for corpus in ("wmt_news", "europarl") for d in sorted(documents(corpus, language), key=lambda d: d.pair)
        ]
        for language in ("en", "es")
    }
    concepts = ConceptMap.from_file(SHARED / "data" / "dictionaries" / "muse.en-es.txt.gz", ("en", "es"))
    model = JointLdaModel.from_texts(texts, concepts, num_topics=TOPICS, sweeps=50, random_state=0)
    tokens = {language: list(model.tokenize(own, language)) for language, own in texts.items()}

    index = CrossLanguageIndex(model, progress=False)
    collections = {language: list(spliced(own, size)) for language, own in tokens.items()}
    with Timer() as adding:
        for language, own in collections.items():
            index.add_documents(own, language)
    with Timer() as matching:
        hits = [found[0].id == key for key, found in index.match("en", "es")]
    with Timer() as pairing:
        corpus = index.pairs("en", "es")
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    print(f"{size:,} x {size:,}: add {adding}, match {matching}, pairs {pairing}; peak {peak:.2f} GB")
    print(
        f"P@1 {np.mean(hits):.3f}; {len(corpus):,} pairs, {np.mean([p.source == p.target for p in corpus]):.3f} right"
    )
    queries, targets = collections["en"][:sample], collections["es"]
    with tempfile.TemporaryDirectory() as folder:
        index.save(path := Path(folder) / "index")
        with Timer() as loading:
            index = CrossLanguageIndex.load(path, mmap="r")
        print(f"file {path.stat().st_size / 2**20:.0f} MB, load {loading}")
        ours = milliseconds(lambda text: index.query(text, "en"), queries[:200])
        from_raw = milliseconds(lambda text: index.query(" ".join(text), "en"), queries[:200])

    with Timer() as building:
        plain = TranslatedTfidf(targets, model.concepts, "en", "es")
    with Timer() as searching:
        plain_hits = plain.best(queries) == np.arange(sample)
    total = building.cpu + searching.cpu * size / sample
    print(
        f"gensim, one direction, from {sample:,} queries: {total:.2f} s of CPU, P@1 {plain_hits.mean():.3f}; "
        f"{total / (adding.cpu + matching.cpu):.1f} times ours"
    )
    theirs = milliseconds(lambda text: plain.best([text]), queries[:50])
    print(
        f"one query: {ours:.1f} ms, raw text {from_raw:.1f} ms; gensim {theirs:.1f} ms, {theirs / ours:.1f} times ours"
    )
    if size == sample:
        with Timer() as published:
            first_rank(HeadlineTopicMatcher({"en": queries, "es": targets}, concepts), "en", "es")
        print(f"published: {published}, {published.cpu / (adding.cpu + matching.cpu):.1f} times ours")


if __name__ == "__main__":
    if len(sys.argv) > 1:
        {"accuracy": accuracy, "pairs": pairs, "speed": speed}[sys.argv[1]](*sys.argv[2:])
    else:
        for part in (accuracy, pairs, *(partial(speed, size) for size in ("1000", "10000", "100000"))):
            part()
