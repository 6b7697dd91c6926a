"""Raw text to tokens and to bags of words, beside the usual recipes: `python -m benchmarks.text [PART...]`.

The parts are memory, speed, throughput, dictionaries and languages.
The usual recipe needs spaCy's small trained pipelines `en_core_web_sm` and `de_core_news_sm`. Times are CPU seconds.
"""

import resource
import sys
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import partial

import numpy as np
import spacy
from gensim.corpora import Dictionary
from gensim.parsing import preprocess_string

from gensim_jointlda.text import Preparation, prepare_corpora
from gensim_jointlda.text.rules.lemmas import lemmas_for

from .data import SHARED, dictionary, documents
from .timing import cpu_timed, run_parts

PIPELINES = {"en": "en_core_web_sm", "de": "de_core_news_sm"}
ALONE = {"progress": False, "workers": 1}


def seconds(work: Callable[[], Iterable[object]]) -> float:
    return cpu_timed(lambda: deque(work(), maxlen=0))[0]


def usual_recipe(language: str, texts: list[str]) -> Iterator[list[str]]:
    nlp = spacy.load(PIPELINES[language], exclude=["parser", "ner"])
    return ([token.lemma_.lower() for token in doc if token.is_alpha and not token.is_stop] for doc in nlp.pipe(texts))


def component(language: str, texts: list[str]) -> Iterator[list[str]]:
    nlp = spacy.blank(language)
    nlp.add_pipe("jointlda_tokens")
    return (doc._.topic_tokens for doc in nlp.pipe(texts))


def preparation(language: str, texts: list[str], **options: object) -> Iterator[list[str]]:
    return Preparation(language, **options).tokens(texts)


def learning(language: str, texts: list[str]) -> Iterable[object]:
    return prepare_corpora({language: texts}, **ALONE).corpus[language]


def gensim_bags(texts: list[str]) -> list[object]:
    return gensim_counts(list(map(preprocess_string, texts)))


def gensim_counts(tokens: list[list[str]]) -> list[object]:
    words = Dictionary(tokens)
    words.filter_extremes()
    return list(map(words.doc2bow, tokens))


def contents(corpus: str, languages: Iterable[str]) -> dict[str, list]:
    return {language: [document.content for document in documents(corpus, language)] for language in languages}


def from_cold(texts: dict[str, list], concepts: object = None) -> float:
    """The seconds of `prepare_corpora`, with loading the lemmas."""
    lemmas_for.cache_clear()
    return cpu_timed(prepare_corpora, texts, concepts, **ALONE)[0]


def speed() -> None:
    """Each figure includes loading the pipeline. The first of each language includes loading our lemmas."""
    for language, corpus, size in (("en", "wmt_news", 200), ("de", "wmt_news", 200), ("en", "sib200", 1004)):
        texts = [document.text for document in documents(corpus, language)][:size]
        usual = seconds(partial(usual_recipe, language, texts))
        print(f"{corpus} {language}, {sum(len(text.split()) for text in texts):,} words: usual recipe {usual:.2f} s")
        ways = {"prepare_corpora": learning, "Preparation": preparation, "component": component}
        ways["with pipeline="] = partial(preparation, pipeline=PIPELINES[language])
        for name, way in ways.items():
            ours = seconds(partial(way, language, texts))
            print(f"  {name}: {ours:.2f} s, {usual / ours:.1f}x")


def throughput() -> None:
    texts = [document.text for document in documents("20newsgroups", "en")]
    theirs = seconds(lambda: gensim_bags(texts))
    ours = from_cold({"en": texts})
    print(f"20newsgroups to bags of words: gensim {theirs:.1f} s, ours {ours:.1f} s, {theirs / ours:.1f}x")
    for corpus, language in (("libreoffice_help", "zh"), ("ntrex", "ja"), ("tibet_times", "bo"), ("mishna", "he")):
        texts = [document.text for document in documents(corpus, language)]
        rate = sum(map(len, texts)) / seconds(partial(preparation, language, texts))
        print(f"{corpus} {language}: {rate / 1e6:.1f}M characters a second")


def dictionaries() -> None:
    """Two languages and a dictionary to bags of words. gensim's recipe has no dictionary to fit."""
    for corpus, name, languages in (
        ("europarl", "muse.en-es.txt.gz", ("en", "es")),
        ("wmt_news", "muse.en-de.txt.gz", ("en", "de")),
        ("libreoffice_help", "cedict_1_0_ts_utf-8_mdbg.txt.gz", ("zh", "en")),
        ("ecnews", "muse.en-zh.txt.gz", ("en", "zh")),
    ):
        texts = contents(corpus, languages)
        recipe = gensim_bags if isinstance(texts["en"][0], str) else gensim_counts
        theirs = seconds(partial(map, recipe, texts.values()))
        ours, alone = from_cold(texts, dictionary(name, languages)), from_cold(texts)
        print(f"{corpus}: {ours:.2f} s, {alone:.2f} s without {name}; gensim {theirs:.2f} s")


def languages() -> None:
    codes = [path.name.partition(".")[0] for path in sorted((SHARED / "data" / "treebanks").iterdir())]
    texts = contents("treebanks", (code for code in codes if lemmas_for(code).has_table)) | contents("ntrex", ["he"])
    print(f"{len(texts)} languages with lemmas: {from_cold(texts):.1f} s")


def memory() -> None:
    """Streams of short texts, drawn with repeats from news sentences. It runs first: the peak is the process's."""
    sentences = [line for document in documents("wmt_news", "en") for line in document.text.splitlines()]
    for size in (20, 200_000):
        draws = np.random.default_rng(0).integers(len(sentences), size=size)
        start = time.process_time()
        tokens = prepare_corpora({"en": map(sentences.__getitem__, draws)}, **ALONE).id2word["en"].num_pos
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        print(f"{size:,} documents, {tokens:,} tokens: {time.process_time() - start:.1f} s, peak {peak:.0f} MB")


if __name__ == "__main__":
    run_parts([memory, speed, throughput, dictionaries, languages], sys.argv[1:])
