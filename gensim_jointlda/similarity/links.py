"""Links the features of two languages, from the model's dictionary and from documents that match."""

from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

import numpy as np
from scipy import sparse

from .._native.correlation import correlate
from ..common.languages import language_code
from ..concepts.entries import Analyses
from ..concepts.words import Words
from ..topics.result import Result
from .features import Collection, FeatureTable, widened

# These were tuned for the rank of the translation, on language pairs that docs/matching.md does not report.
IDF_POWER = 0.45  # Each end of a link contributes its inverse document frequency to this power.
UNLINKED_MASS = 0.005  # A feature with no link adds this to the length of a document.
GIVEN_TRUST, GIVEN_DOCUMENTS = 0.5, 2  # An entry's prior correlation is worth this many documents.
PRIOR_DOCUMENTS = 10  # The model's word frequencies are worth this many indexed documents.
LEARNED_STRENGTH, TOPIC_STRENGTH = 0.5, 0.03
LEAST_CORRELATION, NEAR_BEST, MOST_NEW_LINKS = 0.25, 0.8, 16


class FeatureUse(NamedTuple):
    """Says how one language uses each feature."""

    rate: np.ndarray  # This is the smoothed share of documents that hold it.
    seen: np.ndarray  # This is true if the indexed documents or the model's corpus hold it.
    documents: float  # The rates rest on this many documents.


class FeatureLinks(NamedTuple):
    """`weights` is (source, target) features. A document's squared length is its levels times its side's `masses`."""

    weights: sparse.csr_array
    masses: Sequence[np.ndarray]
    rates: Sequence[np.ndarray]  # These are the features of an average document, in each language.


def dictionary_entries(result: Result, source: str, target: str, table: FeatureTable) -> sparse.csr_array:
    """Spread the model's given and learned entries over the words' parts, as (source, target) features."""
    vocabularies = [table.shares(result.part(language).words) for language in (source, target)]
    if source == target:
        return sparse.csr_array((len(table), len(table)), dtype=np.float32)
    found = result.translations.word_links(source, target)
    new = np.flatnonzero(found.learned)
    blocks = [(vocabularies[0][found.source[new]], vocabularies[1][found.target[new]], LEARNED_STRENGTH)]
    # The dictionary as given also has the rare words that the model's vocabulary leaves out.
    if result.concepts is not None and len((given := result.concepts.block(source, target)).pairs.weight):
        analyses = [result.concepts.analyses.get(language_code(language), {}) for language in (source, target)]
        left = _entry_features(table, given.left_words, given.pairs.left, analyses[0])
        right = _entry_features(table, given.right_words, given.pairs.right, analyses[1])
        blocks.append((left, right, given.pairs.weight[:, None] / given.pairs.weight.max()))
    else:  # Two languages with no dictionary between them meet through the others.
        for pivot in (language for language in result.languages if language not in (source, target)):
            paths = (_word_table(result, source, pivot) @ _word_table(result, pivot, target)).tocoo()
            blocks.append((vocabularies[0][paths.row], vocabularies[1][paths.col], np.sqrt(paths.data)[:, None]))
    width = len(table)
    products = [widened(left, width).T @ (widened(right, width) * strength) for left, right, strength in blocks]
    return sum(products[1:], products[0]).tocsr().astype(np.float32)


def feature_use(result: Result, language: str, documents: Collection, table: FeatureTable) -> FeatureUse:
    """Estimate document frequencies from the indexed documents, leaning on the model's corpus when they are few."""
    part = result.part(language)
    per_document = part.frequencies @ (table.shares(part.words) > 0).astype(float) / max(len(part.lengths), 1)
    counts = np.zeros(len(table))
    counts[: documents.postings.shape[0]] = np.diff(documents.postings.indptr)
    total = len(documents) + PRIOR_DOCUMENTS
    rate = (counts + PRIOR_DOCUMENTS * per_document / (1 + per_document) + 0.5) / (total + 1)
    return FeatureUse(rate, counts + per_document > 0, total)


def _word_table(result: Result, source: str, target: str) -> sparse.csr_array:
    """Return the support of the model's links, as (source words, target words)."""
    found, shape = result.translations.word_links(source, target), [len(result.part(n).words) for n in (source, target)]
    return sparse.csr_array((found.weight, (found.source, found.target)), shape)


