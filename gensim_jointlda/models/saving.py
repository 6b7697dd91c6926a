"""A fit as JSON values and flat arrays. docs/file-format.md describes them."""

from collections.abc import Collection, Mapping
from dataclasses import asdict
from functools import partial
from typing import Any

import numpy as np
from scipy import sparse

from ..common.array_file import pack_strings, unpack_strings
from ..concepts import ConceptMap, Coverage
from ..engine.estimate import LanguageEstimate
from ..engine.kernels import width_of
from ..engine.links import Links
from ..text import Preparation
from .fit import Fit, LanguageFit
from .settings import MOST_TOPICS, Settings
from .vocabulary import dictionary_of

KIND = "model"
FORMAT_VERSION = 1
COUNTS = ("num_docs", "num_pos", "num_nnz")
CSR_PARTS = ("data", "indices", "indptr")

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
            arrays |= _matrix_arrays(f"plan{number}", fit.plans[pair])
    if fit.concepts is not None and "id2word" not in ignore:
        meta["concepts"], concept_arrays = fit.concepts.to_arrays()
        arrays |= _prefixed("concepts", concept_arrays)
    return meta, arrays


def fit_from_arrays(meta: Mapping[str, Any], arrays: Arrays) -> Fit:
    """Checks every shape and index that a kernel relies on."""
    alpha = np.array(arrays["alpha"], float)
    _require(alpha.ndim == 1 and 0 < len(alpha) <= MOST_TOPICS and (np.isfinite(alpha) & (alpha > 0)).all(), "alpha")
    _require(len(meta["topic_labels"]) == len(alpha) and meta["eta"] > 0 and meta["languages"], "the header")
    languages = {
        part["name"]: _language_from_arrays(part, _under(f"language{number}", arrays), len(alpha))
        for number, part in enumerate(meta["languages"])
    }
    links = {(a, b): Links(**_under(f"links{number}", arrays)) for number, (a, b) in enumerate(meta["links"])}
    for pair, between in links.items():
        _require(all(column.shape == (len(between.left),) for column in between), "links")
        for language, terms in zip(pair, between, strict=False):
            _require(
                terms.dtype == np.int64 and ((terms >= 0) & (terms < len(languages[language].terms))).all(), "links"
            )
    plans = {
        (a, b): _matrix(arrays, f"plan{number}", len(languages[a].terms), len(languages[b].terms))
        for number, (a, b) in enumerate(links)
        if f"plan{number}/data" in arrays
    }
    concepts = ConceptMap.from_arrays(meta["concepts"], _under("concepts", arrays)) if meta["concepts"] else None
    history = [(int(sweep), float(value)) for sweep, value in meta["history"]]
    settings = Settings(**meta["settings"])
    return Fit(
        languages, settings, alpha, meta["eta"], concepts, meta["topic_labels"], links, plans, history, meta["updates"]
    )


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
            arrays |= _matrix_arrays(name, table)
    return meta, arrays


def _language_from_arrays(meta: Mapping[str, Any], arrays: Arrays, topics: int) -> LanguageFit:
    words = unpack_strings(arrays["words"])
    terms = unpack_strings(arrays["terms"]) if "terms" in arrays else words
    _require(words and {type(word) for word in (*words, *terms)} == {str}, "words")
    dictionary = dictionary_of(words)
    for name, count in zip(COUNTS, meta["counts"], strict=True):
        setattr(dictionary, name, count)
    for name in arrays.keys() & {"dfs", "cfs"}:
        setattr(dictionary, name, dict(enumerate(arrays[name].tolist())))

    def topic_table(name: str, rows: int) -> np.ndarray:
        _require(arrays[name].dtype == np.float32 and arrays[name].shape == (rows, width_of(topics)), name)
        return arrays[name]

    matrix = partial(_matrix, arrays)
    frequencies, lengths = arrays["frequencies"], arrays["lengths"]
    _require(frequencies.shape == (len(words),) and frequencies.min() >= 0 and lengths.ndim == 1, "frequencies")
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
        Coverage(*meta["coverage"]),
        matrix("boosts", None, topics) if "boosts/data" in arrays else None,
        unpack_strings(arrays["ids"]) if "ids" in arrays else None,
        meta["preparation"] and Preparation.from_config(meta["preparation"]),
    )


def _matrix_arrays(name: str, table: sparse.csr_array) -> Arrays:
    return _prefixed(name, {piece: getattr(table, piece) for piece in CSR_PARTS})


def _matrix(arrays: Arrays, name: str, rows: int | None, columns: int) -> sparse.csr_array:
    data, indices, starts = (arrays[f"{name}/{piece}"] for piece in CSR_PARTS)
    table = sparse.csr_array((data, indices, starts), (len(starts) - 1 if rows is None else rows, columns))
    _require((np.diff(table.indptr) >= 0).all(), name)
    table.check_format(full_check=True)
    return table


def _prefixed(prefix: str, arrays: Mapping[str, np.ndarray]) -> Arrays:
    return {f"{prefix}/{name}": array for name, array in arrays.items()}


def _under(prefix: str, arrays: Arrays) -> Arrays:
    return {name[len(prefix) + 1 :]: array for name, array in arrays.items() if name.startswith(f"{prefix}/")}


def _require(condition: object, name: str) -> None:
    if not condition:
        raise ValueError(f"{name} does not fit the rest")
