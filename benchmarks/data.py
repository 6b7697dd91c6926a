"""The public corpora and dictionaries that the benchmarks read. docs/benchmarks.md gives their sources."""

import json
import os
import re
from functools import cache
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any

from gensim.corpora import Dictionary

from gensim_jointlda import ConceptMap
from gensim_jointlda.common.reading import read_lines
from gensim_jointlda.text import Document, read_documents

SHARED = Path(os.environ.get("JOINTLDA_DATA") or Path(__file__).resolve().parents[2] / "shared").expanduser()


def documents(corpus: str, language: str) -> list[Document]:
    """One language of a corpus."""
    return list(read_documents(SHARED / "data" / corpus / f"{language}.jsonl.gz", language))


def splits(corpus: str, language: str) -> dict[str, list[dict[str, Any]]]:
    """The records of one language of a labelled corpus, by "train" and "test"."""
    parts: dict[str, list[dict[str, Any]]] = {}
    for record in map(json.loads, read_lines(SHARED / "data" / corpus / f"{language}.jsonl.gz")):
        parts.setdefault(record["split"], []).append(record)
    return parts


def dictionary(name: str, languages: tuple[str, str]) -> ConceptMap:
    """A file of the dictionaries folder, as it is."""
    return ConceptMap.from_file(SHARED / "data" / "dictionaries" / name, languages)


@cache
def english_bags(corpus: str) -> tuple[Dictionary, list[list[tuple[int, int]]]]:
    """A corpus's own tokens, or its words of three or more letters less stop words; those in five documents or more."""
    from spacy.lang.en.stop_words import STOP_WORDS

    texts = [
        list(
            item.tokens
            or (word for word in re.findall("[a-z]{3,}", (item.text or "").lower()) if word not in STOP_WORDS)
        )
        for item in documents(corpus, "en")
    ]
    words = Dictionary(texts)
    words.filter_extremes(no_below=5, no_above=1, keep_n=None)
    return words, [bow for bow in map(words.doc2bow, texts) if bow]


def scorer(name: str = "score") -> ModuleType:
    """The independent scorer, whose `load` gives its sets."""
    spec = spec_from_file_location(name, SHARED / "scoring" / f"{name}.py")
    module = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


@cache
def package_descriptions(language: str) -> dict[str, str]:
    """Debian's descriptions by the checksum of the English one. A family of packages repeats its first paragraph."""
    found, text = {}, "\n".join(read_lines(SHARED / "data" / "debian_descriptions" / f"Translation-{language}.gz"))
    for key, title, body in re.findall(r"Description-md5: (\w+)\nDescription-\w+: (.*)((?:\n .*)+)", text):
        found.setdefault(body.partition("\n .\n")[0], (key, title + body.replace("\n .\n", "\n\n")))
    return dict(found.values())
