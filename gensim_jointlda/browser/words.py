"""The words that a page holds: their topics and their translations. A language with analyses shows its lemmas."""

import math
from collections.abc import Sequence
from itertools import chain, combinations

import numpy as np
from scipy import sparse

from ..common.arrays import ranks_within, shares
from ..linking.links import Links, Origin
from ..topics.result import Result
from ..topics.translation import is_credible
from .packing import Data, largest_columns, sparse_matrix
from .tables import language_name

PAGE_WORDS = 60_000  # Over all languages. A topic's top words are held whatever this says.
WORDS_PER_TOPIC = 100
TOPICS_PER_WORD = 16
LEAST_TOPIC_SHARE = 0.002
PAGE_LINKS = 150_000  # Over all pairs of languages.
INDIRECT_LINKS = 4  # For each word.
GIVEN, LEARNED, INDIRECT = range(3)


class Vocabulary:
    """One language's words. Those that the page holds are renumbered, most frequent first.

    `table` is the model's p(word | topic), (V, K). `own` has the language's own tokens of each topic's first words,
    which are those to show: the table also gives a word the weight of its translations.
    """

    def __init__(self, result: Result, language: str) -> None:
        self.part = part = result.part(language)
        self.language, self.words = language, part.terms
        self.has = result.topic_languages()[:, list(result.languages).index(language)]
        self.table = part.term_topics[:, : result.num_topics]
        self.rates = shares(part.topic_tokens + 1e-3)
        self.counts = part.term_counts.sum(axis=1, dtype=float)
        self._token_ids, self._word_of_token = part.dictionary.token2id, slice(None)
        if part.forms is not None:
            self._word_of_token = part.forms.multiply(self.counts + 1e-3).tocsr().argmax(axis=1).ravel()
        self.own = _leading_cells(part.term_counts.tocoo(), self.counts, self.has)
        order = np.argsort(-self.counts, kind="stable")
        self.held = order[(np.arange(len(order)) < PAGE_WORDS // len(result.languages)) | np.isin(order, self.own.row)]
        self.numbers = np.full(len(order), -1)
        self.numbers[self.held] = np.arange(len(self.held))

    def numbers_of(self, tokens: list[str | None]) -> np.ndarray:
        """The page's number for each token's word, or -1."""
        ids = np.array([-1 if token is None else self._token_ids.get(token, -1) for token in tokens], np.int64)
        return np.append(self.numbers[self._word_of_token], -1)[ids]

    def page_counts(self, bags: sparse.csr_array) -> sparse.csr_array:
        """Turn counts of the model's words into counts of the page's."""
        cells = bags.tocoo()
        words = self.numbers[self._word_of_token][cells.col]
        held = words >= 0
        return sparse.csr_array((cells.data[held], (cells.row[held], words[held])), (bags.shape[0], len(self.held)))

    def pack(self) -> Data:
        """Return the words, each topic's own first words, and each word's main topics in the model's table."""
        probabilities = self.table[self.held] * self.has
        joint = probabilities * self.rates.astype(np.float32)
        marginals, kept = joint.sum(axis=1), np.zeros(joint.shape, bool)
        np.put_along_axis(kept, largest_columns(joint, TOPICS_PER_WORD), True, axis=1)
        rows, columns = np.nonzero(kept & (joint > LEAST_TOPIC_SHARE * marginals[:, None]))
        own = self.own.T.tocsr().tocoo()
        own_shares = own.data / self.part.topic_tokens[own.row]
        return {
            "words": [self.words[word] for word in self.held.tolist()],
            "vocabulary": len(self.words),
            "counts": self.counts[self.held],
            "marginals": marginals,
            "rates": self.rates,
            "has": self.has.astype(int),
            "topicWords": sparse_matrix(own.row, self.numbers[own.col], own_shares, len(self.rates)),
            "wordTopics": sparse_matrix(rows, columns, probabilities[rows, columns], len(self.held)),
        }


def _leading_cells(cells: sparse.coo_array, counts: np.ndarray, has: np.ndarray) -> sparse.coo_array:
    """Keep each topic's most frequent words and its most distinctive ones, which is enough for any relevance."""
    lifts = cells.data / counts[cells.row].clip(1e-9)
    ranks = np.minimum(ranks_within(cells.col, cells.data), ranks_within(cells.col, lifts))
    kept = (ranks < WORDS_PER_TOPIC) & has[cells.col] & (cells.data > 0)
    return sparse.coo_array((cells.data[kept], (cells.row[kept], cells.col[kept])), cells.shape)


def pack_glosses(result: Result, source: Vocabulary) -> list[Data]:
    """Return the glosses of a language's words, in each language that lacks one of their topics."""
    lacking = [result.gloss_languages(topic) for topic in range(result.num_topics)]
    packed = []
    for target in dict.fromkeys(chain.from_iterable(lacking)):
        wanted = np.array([target in own for own in lacking])[source.own.col]
        glosses = {
            int(source.numbers[word]): result.translations.gloss(source.words[word], source.language, target)
            for word in np.unique(source.own.row[wanted]).tolist()
        }
        packed.append({"code": target, "name": language_name(target), "words": glosses})
    return packed


def pack_links(result: Result, vocabularies: Sequence[Vocabulary]) -> list[Data]:
    """Return each word's best translations for each two languages, with their support and their kinds."""
    count, packed = len(vocabularies), []
    for a, b in combinations(range(count), 2):
        source, target = vocabularies[a], vocabularies[b]
        links = _credible(result, source, target)
        cells = [links.left, links.right, links.weight, np.where(links.origin == Origin.LEARNED, LEARNED, GIVEN)]
        if pivots := [own for own in vocabularies if own not in (source, target)]:
            more = _indirect(result, source, target, pivots, links)
            cells = [np.append(*parts) for parts in zip(cells, [*more, np.full(len(more[0]), INDIRECT)], strict=True)]
        kept = np.argsort(_ranks(*cells[:3]), kind="stable")[: PAGE_LINKS // math.comb(count, 2)]
        left, right, support, kinds = (own[kept[np.argsort(cells[0][kept], kind="stable")]] for own in cells)
        matrix = sparse_matrix(left, right, support, len(source.held))
        packed.append({"source": a, "target": b, "matrix": matrix, "kinds": kinds})
    return packed


def _credible(result: Result, source: Vocabulary, target: Vocabulary) -> Links:
    """Return the links that are shown as translations, between the page's numbers of words."""
    links = result.translations.between(source.language, target.language)
    links = links._replace(left=source.numbers[links.left], right=target.numbers[links.right])
    return links.select((links.left >= 0) & (links.right >= 0) & is_credible(links))


def _indirect(
    result: Result, source: Vocabulary, target: Vocabulary, pivots: Sequence[Vocabulary], direct: Links
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Link words that share a translation in a third language, where one of them has no entry of its own."""

    def table(first: Vocabulary, second: Vocabulary) -> sparse.csr_array:
        links = _credible(result, first, second)
        return sparse.csr_array((links.weight, (links.left, links.right)), (len(first.held), len(second.held)))

    paths = [table(source, pivot) @ table(pivot, target) for pivot in pivots]
    found = sum(paths[1:], paths[0]).tocoo()
    left, right, support = found.row.astype(np.int64), found.col.astype(np.int64), found.data.clip(max=1)
    entries, width = direct.select(direct.origin == Origin.DICTIONARY), len(target.held)
    wanted = ~(np.isin(left, entries.left) & np.isin(right, entries.right))
    wanted &= ~np.isin(left * width + right, direct.left * width + direct.right)
    wanted &= _ranks(left, right, support) < INDIRECT_LINKS
    return left[wanted], right[wanted], support[wanted]


def _ranks(left: np.ndarray, right: np.ndarray, support: np.ndarray) -> np.ndarray:
    """Return each link's better place among the links of its two words."""
    return np.minimum(ranks_within(left, support), ranks_within(right, support))
