"""The model's other speeds: `python -m benchmarks.interfaces [PART...]`.

The parts are threads, convergence, multicore, inference, commands and mallet.
"""

import subprocess
import sys
import tempfile
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from unittest import mock

import numpy as np
from gensim.matutils import Sparse2Corpus, corpus2csc
from gensim.models import LdaModel, LdaMulticore

from gensim_jointlda import JointLdaModel
from gensim_jointlda.engine.schedule import Schedule
from gensim_jointlda.measures import log_likelihood, perplexity, split_documents

from . import peers
from .completion import held_out_perplexity
from .data import SHARED, documents, english_bags
from .timing import median_time, run_parts, timed

JOINTLDA = Path(sys.executable).with_name("jointlda")
QUIET = {"random_state": 0, "progress": False}


class HeldOut:
    """A corpus without every tenth document, of which three quarters are seen and the rest is predicted."""

    def __init__(self, corpus: str) -> None:
        self.words, bows = english_bags(corpus)
        self.train = [bow for number, bow in enumerate(bows) if number % 10]
        self.counts = corpus2csc(bows[::10], len(self.words), int).T.tocsr()
        seen, self.rest = split_documents(self.counts)
        self.seen = [[(int(word), int(count)) for word, count in bow] for bow in Sparse2Corpus(seen, False)]

    def texts(self, bows: list) -> list[list[str]]:
        return [[self.words[word] for word, count in bow for _ in range(count)] for bow in bows]

    def perplexity(self, gamma: np.ndarray, topics: np.ndarray) -> float:
        return perplexity(log_likelihood(gamma / gamma.sum(axis=1, keepdims=True), topics.T, self.rest))

    def folded_perplexity(self, model: LdaModel) -> float:
        """Score the topics alone, without the model's own inference."""
        return held_out_perplexity({"en": (model.get_topics().T.astype(float), model.alpha)}, {"en": self.counts})


def threads() -> None:
    words, bows = english_bags("20newsgroups")
    for topics in (20, 100, 500):
        train = partial(JointLdaModel, bows, topics, words, sweeps=100, alpha=min(0.1, 5 / topics), eta=0.01, **QUIET)
        one, two = (median_time(partial(train, workers=workers), 3) for workers in (1, 2))
        print(f"K={topics}: one thread {one:.2f} s, two {two:.2f} s = {one / two:.2f}x")


def convergence() -> None:
    """Held-out perplexity at 100 topics, with the hot start and turned draws and as plain Gibbs sampling."""
    for corpus in ("20newsgroups", "ecnews"):
        data = HeldOut(corpus)
        for sweeps, is_plain in ((50, False), (50, True), (100, True)):
            with mock.patch.multiple(Schedule, temperature=0, burning_in=False) if is_plain else nullcontext():
                model = JointLdaModel(data.train, 100, data.words, sweeps=sweeps, alpha=0.05, eta=0.01, **QUIET)
            value = data.perplexity(model.inference(data.seen)[0], model.get_topics())
            print(f"{corpus}, {'plain' if is_plain else 'ours'}, {sweeps=}: {value:.0f} in {model.history[-1][0]}")


def multicore() -> None:
    """Time to the held-out perplexity that `LdaMulticore` has after five passes, both on two cores."""
    data, options = HeldOut("20newsgroups"), {"num_topics": 100, "alpha": [0.05] * 100, "eta": 0.01, "random_state": 0}
    theirs, peer = timed(
        lambda: LdaMulticore(data.train, id2word=data.words, passes=5, workers=2, eval_every=None, **options)
    )
    target = data.folded_perplexity(peer)
    for sweeps in (10, 15, 20, 25, 30, 40, 50, 100):
        ours, model = timed(partial(JointLdaModel, data.train, id2word=data.words, sweeps=sweeps, workers=2, **options))
        if (reached := data.folded_perplexity(model)) <= target:
            break
    print(f"LdaMulticore {theirs:.1f} s to a perplexity of {target:.0f}")
    print(f"ours {ours:.2f} s to {reached:.0f}, in {sweeps} sweeps = {theirs / ours:.0f}x")


