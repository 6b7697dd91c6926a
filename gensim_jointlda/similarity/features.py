"""Turns documents into the features that they are compared on: words, their parts, numbers and topics.

Parts let a dictionary entry reach words that it does not list: other inflections, compounds, and words that a
segmenter cut differently.
"""

import copy
import re
import unicodedata
from bisect import bisect
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import chain
from typing import Any

import numpy as np
from scipy import sparse

from .._native.cells import Numbering
from .._native.features import STEM_LETTERS, count_levels, spell_features
from .._native.tokens import number_tokens
from ..common.arrays import shares
from ..concepts import fold
from ..concepts.words import Words
from ..text import Document
from ..text.spelling import is_number, is_word, spell, split_forms
from ..topics.result import Result
from .inputs import Key, day_number
from .numerals import document_numbers

# A feature that is not a word starts with a control character that says what it is.
CHARACTER, STEM, NUMBER, TOPIC = "\x01", "\x02", "\x03", "\x04"
KINDS = {CHARACTER: "character", STEM: "stem", NUMBER: "number", TOPIC: "topic"}
LEVEL_OF_COUNT = np.array([0, 1, 2, 2, 3, 3, 3, 3, 4], np.uint8)  # A level is 1 + log2(count), up to 4.
FIELDS = ("words", "headlines", "numbers")
# A document's main topics are features too, so that it has candidates even if none of its words is linked.
TOPIC_SHARES = (0.1, 0.2, 0.4, 0.7)
EXPECTED_FEATURES = 100_000
MOST_FEATURES = (1 << 31) - 1

_IDEOGRAPH = "\u3400-\u9fff\U00020000-\U000323af"
_PART = re.compile(f"([{_IDEOGRAPH}]|[\u0f40-\u0fbc]+)|([^\\s_\\-{_IDEOGRAPH}\u0f00-\u0fff]+)")
_ACCENT = re.compile("[\u0300-\u036f]")


@lru_cache(maxsize=1 << 16)
def features_of(token: str) -> tuple[str, ...]:
    """Return a token's own feature, then its ideographs, Tibetan syllables or stems. A number has none here."""
    if token[:1] in KINDS:
        return (token,)
    word = fold(token).replace("_", " ")
    if not word or is_number(word):
        return ()
    parts = [CHARACTER + sign if sign else STEM + _stem(letters) for sign, letters in _PART.findall(word)]
    return (word, *parts)


def plain_words(text: str) -> list[str]:
    """Split a raw headline for a model that has no preparation. The words' parts make up for missing lemmas."""
    return [spell(form) for piece in text.split() for form in split_forms(piece) if is_word(form)]


def describe(feature: str) -> tuple[str, str]:
    """Return a feature as people read it, and its kind."""
    kind = KINDS.get(feature[0], "word")
    return {"word": feature, "stem": feature[1:] + "-"}.get(kind, feature[1:]), kind


def _stem(word: str) -> str:
    return unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFD", word))[:STEM_LETTERS])


# Words of Latin, Greek and Cyrillic lower-case letters get their stems from this table, in compiled code.
_LETTERS = np.array([ord(_stem(c)) if c.isalpha() and c == fold(c) else 0 for c in map(chr, range(0x530))], np.uint32)


def count_tokens(documents: Sequence[Sequence[str]]) -> tuple[sparse.csr_array, list[str]]:
    """Return a (documents, distinct tokens) matrix with an entry for each occurrence, and those tokens."""
    ids: dict[str, int] = {}
    starts, columns = number_tokens(documents, {}, ids)
    ones = np.ones(len(columns), np.float32)
    return sparse.csr_array((ones, columns, starts.astype(np.int32)), shape=(len(documents), len(ids))), list(ids)


def widened(matrix: sparse.csr_array, width: int) -> sparse.csr_array:
    """Return the same entries with more columns, without a copy."""
    return sparse.csr_array((matrix.data, matrix.indices, matrix.indptr), shape=(matrix.shape[0], width))


