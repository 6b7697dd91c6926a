"""What documents are compared on: words, their parts, numbers and topics, in one table for all languages.

Parts let a dictionary entry reach words that it does not list: other inflections, compounds, and words that a
segmenter cut differently.
"""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import count, repeat

import numpy as np
from scipy import sparse

from .._native.tokens import number_tokens
from ..concepts import fold
from ..text.spelling import is_number, is_word, spell, split_forms

# A feature that is not a word starts with a control character that says what it is.
CHARACTER, STEM, NUMBER, TOPIC = "\x01", "\x02", "\x03", "\x04"
KINDS = {CHARACTER: "character", STEM: "stem", NUMBER: "number", TOPIC: "topic"}
STEM_LETTERS = 4
LEVEL_OF_COUNT = np.array([0, 1, 2, 2, 3, 3, 3, 3, 4], np.uint8)  # 1 + log2(count), up to 4

_IDEOGRAPH = "\u3400-\u9fff\U00020000-\U000323af"
_PART = re.compile(f"([{_IDEOGRAPH}]|[\u0f40-\u0fbc]+)|([^\\s_\\-{_IDEOGRAPH}\u0f00-\u0fff]+)")
_ACCENT = re.compile("[\u0300-\u036f]")


@lru_cache(maxsize=1 << 16)
def features_of(token: str) -> tuple[str, ...]:
    """A token's own feature, then its ideographs, Tibetan syllables or stems. Numbers are features of the text."""
    if token[:1] in KINDS:
        return (token,)
    if token.isascii() and token.isalpha() and token.islower():  # Most tokens, at a tenth of the cost.
        return token, STEM + token[:STEM_LETTERS]
    word = fold(token).replace("_", " ")
    if not word or is_number(word):
        return ()
    parts = [CHARACTER + sign if sign else STEM + _stem(letters) for sign, letters in _PART.findall(word)]
    return (word, *parts)


def plain_words(text: str) -> list[str]:
    """For a raw headline beside final tokens. Its words' parts make up for the missing lemmas and segmentation."""
    return [spell(form) for piece in text.split() for form in split_forms(piece) if is_word(form)]


def describe(feature: str) -> tuple[str, str]:
    """A feature as people read it, and its kind."""
    kind = KINDS.get(feature[0], "word")
    return {"word": feature, "stem": feature[1:] + "-"}.get(kind, feature[1:]), kind


def _stem(word: str) -> str:
    if word.isascii():
        return word[:STEM_LETTERS]
    return unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFD", word))[:STEM_LETTERS])


def count_tokens(documents: Sequence[Sequence[str]]) -> tuple[sparse.csr_array, list[str]]:
    """A matrix of documents by distinct tokens, with an entry for each occurrence, and those tokens."""
    ids: dict[str, int] = {}
    starts, columns = number_tokens(documents, {}, ids)
    ones = np.ones(len(columns), np.float32)
    return sparse.csr_array((ones, columns, starts.astype(np.int32)), shape=(len(documents), len(ids))), list(ids)


def widened(matrix: sparse.csr_array, width: int) -> sparse.csr_array:
    """The same entries with more columns, without a copy."""
    return sparse.csr_array((matrix.data, matrix.indices, matrix.indptr), shape=(matrix.shape[0], width))


class Lexicon:
    """Numbers features. A string that two languages share is one feature, and the first features are the topics."""

    def __init__(self, features: Iterable[str]) -> None:
        self.features = list(features)
        self._ids = dict(zip(self.features, count()))

    def __len__(self) -> int:
        return len(self.features)

    def levels(self, documents: Sequence[Sequence[str]], width: int | None = None) -> sparse.csr_array:
        """Documents by features, with counts on a logarithmic scale.

        With a `width`, only that many of the first features are kept. Otherwise new features get numbers.
        """
        tokens, distinct = count_tokens(documents)
        expansion, features = count_tokens(list(map(features_of, distinct)))
        matrix = self._numbered(tokens @ expansion, features, width)
        matrix.data = LEVEL_OF_COUNT[np.minimum(matrix.data, len(LEVEL_OF_COUNT) - 1).astype(np.intp)]
        return matrix

    def shares(self, words: Sequence[str]) -> sparse.csr_array:
        """Words by features: 1 for the word itself, and 1 divided among its parts."""
        matrix, features = count_tokens(list(map(features_of, words)))
        sizes = np.diff(matrix.indptr)
        matrix.data /= np.repeat(np.maximum(sizes - 1, 1), sizes)
        matrix.data[matrix.indptr[:-1][sizes > 0]] = 1
        return self._numbered(matrix, features, None)

    def _numbered(self, matrix: sparse.csr_array, features: list[str], width: int | None) -> sparse.csr_array:
        if width is None:
            new = [feature for feature in features if feature not in self._ids]
            self._ids.update(zip(new, count(len(self))))
            self.features += new
            width = len(self)
        ids = np.fromiter(map(self._ids.get, features, repeat(width)), np.int32, len(features))[matrix.indices]
        matrix.data[ids >= width] = 0
        numbered = sparse.csr_array((matrix.data, np.minimum(ids, width - 1), matrix.indptr), (matrix.shape[0], width))
        numbered.eliminate_zeros()
        return numbered
