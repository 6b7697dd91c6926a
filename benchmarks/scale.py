"""Large corpora: `python -m benchmarks.scale [PART...]`. The parts are tokens, short, topics and vocabulary.

The corpora are drawn from LDA as they are read: 100 topics over Zipfian words, 120 tokens a document.
"""

import sys
import tempfile
import threading
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from unittest import mock

import numpy as np
import psutil

from gensim_jointlda import ConceptMap, JointLdaModel
from gensim_jointlda.arrays.kernels import width_of
from gensim_jointlda.linking.growth.growing import Growth

from .timing import cpu_timed, run_parts, timed

TOPICS, LENGTH, BATCH = 100, 120, 2000
OPTIONS = {"num_topics": TOPICS, "alpha": 0.05, "eta": 0.01, "random_state": 0, "progress": False}


class Drawn:
    """Each word has a home topic, where most of its tokens are. A document mixes four topics."""

    def __init__(self, tokens: int, words: int = 50_000, seed: int = 0, length: int = LENGTH) -> None:
        self.tokens, self.words, self.seed, self.length = tokens, words, seed, length

    def __iter__(self) -> Iterator[list[tuple[int, int]]]:
        random, shape = np.random.default_rng(self.seed), (BATCH, self.length)
        for _ in range(max(1, self.tokens // (BATCH * self.length))):
            topic = np.take_along_axis(random.integers(TOPICS, size=(BATCH, 4)), random.integers(4, size=shape), axis=1)
            topic = np.where(random.random(shape) < 0.2, random.integers(TOPICS, size=shape), topic)
            rank = ((self.words // TOPICS + 1) ** random.random(shape)).astype(int) - 1
            keys, counts = np.unique(np.arange(BATCH)[:, None] * self.words + rank * TOPICS + topic, return_counts=True)
            pairs = list(zip((keys % self.words).tolist(), counts.tolist(), strict=True))
            ends = np.searchsorted(keys, np.arange(BATCH + 1) * self.words).tolist()
            yield from (pairs[start:end] for start, end in zip(ends, ends[1:], strict=False))


def _train_and_watch(corpus: Drawn, on_disk: bool = False, topics: int = TOPICS) -> tuple[float, int]:
    """CPU seconds, and the peak of the memory that no file backs, for reading and 20 sweeps in a new process."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(_watched, corpus, on_disk, OPTIONS | {"num_topics": topics, "alpha": 5 / topics}).result()


def _watched(corpus: Drawn, on_disk: bool, options: dict) -> tuple[float, int]:
    process, samples, done = psutil.Process(), [], threading.Event()

    def watch() -> None:
        while True:
            samples.append((memory := process.memory_info()).rss - memory.shared)
            if done.wait(0.01):
                return

    threading.Thread(target=watch, daemon=True).start()
    with tempfile.TemporaryDirectory() as folder:
        seconds, _ = cpu_timed(lambda: JointLdaModel(corpus, sweeps=20, workdir=folder if on_disk else None, **options))
    done.set()
    return seconds, max(samples) - samples[0]


def tokens() -> None:
    for size, on_disk in ((10**7, False), (3 * 10**7, False), (10**8, False), (10**8, True)):
        seconds, peak = _train_and_watch(Drawn(size), on_disk)
        where = "with workdir" if on_disk else "in memory"
        print(f"{size:,} tokens {where}: {seconds:.1f} s of CPU, peak {peak / 1e6:,.0f} MB", flush=True)


def short() -> None:
    """What each further token takes in documents of 30, beyond its document's row of the count table."""
    length, sizes = 30, (3 * 10**7, 9 * 10**7)
    less, more = (_train_and_watch(Drawn(size, length=length))[1] for size in sizes)
    row = 2 * width_of(TOPICS) / length
    print(f"peaks {less / 1e6:,.0f} and {more / 1e6:,.0f} MB: {(more - less) / np.ptp(sizes) - row:.1f} bytes a token")


def topics() -> None:
    """Ten million tokens of 200,000 words."""
    for size in (100, 1000, 10_000):
        seconds, peak = _train_and_watch(Drawn(10**7, 200_000), topics=size)
        dense = 4 * 200_000 * size / 1e6
        print(f"{size:,} topics: {seconds:.1f} s of CPU, peak {peak / 1e6:,.0f} MB; one dense table is {dense:,.0f} MB")


def vocabulary() -> None:
    """Dictionary growth with 100,000 words a language, of which a fifth have an entry."""
    size, grow, times = 100_000, Growth.extend, []
    words = {language: {word: f"{language}{word}" for word in range(size)} for language in ("en", "es")}
    corpus = {language: Drawn(6 * 10**6, size, seed) for seed, language in enumerate(words)}
    concepts = ConceptMap([(f"en{word}", f"es{word}") for word in range(size) if word // TOPICS % 5 == 0], ("en", "es"))

    def timed_growth(*given: object) -> object:
        seconds, ties = timed(partial(grow, *given))
        times.append(seconds)
        return ties

    with mock.patch.object(Growth, "extend", timed_growth):
        seconds, model = timed(lambda: JointLdaModel(corpus, id2word=words, concepts=concepts, sweeps=10, **OPTIONS))
    learned, peak = model.word_links("en", "es").learned.sum(), psutil.Process().memory_info().rss
    print(f"growth {times[0]:.0f} s of {seconds:.0f} s, {learned:,} links learned, {peak / 1e9:.1f} GB afterwards")


if __name__ == "__main__":
    run_parts([tokens, short, topics, vocabulary], sys.argv[1:])
