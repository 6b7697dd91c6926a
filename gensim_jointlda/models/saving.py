"""A fit as JSON values and flat arrays. docs/file-format.md describes them."""

from collections.abc import Collection, Mapping
from dataclasses import asdict
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np
from scipy import sparse

from ..common.array_file import CSR_PARTS, pack_matrix, pack_strings, unpack_strings
from ..concepts import ConceptMap, Coverage
from ..concepts.concept_map import language_codes
from ..engine.estimate import LanguageEstimate
from ..engine.kernels import width_of
from ..engine.links import Links, Origin
from ..engine.priors import LARGEST_PRIOR, SMALLEST_PRIOR
from ..text import Preparation
from .fit import Fit, Label, LanguageFit
from .settings import MOST_TOPICS, Settings, whole
from .vocabulary import dictionary_of

KIND = "model"
FORMAT_VERSION = 1
COUNTS = ("num_docs", "num_pos", "num_nnz")
LARGEST_COUNT = 1e15

Arrays = dict[str, np.ndarray]


def fit_to_arrays(fit: Fit, ignore: Collection[str] = ()) -> tuple[dict[str, Any], Arrays]:
    """`ignore` may hold "id2word" and "documents"."""
    meta: dict[str, Any] = {name: getattr(fit, name) for name in ("eta", "topic_labels", "history", "updates")}
    meta |= {"settings": asdict(fit.settings), "languages": [], "links": list(fit.links), "concepts": None}
    arrays = {"alpha": fit.alpha}
    for number, (name, part) in enumerate(fit.languages.items()):
        part_meta, part_arrays = _language_to_arrays(part, ignore)
        meta["languages"].append({"name": name, **part_meta})
        arrays |= _prefixed(f"language{number}", part_arrays)
    for number, links in enumerate(fit.links.values()):
        arrays |= _prefixed(f"links{number}", links._asdict())
    for number, pair in enumerate(fit.links):
        if pair in fit.plans:
            arrays |= pack_matrix(f"plan{number}", fit.plans[pair])
    if fit.concepts is not None and "id2word" not in ignore:
        meta["concepts"], concept_arrays = fit.concepts.to_arrays()
        arrays |= _prefixed("concepts", concept_arrays)
    return meta, arrays


def fit_from_arrays(meta: Mapping[str, Any], arrays: Arrays) -> Fit:
    """Checks every shape, index and value that a kernel relies on."""
    alpha = np.array(arrays["alpha"], float)
    _require(
        alpha.ndim == 1 and 0 < len(alpha) <= MOST_TOPICS and _within(alpha, SMALLEST_PRIOR, LARGEST_PRIOR), "alpha"
    )
    _require(isinstance(meta["eta"], float) and SMALLEST_PRIOR <= meta["eta"] <= LARGEST_PRIOR, "eta")
    labels, names = list(meta["topic_labels"]), [part["name"] for part in meta["languages"]]
    _require(len(labels) == len(alpha) and all(isinstance(label, Label | None) for label in labels), "topic_labels")
    _require(names and language_codes(names), "languages")
    updates, pairs = whole("updates", meta["updates"], 0), [(a, b) for a, b in meta["links"]]
    _require(pairs == (list(combinations(names, 2)) if updates else []), "links")
    languages = {
        part["name"]: _language_from_arrays(part, _under(f"language{number}", arrays), len(alpha))
        for number, part in enumerate(meta["languages"])
    }
    links = {
        (a, b): _links(_under(f"links{number}", arrays), len(languages[a].terms), len(languages[b].terms))
        for number, (a, b) in enumerate(pairs)
    }
    plans = {
        (a, b): _matrix(arrays, f"plan{number}", len(languages[a].terms), len(languages[b].terms))
        for number, (a, b) in enumerate(links)
        if f"plan{number}/data" in arrays
    }
    concepts = ConceptMap.from_arrays(meta["concepts"], _under("concepts", arrays)) if meta["concepts"] else None
    history = [(int(sweep), float(value)) for sweep, value in meta["history"]]
    settings = Settings(**meta["settings"])
    _require(None not in labels[: settings.label_topics] and settings.label_topics <= len(labels), "label_topics")
    return Fit(languages, settings, alpha, meta["eta"], concepts, labels, links, plans, history, updates)


def _language_to_arrays(part: LanguageFit, ignore: Collection[str]) -> tuple[dict[str, Any], Arrays]:
    documents = slice(0 if "documents" in ignore else None)
    named, estimate, numbers = "id2word" not in ignore, part.estimate, range(len(part.words))
    meta = {
        "coverage": part.coverage,
        "counts": [int(getattr(part.dictionary, name)) for name in COUNTS],
        "preparation": part.preparation.to_config() if named and part.preparation else None,
    }
    tables = estimate._asdict() | {
        "words": pack_strings(part.words if named else list(map(str, numbers))),
        "frequencies": part.frequencies,
        "lengths": part.lengths[documents],
        "document_counts": estimate.document_counts[documents],
        "ids": None if part.ids is None else pack_strings(part.ids[documents]),
        "boosts": part.boosts,
    }
    if estimate.term_topics is not None:
        tables["terms"] = pack_strings(part.terms if named else list(map(str, range(len(part.terms)))))
    for name in ("dfs", "cfs"):
        if statistic := getattr(part.dictionary, name):
            tables[name] = np.array([statistic.get(number, 0) for number in numbers], np.int64)
    arrays = {name: table for name, table in tables.items() if isinstance(table, np.ndarray)}
    for name, table in tables.items():
        if sparse.issparse(table):
            arrays |= pack_matrix(name, table)
    return meta, arrays


