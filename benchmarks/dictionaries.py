"""Loading, resolving and learning dictionaries, beside the usual ways: `python -m benchmarks.dictionaries`.

The rivals need pandas and systran-align (fast_align). Times are CPU seconds, the best of three but for fast_align.
"""

import bz2
import gzip
import json
import re
import tempfile
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from statistics import mean

import numpy as np
import pandas as pd
import systran_align

from gensim_jointlda import ConceptMap

from .data import SHARED, dictionary, documents
from .timing import cpu_timed

FOLDER = SHARED / "data" / "dictionaries"
LARGEST = "infoctm.ch_en_dict.dat.gz"
FILES = {
    LARGEST: ("zh", "en"),
    "muse.en-es.txt.gz": ("en", "es"),
    "cedict_1_0_ts_utf-8_mdbg.txt.gz": ("zh", "en"),
    "freedict-spa-eng.index": ("es", "en"),
    "freedict-spa-eng.tei.gz": ("es", "en"),
    "tibetan-chinese.utf16.txt.gz": ("bo", "zh"),
    "tibetan-english.valby.wylie.txt.gz": ("bo", "en"),
    "avwiki-langlinks.sql.gz": ("en", "es"),
    "wikidata-sample.json.bz2": ("en", "es"),
}


def seconds(work: Callable[..., object], *arguments: object) -> float:
    return cpu_timed(work, *arguments, runs=3)[0]


def compare(task: str, ours: float, **rivals: float) -> None:
    others = (f"{name} {theirs:.3f} s ({theirs / ours:.1f}x)" for name, theirs in rivals.items())
    print(f"{task}: {ours:.3f} s", *others, sep="; ")


def loop(name: str) -> dict[str, set[str]]:
    translations = defaultdict(set)
    with gzip.open(FOLDER / name, "rt", encoding="utf-8") as lines:
        for line in lines:
            word, translation = line.lower().split()
            translations[word].add(translation)
    return translations


def frame(name: str) -> pd.DataFrame:
    table = pd.read_csv(FOLDER / name, sep=r"\s+", header=None, quoting=3, na_filter=False, dtype=str)
    return table.apply(lambda column: column.str.lower()).drop_duplicates()


def entities(name: str) -> list[object]:
    with bz2.open(FOLDER / name, "rt", encoding="utf-8") as lines:
        return [json.loads(line.rstrip(",\n")).get("sitelinks") for line in lines if line.startswith("{")]


def loading() -> None:
    for name, languages in FILES.items():
        rivals = [loop, frame] if name in (LARGEST, "muse.en-es.txt.gz") else [entities] if "wikidata" in name else []
        task = f"{name}, {len(dictionary(name, languages)):,} entries"
        compare(task, seconds(dictionary, name, languages), **{way.__name__: seconds(way, name) for way in rivals})


def resolving() -> None:
    concepts, translations = dictionary(LARGEST, ("zh", "en")), loop(LARGEST)
    words = {code: (SHARED / f"data/ecnews/vocab.{code}.txt").read_text("utf-8").split() for code in ("zh", "en")}

    def look_up() -> list[tuple[int, int]]:
        ids = {word.lower(): number for number, word in enumerate(words["en"])}
        found = (translations.get(word.lower(), ()) for word in words["zh"])
        return sorted((left, ids[word]) for left, options in enumerate(found) for word in options if word in ids)

    compare("resolving it against ecnews", seconds(concepts.resolve, words), loop=seconds(look_up))


def likely_pairs(table: bytes, threshold: float) -> set[tuple[str, str]]:
    """Its tables hold two counts, the words from id 1, a count, and rows of id, size and (id, probability) pairs."""
    *names, rest = table[8:].split(b"\0", int.from_bytes(table[4:8], "little"))
    words, numbers = ["", *map(bytes.decode, names)], np.frombuffer(rest, np.int32)
    pairs, at = set(), 1
    while at < len(numbers):
        row = numbers[at + 2 : at + 2 + 2 * numbers[at + 1]]
        pairs.update((words[numbers[at]], words[other]) for other in row[::2][row.view(np.float32)[1::2] >= threshold])
        at += 2 + len(row)
    return pairs


def fast_align(sentences: dict[str, list[list[str]]], threshold: float = 0.2) -> list[tuple[str, str]]:
    """The pairs that fast_align, with its recommended options, finds likely in both directions."""
    with tempfile.TemporaryDirectory() as folder:
        text, *tables = (Path(folder, name) for name in ("text", "forward", "backward"))
        lines = (f"{' '.join(a)} ||| {' '.join(b)}\n" for a, b in zip(*sentences.values(), strict=True) if a and b)
        text.write_text("".join(lines), "utf-8")
        options = {"favor_diagonal": True, "optimize_tension": True, "variational_bayes": True}
        systran_align.generate_alignment_probabilities(*map(str, (text, *tables)), **options)
        forward, backward = (likely_pairs(table.read_bytes(), threshold) for table in tables)
    return [(a, b) for a, b in forward if (b, a) in backward]


def aligning(language: str) -> None:
    """Precision is among the pairs of two different words that MUSE both has."""
    sentences = {}
    for code in ("en", language):
        articles = sorted(documents("wmt_news", code), key=lambda article: article.pair)
        sentences[code] = [
            re.findall(r"\w+", line.lower()) for article in articles for line in article.text.split("\n")
        ]
    task = f"aligning {len(sentences['en']):,} sentences, en-{language}"
    rival_seconds, rival = cpu_timed(fast_align, sentences)
    compare(task, seconds(ConceptMap.from_parallel, sentences), fast_align=rival_seconds)
    muse = dictionary(f"muse.en-{language}.txt.gz", ("en", language))
    english, foreign, right = set(muse.words("en")), set(muse.words(language)), set(muse.pairs("en", language))
    results = {f"threshold {t}": ConceptMap.from_parallel(sentences, t).pairs("en", language) for t in (0.2, 0.4)}
    for name, pairs in (results | {"fast_align at 0.2": rival}).items():
        checked = [(a, b) in right for a, b in pairs if a != b and a in english and b in foreign]
        print(f"  {name}: {len(pairs):,} pairs, {sum(checked):,} of {len(checked):,} in MUSE ({mean(checked):.1%})")


if __name__ == "__main__":
    loading()
    resolving()
    aligning("es")
    aligning("de")
