"""Other Gibbs samplers, each as a trace of (seconds, log-likelihood per token) every ten sweeps.

Their time to read the corpus is left out. A trace ends when `enough(seconds, log_likelihood, sweeps)` says so.
"""

import re
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

STEP, MOST_SWEEPS = 10, 2000
IMPORT, TRAIN, INFER = "classify.tui.Csv2Vectors", "topics.tui.TopicTrainer", "topics.tui.InferTopics"

Enough = Callable[[float, float, int], bool]
Trace = list[tuple[float, float]]


class Job(NamedTuple):
    texts: list[list[str]]
    topics: int
    alpha: float
    eta: float
    threads: int


def tomotopy(job: Job, enough: Enough) -> Trace:
    import tomotopy

    model = tomotopy.LDAModel(k=job.topics, alpha=job.alpha, eta=job.eta, seed=0)
    model.optim_interval = 0
    for text in job.texts:
        model.add_doc(text)
    trace, seconds = [], 0.0
    while not trace or not enough(*trace[-1], model.global_step):
        start = time.perf_counter()
        model.train(STEP, workers=job.threads)
        trace.append((seconds := seconds + time.perf_counter() - start, model.ll_per_word))
    return trace


def topica(sampler: str, job: Job, enough: Enough) -> Trace:
    import topica

    def follow(sweep: int, _total: int, values: dict[str, float]) -> None:
        trace.append((time.perf_counter() - start, values["ll"]))
        if enough(*trace[-1], sweep):
            raise KeyboardInterrupt  # topica's way to stop a fit

    priors = {"alpha_sum": job.alpha * job.topics, "beta": job.eta, "optimize_interval": 0}
    model = topica.LDA(job.topics, **priors, seed=0, num_threads=job.threads, sampler=sampler)
    no_extras = {"num_samples": 1, "sample_interval": 1, "keep_theta_draws": False, "check_every": 0}
    corpus, trace, start = topica.Corpus.from_documents(job.texts), [], time.perf_counter()
    with suppress(KeyboardInterrupt):
        model.fit(corpus, iters=MOST_SWEEPS, progress=follow, progress_interval=STEP, **no_extras)
    return trace


def mallet_command(tool: str, **options: object) -> list[str]:
    """Calls Java directly, since MALLET's launcher turns on assertions and caps the heap."""
    launcher = shutil.which("mallet")
    if launcher is None:
        raise SystemExit("MALLET is not on the PATH. Install it: micromamba create -c conda-forge mallet=2.0.8")
    java = ["java", "-Xmx8g", "-cp", str(Path(launcher).resolve().parents[1] / "dist" / "*"), f"cc.mallet.{tool}"]
    return java + [str(part) for name, value in options.items() for part in (f"--{name.replace('_', '-')}", value)]


def mallet(job: Job, enough: Enough) -> Trace:
    with tempfile.TemporaryDirectory() as folder:
        text, data = Path(folder, "corpus.txt"), str(Path(folder, "corpus.mallet"))
        text.write_text("".join(f"{number} x {' '.join(words)}\n" for number, words in enumerate(job.texts)))
        subprocess.run(
            mallet_command(IMPORT, input=text, output=data, keep_sequence=True, token_regex=r"\S+"), check=True
        )
        model = {"num_topics": job.topics, "alpha": job.alpha * job.topics, "beta": job.eta, "random_seed": 1}
        command = mallet_command(
            TRAIN, input=data, num_iterations=MOST_SWEEPS, num_threads=job.threads, show_topics_interval=0, **model
        )
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
            trace = []
            for line in process.stderr:
                if line.startswith("total tokens"):
                    start = time.perf_counter()
                elif found := re.match(r"<(\d+)> LL/token: (\S+)", line):
                    trace.append((time.perf_counter() - start, float(found[2])))
                    if enough(*trace[-1], int(found[1])):
                        process.kill()
                        break
    return trace