def inference() -> None:
    """One thread. gensim infers with our topics; tomotopy with its own. Perplexities are in brackets."""
    import tomotopy

    for corpus in ("20newsgroups", "ecnews"):
        data = HeldOut(corpus)
        model = JointLdaModel(data.train, 100, data.words, sweeps=100, alpha=0.05, eta=0.01, **QUIET)
        model.workers, plain, some = 1, model.to_gensim(), data.seen[:500]
        (ours, (gamma, _)), (theirs, (other, _)) = (timed(partial(one.inference, data.seen)) for one in (model, plain))
        reached, gensims = (data.perplexity(mixtures, model.get_topics()) for mixtures in (gamma, other))
        alone = [median_time(lambda one=one, some=some: [one[bow] for bow in some], 9) for one in (model, plain)]
        print(f"{corpus}: batch {ours:.3f} s ({reached:.0f})")
        print(f"  gensim {theirs:.2f} s ({gensims:.0f}) = {theirs / ours:.1f}x")
        print(f"  one at a time {alone[0] / len(some) * 1e6:.0f} us = {alone[1] / alone[0]:.1f}x gensim")
        peer = tomotopy.LDAModel(k=100, alpha=0.05, eta=0.01, seed=0)
        peer.optim_interval = 0
        for text in data.texts(data.train):
            peer.add_doc(text)
        peer.train(100, workers=1)
        topics = np.full((100, len(data.words)), 1e-9)
        topics[:, data.words.doc2idx(list(peer.used_vocabs))] = [peer.get_topic_word_dist(k) for k in range(100)]
        for iterations, together in ((10, False), (10, True), (100, True)):
            documents = [peer.make_doc(text or [peer.used_vocabs[0]]) for text in data.texts(data.seen)]
            seconds, (mixtures, _) = timed(partial(peer.infer, documents, iterations, workers=1, together=together))
            value = data.perplexity(np.array(mixtures), topics)
            print(f"  tomotopy {iterations=} {together=}: {seconds:.2f} s ({value:.0f}) = {seconds / ours:.1f}x")


def commands() -> None:
    """Whole processes, from raw text, on every core."""
    data = SHARED / "data"
    with tempfile.TemporaryDirectory() as folder:
        model, texts = (
            str(Path(folder, "help.model")),
            [f"{x}={data}/libreoffice_help/{x}.jsonl.gz" for x in ("en", "es")],
        )
        for arguments in (
            ["--help"],
            ["demo", "--out", str(Path(folder, "demo.html"))],
            [
                "train",
                *texts,
                "--dictionary",
                f"{data}/dictionaries/muse.en-es.txt.gz",
                "--topics",
                "50",
                "--out",
                model,
            ],
            ["topics", model],
            ["infer", model, texts[1]],
            ["evaluate", model, *texts],
            ["dictionary", f"{data}/dictionaries/muse.en-es.txt.gz", *texts],
            ["match", model, *texts, "--top", "5"],
            ["browse", model, *texts, "--out", str(Path(folder, "help.html"))],
        ):
            print(f"jointlda {arguments[0]}: {_seconds([JOINTLDA, *arguments]):.1f} s")


def mallet() -> None:
    """Both command lines, from raw English text with 100 topics, 200 sweeps and two threads, and then inferring."""
    for corpus in ("europarl", "20newsgroups"):
        with tempfile.TemporaryDirectory() as folder:
            ours, theirs, data, again, model = (Path(folder, name) for name in ("a.txt", "b.txt", "c", "d", "e"))
            lines = [" ".join(document.text.split()) for document in documents(corpus, "en") if document.text]
            ours.write_text("\n".join(lines))
            theirs.write_text("".join(f"{number} x {line}\n" for number, line in enumerate(lines)))
            run, reading = peers.mallet_command, {"input": theirs, "keep_sequence": True, "remove_stopwords": True}
            options = {"num_topics": 100, "num_iterations": 200, "num_threads": 2, "inferencer_filename": model}
            training = _seconds(run(peers.IMPORT, output=data, **reading), run(peers.TRAIN, input=data, **options))
            inferring = _seconds(
                run(peers.IMPORT, input=theirs, output=again, use_pipe_from=data),
                run(peers.INFER, input=again, inferencer=model, output_doc_topics=data),
            )
            options = ["--topics", "100", "--sweeps", "200", "--workers", "2", "--out", model]
            for peer, arguments in ((training, ["train", f"en={ours}", *options]), (inferring, ["infer", model, ours])):
                seconds = _seconds([JOINTLDA, *arguments])
                print(f"{corpus} {arguments[0]}: MALLET {peer:.1f} s, ours {seconds:.1f} s = {peer / seconds:.1f}x")


def _seconds(*commands: list) -> float:
    return sum(timed(partial(subprocess.run, command, check=True, capture_output=True))[0] for command in commands)


if __name__ == "__main__":
    run_parts([threads, convergence, multicore, inference, commands, mallet], sys.argv[1:])
