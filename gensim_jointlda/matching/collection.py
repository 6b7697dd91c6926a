"""One language's documents, as the features that matching compares."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from ..models import JointLdaModel
from ..text import Document
from .features import NUMBER, TOPIC, Lexicon, plain_words, widened
from .inputs import Key, day_number
from .numerals import document_numbers

FIELDS = ("words", "headlines", "numbers")
# A document's main topics are features too, so that it has candidates even if none of its words is linked.
TOPIC_SHARES = (0.1, 0.2, 0.4, 0.7)
MOST_FEATURES = (1 << 31) - 1


@dataclass
class Collection:
    """Each field is documents by features. `words` holds everything, the headline and the numbers included."""

    ids: list[Key]
    fields: dict[str, sparse.csr_array]
    topics: np.ndarray  # Square roots of the mixtures. Zero for a document with no word that the model knows.
    days: np.ndarray

    @classmethod
    def encode(
        cls, documents: list[Document], model: JointLdaModel, language: str, lexicon: Lexicon, width: int | None
    ) -> "Collection":
        """`width` is as in `Lexicon.levels`."""
        titles: list[Any] = [document.title or [] for document in documents]
        if model.preparations[language] is None:
            titles = [plain_words(title) if isinstance(title, str) else title for title in titles]
        headlines = list(map(list, model.tokenize(titles, language)))
        whole = [[*title, *text] for title, text in zip(headlines, model.tokenize(documents, language), strict=True)]
        mixtures = np.asarray(model.infer(whole, language), np.float32)
        mixtures[np.ptp(mixtures / model.alpha, axis=1) * model.alpha.sum() < 1e-4] = 0

        numbers = []
        for document, headline, tokens in zip(documents, headlines, whole, strict=True):
            in_title, everywhere = ([NUMBER + number for number in found] for found in document_numbers(document))
            headline += in_title
            tokens += everywhere
            numbers.append(everywhere)
        rows, topics = np.nonzero(mixtures >= TOPIC_SHARES[0])
        repeats = 1 << np.digitize(mixtures[rows, topics], TOPIC_SHARES[1:])
        for row, topic, times in zip(rows.tolist(), topics.tolist(), repeats.tolist(), strict=True):
            whole[row] += [f"{TOPIC}{topic}"] * times

        fields = (lexicon.levels(field, width) for field in (whole, headlines, numbers))
        ids: list[Any] = [document.id for document in documents]
        days = np.array([day_number(document.date) for document in documents], float)
        return cls(ids, dict(zip(FIELDS, fields, strict=True)), np.sqrt(mixtures), days)

    @classmethod
    def empty(cls, topics: int) -> "Collection":
        fields = dict.fromkeys(FIELDS, sparse.csr_array((0, topics), dtype=np.uint8))
        return cls([], fields, np.zeros((0, topics), np.float32), np.zeros(0))

    @classmethod
    def joined(cls, parts: Sequence["Collection"]) -> "Collection":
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
        """These documents' features without their topics, which all matches share and so must not be learned from."""
        words = self.fields["words"][rows]
        words.data[words.indices < self.topics.shape[1]] = 0
        words.eliminate_zeros()
        return words

    @cached_property
    def postings(self) -> sparse.csr_array:
        """Features by documents."""
        return self.fields["words"].T.tocsr()
