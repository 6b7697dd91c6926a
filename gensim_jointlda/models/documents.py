"""New documents as a model counts them: raw text, tokens or bags of words."""

import reprlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, groupby, islice, repeat
from typing import Any

import numpy as np
from scipy import sparse

from .._native.tokens import number_tokens
from ..common.values import check_documents
from ..engine.bags import Chunk, read_chunks
from ..engine.lexicon import SUPPORT
from ..engine.topic_tables import Table
from ..text import Document
from .fit import Fit
from .translation import dictionary_translations

BATCH = 4096
# An unseen form counts if the lemmas that the model knows hold this much of its weight.
LEAST_KNOWN = 0.2


def tokenize(fit: Fit, language: str, documents: Iterable[Any]) -> Iterator[Sequence[Any]]:
    """Raw text goes through the preparation that the model remembers. Other documents pass as they are."""
    check_documents(documents)
    preparation = fit.languages[language].preparation
    contents = ((item.content or ()) if isinstance(item, Document) else item for item in documents)
    for raw, run in groupby(contents, key=lambda content: isinstance(content, str)):
        if raw and preparation is None:
            where = f" in {language}" if len(fit.languages) > 1 else ""
            raise ValueError(
                f"The model was trained on tokens or bags of words{where}, so it does not know how to split raw "
                "text. Give tokens prepared as its training documents were, or train with JointLdaModel.from_texts()."
            )
        yield from (preparation.tokens if raw else iter)(run)


def count(fit: Fit, language: str, documents: Any) -> Iterator[tuple[Chunk, list[str]]]:
    """Chunks of documents, each with its unseen words. Their ids follow the vocabulary's, in alphabetical order."""
    part = fit.languages[language]
    if sparse.issparse(getattr(documents, "sparse", documents)):
        yield from zip(read_chunks(documents, len(part.words)), repeat([]))
        return
    contents = tokenize(fit, language, documents)
    while batch := [item if isinstance(item, list | tuple) else _listed(item) for item in islice(contents, BATCH)]:
        if isinstance(next(chain.from_iterable(batch), None), str):
            yield _count_tokens(batch, part.dictionary.token2id)
        else:
            yield from zip(read_chunks(batch, len(part.words)), repeat([]))


def known_counts(fit: Fit, language: str, documents: Any) -> sparse.csr_array:
    """Documents by the words of the vocabulary."""
    size = len(fit.languages[language].words)
    parts = [chunk.matrix(size + len(unseen))[:, :size] for chunk, unseen in count(fit, language, documents)]
    return sparse.vstack([sparse.csr_array((0, size), dtype=np.int32), *parts], format="csr")


def with_unseen(fit: Fit, language: str, chunk: Chunk, unseen: list[str]) -> tuple[Chunk, Table]:
    """The chunk over its own words only, and their (words, topics) table. An unseen word stands for its relatives."""
    known = fit.languages[language].estimate.evidence
    if not unseen:
        return chunk, known
    used, words = np.unique(chunk.words, return_inverse=True)
    table = np.zeros((len(used), known.shape[1]), np.float32)
    table[: -len(unseen)] = known[used[: -len(unseen)]]
    for row, word in enumerate(unseen, len(used) - len(unseen)):
        for _, topics in unseen_lemmas(fit, language, word):
            table[row] += topics
    kept = (table.max(axis=1) > 0)[words]
    starts = np.concatenate(([0], np.cumsum(kept)))[chunk.starts]
    return Chunk(starts, words[kept].astype(np.int32), chunk.counts[kept]), table


def unseen_lemmas(fit: Fit, language: str, word: str) -> list[tuple[str, np.ndarray]]:
    """The lemmas of an unseen word that the model can place, each with its weight in every topic."""
    placed, known, candidates = [], 0.0, fit.lemmas_of(language, word)
    for lemma, weight in candidates:
        if rows := [fit.languages[other].term_topics[term] for other, term in _relatives(fit, language, lemma)]:
            topics, known = sum(rows[1:], rows[0]), known + weight
            if len(candidates) > 1:
                topics = topics * (weight * topics.sum() ** (SUPPORT - 1))
            placed.append((lemma, topics))
    return placed if known >= LEAST_KNOWN else []


def _relatives(fit: Fit, language: str, lemma: str) -> Iterator[tuple[str, int]]:
    """The known terms that a lemma spells or translates to."""
    if (term := fit.languages[language].term_numbers.get(lemma)) is not None:
        yield language, term
        return
    for other, part in fit.languages.items():
        if other != language:
            spellings = [lemma] if fit.settings.method == "joint" else []
            for translation in dictionary_translations(fit, lemma, language, other) or spellings:
                if (term := part.term_numbers.get(translation)) is not None:
                    yield other, term


def _count_tokens(documents: list[Any], numbers: dict[str, int]) -> tuple[Chunk, list[str]]:
    found: dict[str, int] = {}
    starts, words = number_tokens(documents, numbers, found, "Give all documents as tokens, or all as bags of words.")
    unseen = sorted(found)
    if unseen:
        is_new, ranks = words >= len(numbers), np.argsort([found[word] for word in unseen]) + len(numbers)
        words[is_new] = ranks[words[is_new] - len(numbers)]
    rows = np.repeat(np.arange(len(documents)), np.diff(starts))
    keys, counts = np.unique(rows << 32 | words, return_counts=True)
    starts = np.searchsorted(keys >> 32, np.arange(len(documents) + 1))
    return Chunk(starts, (keys & 0xFFFFFFFF).astype(np.int32), counts.astype(np.int32)), unseen


def _listed(document: Any) -> list[Any]:
    if isinstance(document, bytes | Mapping) or not isinstance(document, Iterable):
        raise ValueError(f"A document must be text, a list of tokens or a bag of words, not {reprlib.repr(document)}.")
    return list(document)