def _entry_features(table: FeatureTable, words: Words, ids: np.ndarray, analyses: Analyses) -> sparse.csr_array:
    """Return the features of these of a dictionary's words, in which a lemma also stands for its analysed forms."""
    used, places = np.unique(ids, return_inverse=True)
    distinct = words.take(used)
    shares, numbers = table.shares(distinct), dict(zip(distinct, count())) if analyses else {}
    readings = [(numbers[lemma], form, p) for form, own in analyses.items() for lemma, p in own if lemma in numbers]
    if readings:
        lemmas, forms, weights = zip(*readings, strict=True)
        readers = sparse.csr_array((weights, (lemmas, range(len(forms)))), shape=(len(distinct), len(forms)))
        inflected = readers @ table.shares(forms)
        shares = widened(shares, len(table)).maximum(inflected.minimum(1))
    return shares[places]


def plausible(entries: sparse.csr_array, source: FeatureUse, target: FeatureUse, topics: int) -> sparse.coo_array:
    """Keep the entries and identical strings that documents can use, and weaken them where one side is far commoner."""
    identical = np.where(np.arange(entries.shape[0]) < topics, TOPIC_STRENGTH, 1).astype(np.float32)
    links = entries.maximum(sparse.diags_array(identical, format="csr")).tocoo()
    used = source.seen[links.row] | target.seen[links.col]
    rows, columns = links.row[used], links.col[used]
    # The smaller collection cannot tell a rare word from a very rare one.
    rates = np.maximum([source.rate[rows], target.rate[columns]], 0.5 / min(source.documents, target.documents))
    strengths = np.minimum(links.data[used], 1) * np.sqrt(rates.min(axis=0) / rates.max(axis=0))
    return sparse.coo_array((strengths, (rows, columns)), shape=links.shape)


def weighted(strengths: sparse.coo_array, source: FeatureUse, target: FeatureUse) -> FeatureLinks:
    """Divide each feature among its links, and weigh links by the rarity of both ends."""
    (rows, columns), width = _ends(strengths), strengths.shape[0]

    def totals(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        by_row = np.bincount(rows, values * target.seen[columns], width)
        return by_row, np.bincount(columns, values * source.seen[rows], width)

    by_row, by_column = totals(strengths.data)
    shares = strengths.data / np.sqrt((by_row[rows] + 1) * (by_column[columns] + 1))
    idf = [(-np.log(usage.rate)) ** IDF_POWER for usage in (source, target)]
    weights = (shares * idf[0][rows] * idf[1][columns]).astype(np.float32)
    # A translation uses few of a word's links, so they add in squares. Similarities then have the same scale with a
    # dictionary that gives one translation and with one that gives twenty.
    linked = np.sqrt(totals(shares**2))
    masses = [((linked[side] + UNLINKED_MASS) * idf[side] ** 2).astype(np.float32) for side in (0, 1)]
    rates = [(usage.rate * usage.seen).astype(np.float32) for usage in (source, target)]
    return FeatureLinks(sparse.csr_array((weights, (rows, columns)), shape=strengths.shape), masses, rates)


def learned(given: sparse.coo_array, sources: sparse.csr_array, targets: sparse.csr_array) -> sparse.coo_array:
    """Measure links on paired documents, by the phi coefficient of holding one feature and holding the other.

    Row i of `sources` is paired with row i of `targets`. A given link moves from its own strength towards its
    correlation. A new link needs two pairs, and to be nearly the best link of both its features.
    """
    priors = sparse.csr_array((GIVEN_TRUST * given.data.astype(float), _ends(given)), shape=given.shape)
    priors.data, (strengths, rows, columns) = correlate(
        sources.T.tocsr(), targets, priors, GIVEN_DOCUMENTS, LEAST_CORRELATION, NEAR_BEST, MOST_NEW_LINKS
    )
    new = sparse.csr_array((strengths, (rows, columns)), shape=given.shape)
    best = new.maximum(priors).max(axis=0).toarray().ravel()
    new.data *= new.data >= NEAR_BEST * best[new.indices]
    return new.maximum(priors).tocoo()


def _ends(links: sparse.coo_array) -> tuple[np.ndarray, np.ndarray]:
    """Return the rows and columns in the type that the kernels take."""
    return links.row.astype(np.int32), links.col.astype(np.int32)
