"""The default call against plain Gibbs samplers: `python -m benchmarks.default_call [PART...]`.

The parts are untuned, tuned, plain and threads. Ours decides for itself when to stop. tomotopy, with its own defaults,
gets the same tokens and runs until its held-out perplexity is as low. MALLET and topica are timed for as many sweeps,
and the fastest of the three counts.
"""

import random
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from importlib import import_module
from multiprocessing import get_context
from typing import NamedTuple
from unittest import mock

import numpy as np
from gensim.corpora import Dictionary
from gensim.matutils import corpus2csc

from gensim_jointlda import ConceptMap, JointLdaModel
from gensim_jointlda.engine import layout

from . import peers
from .completion import Topics, held_out_perplexity
from .data import dictionary, documents, package_descriptions, scorer
from .timing import cpu_timed, run_parts, timed

TOPICS, SEEDS, HELD_OUT = 50, range(3), 1000
MOST_RATIO, REPEATS = 15, 10
# MALLET and topica are credited with their best pace for any further sweeps.
TIMED_SWEEPS, MOST_STEPS = 100, 10_000
FREEDICT = {"pt": "por", "fr": "fra", "it": "ita", "da": "dan"}
TUNED = ("europarl-muse", "news-de", "help-zh", "rakuten_amazon", "amazon_review", "ecnews")

Texts = dict[str, list]


class Call(NamedTuple):
    """Raw texts or token lists, and how to get their dictionary."""

    texts: Texts
    concepts: Callable[[], ConceptMap | None] = type(None)

    def train(self, seed: int = 0, workers: int = 1) -> JointLdaModel:
        # Token lists are final, so that both sides model the same ones.
        is_raw = isinstance(next(iter(self.texts.values()))[0], str)
        limits = {} if is_raw else {"no_below": 1, "no_above": 1.0, "keep_n": None}
        options = {"num_topics": TOPICS, "random_state": seed, "workers": workers, "progress": False}
        return JointLdaModel.from_texts(self.texts, self.concepts(), preparation=limits, **options)

    def seconds(self, seed: int, workers: int = 1, clock: Callable[[], float] = time.process_time) -> float:
        """Time the call in a new process, where nothing is cached. Only the imports are left out."""
        with ProcessPoolExecutor(1, get_context("spawn"), import_module, ("spacy",)) as pool:
            return pool.submit(_seconds, self, seed, workers, clock).result()


def _seconds(call: Call, seed: int, workers: int, clock: Callable[[], float]) -> float:
    return timed(partial(call.train, seed, workers), clock)[0]


def freedict(language: str) -> ConceptMap:
    """Read both directions."""
    there = dictionary(f"freedict-eng-{FREEDICT[language]}.index", ("en", language))
    return there | dictionary(f"freedict-{FREEDICT[language]}-eng.index", (language, "en"))


def unaligned_descriptions(language: str) -> tuple[Texts, Texts]:
    """Deal each description to one language's training part, or to both held-out parts."""
    texts = {name: package_descriptions(name) for name in ("en", language)}
    keys = sorted(texts["en"].keys() & texts[language].keys())
    random.Random(0).shuffle(keys)
    train = {name: [own[key] for key in keys[HELD_OUT + side :: 2]] for side, (name, own) in enumerate(texts.items())}
    return train, {name: [own[key] for key in keys[:HELD_OUT]] for name, own in texts.items()}


def as_tokens(raw: Call, held_out: Texts) -> tuple[Call, Texts]:
    """Return the call for the tokens that the default preparation makes, and the held-out ones."""
    model = raw.train()

    def tokens(texts: Texts) -> Texts:
        known = {name: model.view(name).id2word.token2id for name in texts}
        return {
            name: [[word for word in text if word in known[name]] for text in model.tokenize(own, name)]
            for name, own in texts.items()
        }

    return Call(tokens(raw.texts), raw.concepts), tokens(held_out)