class FeatureTable:
    """Gives each feature a number. A string that two languages share is one feature, and the topics come first."""

    def __init__(self, names: Iterable[str]) -> None:
        self._names, self._numbering = Words.of(names), Numbering(EXPECTED_FEATURES)
        self._numbering.numbers(self._names.data, self._names.spans)
        self._counts = np.zeros(0, np.uint8)  # This is kept between calls, since a query touches little of it.

    def __len__(self) -> int:
        return self._numbering.count - 1  # The empty word is no feature.

    def __reduce__(self) -> tuple[object, ...]:
        return FeatureTable, (self.names,)

    @property
    def names(self) -> Words:
        if len(self._names) != len(self):
            data, spans = self._numbering.words()
            self._names = Words(data, spans[1:])
        return self._names

    def levels(self, fields: Sequence[Sequence[Sequence[str]]], width: int | None = None) -> list[sparse.csr_array]:
        """For each field's tokens of the same documents, return (documents, features) counts on a logarithmic scale.

        With a `width`, only that many of the first features are kept. Otherwise new features get numbers.
        """
        distinct: dict[str, int] = {}
        starts, tokens = number_tokens(chain.from_iterable(fields), {}, distinct)
        features = self._features(distinct, add=width is None)
        size, width = len(fields[0]), len(self) if width is None else width
        if len(self._counts) < width:
            self._counts = np.zeros(2 * width, np.uint8)
        # Checking a new matrix takes as long as searching with it, so an empty one is copied and filled.
        matrices = [copy.copy(_empty_levels(size, width)) for _ in fields]
        for place, matrix in enumerate(matrices):
            own = starts[place * size : (place + 1) * size + 1]
            if own[-1] > own[0]:
                arrays = count_levels(own, tokens, *features, LEVEL_OF_COUNT, self._counts[:width])
                matrix.data, matrix.indices, matrix.indptr = arrays
        return matrices

    def shares(self, words: Sequence[str]) -> sparse.csr_array:
        """Return a (words, features) matrix with 1 for each word itself, and 1 divided among its parts."""
        starts, ids = self._features(words, add=True)
        sizes = np.diff(starts)
        shares = np.repeat(1 / np.maximum(sizes - 1, 1), sizes).astype(np.float32)
        shares[starts[:-1][sizes > 0]] = 1
        return sparse.csr_array((shares, ids, starts), (len(words), len(self)))

    def _features(self, words: Iterable[str], add: bool) -> tuple[np.ndarray, np.ndarray]:
        """Return where each word's features start, and their numbers. Without `add`, a new feature has -1."""
        packed = Words.of(words)
        starts, features = spell_features(packed.data, packed.spans, features_of, _LETTERS, STEM)
        return starts, self._numbering.numbers(*features, add) - 1


@lru_cache(maxsize=8)
def _empty_levels(documents: int, width: int) -> sparse.csr_array:
    return sparse.csr_array((documents, width), dtype=np.uint8)


@dataclass
class Collection:
    """Holds one language's documents. Each field is (documents, features), and `words` includes the other two."""

    ids: list[Key]
    fields: dict[str, sparse.csr_array]
    topics: np.ndarray  # These are the roots of the mixtures, or zeros if the model knows none of the words.
    days: np.ndarray

    @classmethod
    def encode(
        cls, documents: list[Document], result: Result, language: str, table: FeatureTable, width: int | None
    ) -> "Collection":
        """Tokenise the documents and infer their topics. `width` is as in `FeatureTable.levels`."""
        titles: list[Any] = [document.title or [] for document in documents]
        if result.part(language).preparation is None:
            titles = [plain_words(title) if isinstance(title, str) else title for title in titles]
        headlines = list(map(list, result.tokenize(titles, language) if any(titles) else titles))
        whole = [[*title, *text] for title, text in zip(headlines, result.tokenize(documents, language), strict=True)]
        tokens_by_topic = result.topic_tokens(whole, language)
        mixtures = shares(tokens_by_topic + result.alphas[language][: result.num_topics], dtype=np.float32)
        mixtures[tokens_by_topic.sum(axis=1) < 0.5] = 0

        numbers = []
        for document, headline, tokens in zip(documents, headlines, whole, strict=True):
            in_title, everywhere = ([NUMBER + number for number in found] for found in document_numbers(document))
            headline += in_title
            tokens += everywhere
            numbers.append(everywhere)
        rows, topics = np.nonzero(mixtures >= TOPIC_SHARES[0])
        for row, topic, share in zip(rows.tolist(), topics.tolist(), mixtures[rows, topics].tolist(), strict=True):
            whole[row] += [f"{TOPIC}{topic}"] * (1 << bisect(TOPIC_SHARES[1:], share))

        fields = table.levels([whole, headlines, numbers], width)
        ids: list[Any] = [document.id for document in documents]
        days = np.array([day_number(document.date) for document in documents], float)
        return cls(ids, dict(zip(FIELDS, fields, strict=True)), np.sqrt(mixtures), days)

    @classmethod
    def empty(cls, topics: int) -> "Collection":
        fields = dict.fromkeys(FIELDS, sparse.csr_array((0, topics), dtype=np.uint8))
        return cls([], fields, np.zeros((0, topics), np.float32), np.zeros(0))

    @classmethod
    def joined(cls, parts: Sequence["Collection"]) -> "Collection":
        if len(parts) == 1:
            return parts[0]
        if sum(part.fields["words"].nnz for part in parts) > MOST_FEATURES:
            raise ValueError(f"An index holds {MOST_FEATURES:,} features in one language. Split the documents.")
        width = max(matrix.shape[1] for part in parts for matrix in part.fields.values())
        return cls(
            [key for part in parts for key in part.ids],
            {name: sparse.vstack([widened(part.fields[name], width) for part in parts], "csr") for name in FIELDS},
            np.concatenate([part.topics for part in parts]),
            np.concatenate([part.days for part in parts]),
        )

    def __len__(self) -> int:
        return len(self.days)

    def take(self, rows: np.ndarray) -> "Collection":
        fields = {name: matrix[rows] for name, matrix in self.fields.items()}
        return Collection([self.ids[row] for row in rows.tolist()], fields, self.topics[rows], self.days[rows])

    def words_alone(self, rows: np.ndarray) -> sparse.csr_array:
        """Return these documents' features without the topics, which all matches share and which teach nothing."""
        words = self.fields["words"][rows]
        words.data[words.indices < self.topics.shape[1]] = 0
        words.eliminate_zeros()
        return words

    @cached_property
    def postings(self) -> sparse.csr_array:
        """The inverted index is a (features, documents) matrix."""
        return self.fields["words"].T.tocsr()
