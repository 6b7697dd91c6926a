"""The page for `ecnews`: its build time against pyLDAvis, its size, and how quickly it answers a click.

Run with OMP_NUM_THREADS=1, as `python -m benchmarks.browser`. It needs pyLDAvis, Playwright and chromium on PATH.
"""

import shutil
import statistics
import tempfile
from pathlib import Path

import pyLDAvis.gensim_models
from gensim.matutils import Sparse2Corpus
from playwright.sync_api import sync_playwright

from gensim_jointlda import JointLdaModel

from .data import dictionary, documents
from .timing import cpu_timed

REPEATS = 3
CLICKS = 20
FLAGS = "--disable-gpu --disable-quic --disable-background-networking --disable-component-update --disable-sync"
# Each step starts on the view that the one before it opened.
WALK = {
    "topic": ".topics a.topic",
    "topic's documents": "a.more",
    "document": ".documents a",
    "word": ".text a",
    "overview": "a.brand",
}
# The time from a click until the frame that shows its result has been drawn.
TIMED_CLICK = """async ([selector, turn]) => {
    const links = document.querySelectorAll(selector), start = performance.now();
    links[turn % links.length].click();
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    return performance.now() - start;
}"""


def time_clicks(path: Path) -> None:
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS.split()).new_page()
        page.goto(path.as_uri())
        print(f"{'opening the page':44}{page.evaluate('performance.now()'):7.0f} ms")
        page.wait_for_timeout(1000)
        times: dict[str, list[float]] = {view: [] for view in WALK}
        for turn in range(CLICKS):
            for view, selector in WALK.items():
                times[view].append(page.evaluate(TIMED_CLICK, [selector, turn]))
        for view, taken in times.items():
            print(f"{'click to ' + view:44}{statistics.median(taken):7.0f} ms median, {max(taken):.0f} ms at most")


def main() -> None:
    texts = {language: documents("ecnews", language) for language in ("en", "zh")}
    concepts = dictionary("infoctm.ch_en_dict.dat.gz", ("zh", "en"))
    model = JointLdaModel.from_texts(texts, concepts, num_topics=50, workers=1, random_state=0, progress=False)
    view, bags = model.view("en"), Sparse2Corpus(model.bags(texts["en"], "en"), documents_columns=False)
    plain, lists = view.to_gensim(), list(bags)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "ecnews.html"
        ours = cpu_timed(model.browse, path, texts, runs=REPEATS)[0]
        print(model.browse(path, texts).summary)
        print(f"{'browse, both languages':44}{ours:7.2f} s")
        for name, lda in (("a view of this model", view), ("gensim's LdaModel", plain)):
            theirs = cpu_timed(pyLDAvis.gensim_models.prepare, lda, lists, view.id2word, n_jobs=1, runs=REPEATS)[0]
            print(f"{'pyLDAvis, English only, ' + name:44}{theirs:7.2f} s  {theirs / ours:.1f}x")
        time_clicks(path)


if __name__ == "__main__":
    main()