def tomotopy_trace(texts: Texts, words: dict[str, Dictionary], is_pooled: bool) -> Iterator[tuple[float, int, Topics]]:
    """Yield the CPU seconds of sampling so far, the sweeps and the topics, at steps of a tenth."""
    from tomotopy import LDAModel

    pooled = LDAModel(k=TOPICS, seed=0)
    models = {language: pooled if is_pooled else LDAModel(k=TOPICS, seed=0) for language in texts}
    for language, own in texts.items():
        for document in filter(None, own):
            models[language].add_doc([f"{language} {word}" for word in document])
    seconds, sweeps = 0.0, 0
    while sweeps := sweeps + peers.STEP * (1 + sweeps // 150):
        tables = {}
        for language, model in models.items():
            if model.global_step < sweeps:
                seconds += cpu_timed(model.train, sweeps - model.global_step, workers=1)[0]
            places = {word: place for place, word in enumerate(model.used_vocabs)}
            rows = [places[f"{language} {words[language][number]}"] for number in range(len(words[language]))]
            weights = np.array([model.get_topic_word_dist(topic) for topic in range(model.k)], float).T[rows]
            # A pooled topic's prior in one language is scaled by that language's share of it.
            tables[language] = weights, model.alpha * weights.sum(axis=0)
        yield seconds, sweeps, tables


def other_peers(corpora: list[list[list[str]]]) -> dict[str, np.ndarray]:
    """Return the seconds that MALLET and topica take over all the corpora, for 10, 20, 30 ... sweeps."""

    def seconds(peer: Callable[..., peers.Trace], texts: list[list[str]]) -> np.ndarray:
        trace = peer(peers.Job(texts, TOPICS, 0.1, 0.01, 1), lambda _time, _fit, done: done >= TIMED_SWEEPS)
        paces = np.diff([0, *(spent for spent, _ in trace)])
        return np.cumsum([*paces, *[paces.min()] * MOST_STEPS])

    others = {"MALLET": peers.mallet, "topica": partial(peers.topica, "sparse")}
    return {name: sum(seconds(peer, texts)[:MOST_STEPS] for texts in corpora) for name, peer in others.items()}


def compare(name: str, call: Call, held_out: Texts, raw: Call | None = None) -> None:
    """Print our median time and mean perplexity over the seeds, and how long the peers take to get there."""
    models = [call.train(seed) for seed in SEEDS]
    words = {language: models[0].view(language).id2word for language in call.texts}
    counts = {
        language: corpus2csc(list(map(own.doc2bow, held_out[language])), len(own), int).T.tocsr()
        for language, own in words.items()
    }
    views = [{language: model.view(language) for language in words} for model in models]
    tables = [{name: (view.get_topics().T.astype(float), view.alpha) for name, view in own.items()} for own in views]
    target = np.mean([held_out_perplexity(own, counts) for own in tables])
    ours = [np.median([own.seconds(seed) for seed in SEEDS]) for own in filter(None, (call, raw))]
    size = sum(len(text) for own in call.texts.values() for text in own)
    print(f"{name}, {size:,} tokens: perplexity {target:.0f} in", " and ".join(f"{own:.2f} s" for own in ours))
    apart = [[[language + word for word in text] for text in own if text] for language, own in call.texts.items()]
    rivals = {"one LDA": [sum(apart, [])]} | ({"one LDA for each language": apart} if len(apart) > 1 else {})
    for label, corpora in rivals.items():
        others = other_peers(corpora)
        for own, sweeps, topics in tomotopy_trace(call.texts, words, len(corpora) == 1):
            times = {name: seconds[sweeps // peers.STEP - 1] for name, seconds in others.items()} | {"tomotopy": own}
            spent, peer = min((seconds, name) for name, seconds in times.items())
            if (value := held_out_perplexity(topics, counts)) <= target or spent > MOST_RATIO * ours[0]:
                break
        ratios = " and ".join(f"{spent / own:.1f}x" for own in ours)
        verdict = "reached" if value <= target else "still above"
        print(f"  {label}: {verdict}, {value:.0f} after {sweeps} sweeps; {peer} {spent:.1f} s = {ratios}", flush=True)


def untuned() -> None:
    """Debian's package descriptions with FreeDict, from token lists and from raw text."""
    for language in FREEDICT:
        texts, held_out = unaligned_descriptions(language)
        raw = Call(texts, partial(freedict, language))
        compare(f"en-{language}", *as_tokens(raw, held_out), raw)


def tuned() -> None:
    """The scorer's sets, from token lists and word pairs."""
    for name in TUNED:
        data = scorer().load(name)
        compare(name, Call(data["train"], partial(ConceptMap, data["pairs"], data["languages"])), data["test"])


def plain() -> None:
    """One language, in corpora that no constant of the sampler was tuned on."""
    corpora = {(f"Debian, {name}", name): list(package_descriptions(name).values()) for name in ("pt", "it")}
    corpora["Mishneh Torah", "he"] = [document.text for document in documents("mishneh_torah", "he")]
    corpora["Tibet Times", "bo"] = [document.text for document in documents("tibet_times", "bo")]
    for (name, language), texts in corpora.items():
        raw = Call({language: [text for number, text in enumerate(texts) if number % 10]})
        compare(name, *as_tokens(raw, {language: texts[::10]}))


def threads() -> None:
    """Wall time on two threads against one, and what Amdahl's law makes of it, up to the grid's blocks."""
    texts, held_out = unaligned_descriptions("it")
    raw = Call(texts, partial(freedict, "it"))
    large = raw._replace(texts={language: own * REPEATS for language, own in texts.items()})
    calls = {"token lists": as_tokens(raw, held_out)[0], "raw text": raw, f"raw text {REPEATS} times": large}
    for name, call in calls.items():
        seeds = SEEDS[:1] if call is large else SEEDS
        one, two = (np.mean([call.seconds(seed, workers, time.perf_counter) for seed in seeds]) for workers in (1, 2))
        with mock.patch.object(layout, "Grid", wraps=layout.Grid) as grids:
            call.train(workers=2)
        serial, most = 2 * two / one - 1, min(made.args[0] for made in grids.call_args_list)
        more = ", ".join(f"{count}: {1 / (serial + (1 - serial) / min(count, most)):.1f}x" for count in (16, 64))
        print(f"{name}: {one:.2f} s, on two {one / two:.2f}x; serial share {serial:.1%}; {most} blocks; {more}")


if __name__ == "__main__":
    run_parts([untuned, tuned, plain, threads], sys.argv[1:])