def _language_from_arrays(meta: Mapping[str, Any], arrays: Arrays, topics: int) -> LanguageFit:
    words = unpack_strings(arrays["words"])
    terms = unpack_strings(arrays["terms"]) if "terms" in arrays else words
    _require(words and {type(word) for word in (*words, *terms)} == {str}, "words")
    dictionary = dictionary_of(words)
    for name, count in zip(COUNTS, meta["counts"], strict=True):
        setattr(dictionary, name, whole(name, count, 0))
    for name in arrays.keys() & {"dfs", "cfs"}:
        setattr(dictionary, name, dict(enumerate(_counts(arrays, name, len(words)).tolist())))

    def topic_table(name: str, rows: int) -> np.ndarray:
        table = arrays[name]
        _require(table.dtype == np.float32 and table.shape == (rows, width_of(topics)), name)
        _require(_within(table, 0, 1.001) and not table[:, topics:].any(), name)
        _require(np.abs(table.sum(axis=0)[:topics] - 1).max() < 0.5, name)
        return table

    matrix = partial(_matrix, arrays)
    frequencies, lengths = (
        _counts(arrays, "frequencies", len(words)),
        _counts(arrays, "lengths", arrays["lengths"].size),
    )
    ids: list[Any] | None = unpack_strings(arrays["ids"]) if "ids" in arrays else None
    _require(ids is None or (len(ids) <= len(lengths) and set(map(type, ids)) <= {str, int, bool}), "ids")
    boosts = matrix("boosts", None, topics, -LARGEST_PRIOR) if "boosts/data" in arrays else None
    _require(boosts is None or boosts.shape[0] <= len(words), "boosts")
    estimate = LanguageEstimate(
        topic_table("word_topics", len(words)),
        matrix("word_counts", len(words), topics),
        matrix("document_counts", len(lengths), topics),
        topic_table("pooled_topics", len(words)) if "pooled_topics" in arrays else None,
        topic_table("term_topics", len(terms)) if "terms" in arrays else None,
        matrix("forms", len(words), len(terms)) if "terms" in arrays else None,
    )
    return LanguageFit(
        dictionary,
        words,
        terms,
        frequencies,
        lengths,
        estimate,
        Coverage(*(whole("coverage", count, 0) for count in meta["coverage"])),
        boosts,
        ids,
        None if meta["preparation"] is None else Preparation.from_config(meta["preparation"]),
    )


def _matrix(arrays: Arrays, name: str, rows: int | None, columns: int, least: float = 0) -> sparse.csr_array:
    data, indices, starts = (arrays[f"{name}/{piece}"] for piece in CSR_PARTS)
    _require(data.dtype.kind == "f" and data.itemsize >= 4 and _within(data, least, LARGEST_COUNT), name)
    _require(indices.dtype.kind == starts.dtype.kind == "i" and _within(indices, 0, columns - 1), name)
    _require(_within(starts, 0, len(data)) and (np.diff(starts) >= 0).all(), name)
    table = sparse.csr_array((data, indices, starts), (len(starts) - 1 if rows is None else rows, columns))
    table.check_format(full_check=True)
    return table


def _links(arrays: Arrays, left_terms: int, right_terms: int) -> Links:
    links = Links(**arrays)
    _require(all(column.shape == (len(links.left),) for column in links), "links")
    _require([column.dtype for column in links] == [column.dtype for column in Links.union([])], "links")
    _require(_within(links.left, 0, left_terms - 1) and _within(links.right, 0, right_terms - 1), "links")
    _require(_within(links.weight, 0, LARGEST_COUNT) and _within(links.origin, min(Origin), max(Origin)), "links")
    return links


def _counts(arrays: Arrays, name: str, size: int) -> np.ndarray:
    counts = arrays[name]
    _require(counts.dtype == np.int64 and counts.shape == (size,) and _within(counts, 0, LARGEST_COUNT), name)
    return counts


def _within(values: np.ndarray, least: float, most: float) -> bool:
    """False for nan too."""
    return not values.size or bool(least <= values.min() and values.max() <= most)


def _prefixed(prefix: str, arrays: Mapping[str, np.ndarray]) -> Arrays:
    return {f"{prefix}/{name}": array for name, array in arrays.items()}


def _under(prefix: str, arrays: Arrays) -> Arrays:
    return {name[len(prefix) + 1 :]: array for name, array in arrays.items() if name.startswith(f"{prefix}/")}


def _require(condition: object, name: str) -> None:
    if not condition:
        raise ValueError(f"{name} does not fit the rest")
