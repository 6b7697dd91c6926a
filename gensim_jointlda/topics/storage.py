"""A result as JSON values and flat arrays. docs/file-format.md describes them."""

from collections.abc import Collection, Mapping
from dataclasses import asdict, replace
from itertools import combinations
from typing import Any

import numpy as np

from ..arrays.kernels import width_of
from ..arrays.topic_tables import SparseTable, Table
from ..common.array_file import MALFORMED, damaged, read_arrays
from ..common.atomic import FilePath
from ..common.languages import language_codes
from ..common.options import MOST_TOPICS, whole, worker_count
from ..common.stored import LARGEST, Stored, flattened
from ..concepts import ConceptMap, Coverage
from ..encoders import Encoder
from ..linking.links import Links
from ..priors.alphas import LARGEST_PRIOR, SMALLEST_PRIOR
from ..priors.documents import DocumentPrior, Label
from ..text import Preparation
from ..text.limits import Limits
from .language import LanguageResult
from .result import Result, checked_names
from .settings import InferenceOptions, Settings
from .vocabulary import Vocabulary

KIND = "model"
FORMAT_VERSION = 2
SAVED_OPTIONS = InferenceOptions._fields[:6]
COUNTS = ("num_docs", "num_pos", "num_nnz")

Arrays = dict[str, np.ndarray]


def result_to_arrays(result: Result, ignore: Collection[str]) -> tuple[dict[str, Any], Arrays]:
    """Write a result as JSON values and arrays. `ignore` may name "documents" and "id2word"."""
    meta = {name: getattr(result, name) for name in ("eta", "topic_labels", "history", "updates", "equal_spellings")}
    meta |= {"format": FORMAT_VERSION, "settings": asdict(result.settings), "topic_names": list(result.topic_names)}
    meta |= {"stability": list(result.stability), "num_topics_reason": result.num_topics_reason}
    meta |= {"languages": [], "links": list(result.links), "concepts": None}
    options = result.options.checked()._replace(dtype=np.dtype(result.options.dtype).name)
    meta["options"] = {name: getattr(options, name) for name in SAVED_OPTIONS}
    meta["encoder"] = result.encoder and result.encoder.name
    meta["priors"] = [{"kind": prior.kind, "settings": prior.settings} for prior in result.priors]
    tables: dict[str, Any] = {"alpha": result.alpha}
    tables |= {f"prior{number}": prior.parameters for number, prior in enumerate(result.priors)}
    for number, (name, part) in enumerate(result.languages.items()):
        part_meta, tables[f"language{number}"] = _language_to_tables(part, ignore)
        meta["languages"].append({"name": name, **part_meta})
    for number, (pair, links) in enumerate(result.links.items()):
        tables |= {f"links{number}": links._asdict(), f"plan{number}": result.plans.get(pair)}
    if result.concepts is not None and "id2word" not in ignore:
        meta["concepts"], tables["concepts"] = result.concepts.to_arrays()
    return meta, flattened(tables)


def result_from_arrays(meta: Mapping[str, Any], arrays: Arrays) -> Result:
    """Read a result of any format version, and check every shape, index and value that a kernel relies on."""
    meta, stored = _migrated(meta), Stored(arrays)
    alpha = np.array(stored.array("alpha", np.float64, None, within=(SMALLEST_PRIOR, LARGEST_PRIOR)))
    stored.require(0 < len(alpha) <= MOST_TOPICS, "alpha")
    stored.require(isinstance(meta["eta"], float) and SMALLEST_PRIOR <= meta["eta"] <= LARGEST_PRIOR, "eta")
    labels, names = list(meta["topic_labels"]), [part["name"] for part in meta["languages"]]
    stored.require(
        len(labels) == len(alpha) and all(isinstance(label, Label | None) for label in labels), "topic_labels"
    )
    stored.require(names and language_codes(names), "languages")
    updates, pairs = whole("updates", meta["updates"], 0), [(a, b) for a, b in meta["links"]]
    stored.require(pairs == (list(combinations(names, 2)) if updates else []), "links")
    languages = {
        part["name"]: _language_from_arrays(part, stored.under(f"language{number}"), len(alpha))
        for number, part in enumerate(meta["languages"])
    }
    links = {
        (a, b): Links.read(stored.under(f"links{number}"), len(languages[a].terms), len(languages[b].terms))
        for number, (a, b) in enumerate(pairs)
    }
    plans = {
        (a, b): stored.matrix(f"plan{number}", len(languages[a].terms), len(languages[b].terms))
        for number, (a, b) in enumerate(links)
        if f"plan{number}" in stored
    }
    concepts = ConceptMap.from_arrays(meta["concepts"], stored.under("concepts").arrays()) if meta["concepts"] else None
    history = [(int(sweep), float(value)) for sweep, value in meta["history"]]
    settings = Settings(**meta["settings"])
    stored.require(None not in labels[: settings.label_topics] and settings.label_topics <= len(labels), "label_topics")
    priors = tuple(_prior(own, stored.under(f"prior{number}")) for number, own in enumerate(meta["priors"]))
    for prior in priors:
        prior.check(len(languages), len(alpha))
    options = InferenceOptions(**{name: meta["options"][name] for name in SAVED_OPTIONS}).checked()
    result = Result(
        languages, settings, alpha, meta["eta"], concepts, labels, priors, bool(meta["equal_spellings"]), links, plans,
        history, updates, tuple(checked_names(meta["topic_names"], len(alpha))), options,
    )  # fmt: skip
    if meta.get("encoder") is not None:
        result = replace(result, encoder=Encoder(meta["encoder"], may_download=False))
    stored.require(result.alphas, "priors")
    stability, reason = tuple(map(float, meta.get("stability", ()))), meta.get("num_topics_reason")
    stored.require(len(stability) in (0, len(alpha)) and all(0 <= score <= 1 for score in stability), "stability")
    stored.require(isinstance(reason, str | None), "num_topics_reason")
    return replace(result, stability=stability, num_topics_reason=reason)


def load_result(path: FilePath) -> Result:
    """Map a model's file for use on every core, without the gensim class around it."""
    meta, arrays = read_arrays(path, KIND, FORMAT_VERSION, "r")
    try:
        result = result_from_arrays(meta, arrays)
    except MALFORMED as error:
        raise damaged(path, ValueError(f"{type(error).__name__}: {error}")) from error
    return replace(result, options=result.options._replace(workers=worker_count(None)))


def _migrated(meta: Mapping[str, Any]) -> Mapping[str, Any]:
    if "format" in meta:
        return meta
    return {**meta, "priors": [], "equal_spellings": meta["settings"]["method"] == "joint"}


def _prior(meta: Mapping[str, Any], stored: Stored) -> DocumentPrior:
    from ..priors import languages, pachinko, prevalence, references  # noqa: F401 (Each adds its kind.)

    if meta["kind"] not in DocumentPrior.kinds:
        raise ValueError(
            f"it has a document prior of the kind {meta['kind']!r}; if that is yours, import its class first"
        )
    parameters = stored.arrays()
    stored.require(all((np.abs(values) <= LARGEST).all() for values in parameters.values()), "parameters")
    return DocumentPrior.kinds[meta["kind"]].restored(meta["settings"], parameters)


def _language_to_tables(part: LanguageResult, ignore: Collection[str]) -> tuple[dict[str, Any], dict[str, Any]]:
    documents = slice(0 if "documents" in ignore else None)
    named, numbers = "id2word" not in ignore, range(len(part.words))
    meta = {
        "coverage": part.coverage,
        "counts": [int(getattr(part.dictionary, name)) for name in COUNTS],
        "preparation": part.preparation.to_config() if named and part.preparation else None,
        "limits": asdict(part.limits) if named and part.limits else None,
    }
    tables = {name: getattr(part, name) for name in ("word_topics", "word_counts", "pooled_topics", "forms")} | {
        "term_topics": part.lemma_topics,
        "words": part.words if named else list(map(str, numbers)),
        "frequencies": part.frequencies,
        "lengths": part.lengths[documents],
        "document_counts": part.document_counts[documents],
        "ids": None if part.ids is None else part.ids[documents],
        "boosts": part.boosts,
    }
    if part.lemma_topics is not None:
        tables["terms"] = part.terms if named else list(map(str, range(len(part.terms))))
    for name in ("dfs", "cfs"):
        if statistic := getattr(part.dictionary, name):
            tables[name] = np.array([statistic.get(number, 0) for number in numbers], np.int64)
    for name, table in tables.items():
        if isinstance(table, SparseTable):
            tables[name] = {"cells": table.cells, "floors": table.floors, "background": table.background}
    return meta, tables


def _language_from_arrays(meta: Mapping[str, Any], stored: Stored, topics: int) -> LanguageResult:
    words, analysed = stored.items("words"), "terms" in stored
    terms = stored.items("terms") if analysed else words
    stored.require(words and terms, "words")
    dictionary = Vocabulary(words)
    for name, count in zip(COUNTS, meta["counts"], strict=True):
        setattr(dictionary, name, whole(name, count, 0))
    for name in filter(stored.__contains__, ("dfs", "cfs")):
        setattr(dictionary, name, dict(enumerate(_counts(stored, name, len(words)).tolist())))
    frequencies, lengths = _counts(stored, "frequencies", len(words)), _counts(stored, "lengths", None)
    ids = stored.items("ids", (str, int, bool)) if "ids" in stored else None
    stored.require(ids is None or len(ids) <= len(lengths), "ids")
    boosts = stored.matrix("boosts", None, topics, least=-LARGEST_PRIOR) if "boosts" in stored else None
    stored.require(boosts is None or boosts.shape[0] <= len(words), "boosts")
    is_pooled = "pooled_topics" in stored or "pooled_topics/cells" in stored
    return LanguageResult(
        dictionary,
        words,
        terms,
        frequencies,
        lengths,
        Coverage(*(whole("coverage", count, 0) for count in meta["coverage"])),
        _topic_table(stored, "word_topics", len(words), topics),
        stored.matrix("word_counts", len(words), topics),
        stored.matrix("document_counts", len(lengths), topics),
        _topic_table(stored, "pooled_topics", len(words), topics) if is_pooled else None,
        _topic_table(stored, "term_topics", len(terms), topics) if analysed else None,
        stored.matrix("forms", len(words), len(terms)) if analysed else None,
        boosts,
        ids,
        None if meta["preparation"] is None else Preparation.from_config(meta["preparation"], words),
        limits=Limits.from_config(meta["limits"]) if meta.get("limits") else None,
    )


def _topic_table(stored: Stored, name: str, rows: int, topics: int) -> Table:
    table: Table
    if name in stored:
        table = stored.array(name, np.float32, rows, width_of(topics), within=(0, 1.001))
    else:
        parts = stored.under(name)
        table = SparseTable(
            parts.matrix("cells", rows, width_of(topics), least=-1),
            parts.array("floors", np.float32, rows, within=(0, LARGEST)),
            parts.array("background", np.float32, width_of(topics), within=(0, LARGEST)),
        )
        stored.require(table.cells.indices.max(initial=0) < topics, name)
    sums = table.sum(axis=0)
    stored.require(np.abs(sums[:topics] - 1).max() < 0.5 and not sums[topics:].any(), name)
    return table


def _counts(stored: Stored, name: str, size: int | None) -> np.ndarray:
    return stored.array(name, np.int64, size, within=(0, LARGEST))
