"""What a model knows of its languages, in terms of features: its dictionary, and how common each word is."""

from collections.abc import Sequence
from functools import partial
from itertools import count

import numpy as np
from scipy import sparse

from ..common.languages import language_code
from ..concepts.entries import Analyses
from ..models import JointLdaModel
from .collection import Collection
from .features import Lexicon, count_tokens, widened
from .links import Usage

LEARNED_STRENGTH = 0.5
PRIOR_DOCUMENTS = 10  # How many indexed documents the model's word frequencies are worth.


def dictionary_entries(model: JointLdaModel, source: str, target: str, lexicon: Lexicon) -> sparse.csr_array:
    """Source features by target features: the model's given and learned entries, spread over the words' parts."""
    vocabularies = [lexicon.shares(model._in(language).words) for language in (source, target)]
    if source == target:
        return sparse.csr_array((len(lexicon), len(lexicon)), dtype=np.float32)
    found = model.word_links(source, target)
    new = np.flatnonzero(found.learned)
    blocks = [(vocabularies[0][found.source[new]], vocabularies[1][found.target[new]], LEARNED_STRENGTH)]
    # The dictionary as given also has the rare words that the model's vocabulary leaves out.
    if model.concepts is not None and (given := model.concepts.weighted_pairs(source, target)):
        *columns, weights = zip(*given, strict=True)
        analyses = (model.concepts.analyses.get(language_code(language), {}) for language in (source, target))
        left, right = map(partial(_entry_features, lexicon), columns, analyses)
        blocks.append((left, right, np.array(weights)[:, None] / max(weights)))
    width = len(lexicon)
    products = [widened(left, width).T @ (widened(right, width) * strength) for left, right, strength in blocks]
    return sum(products[1:], products[0]).tocsr().astype(np.float32)


def usage(model: JointLdaModel, language: str, documents: Collection, lexicon: Lexicon) -> Usage:
    """Document frequencies from the indexed documents, leaning on the model's corpus when they are few."""
    holds = (lexicon.shares(model._in(language).words) > 0).astype(float)
    per_document = model.word_counts(language) @ holds / max(len(model.training_lengths(language)), 1)
    counts = np.zeros(len(lexicon))
    counts[: documents.postings.shape[0]] = np.diff(documents.postings.indptr)
    total = len(documents) + PRIOR_DOCUMENTS
    rate = (counts + PRIOR_DOCUMENTS * per_document / (1 + per_document) + 0.5) / (total + 1)
    return Usage(rate, counts + per_document > 0, total)


def _entry_features(lexicon: Lexicon, words: Sequence[str], analyses: Analyses) -> sparse.csr_array:
    """Dictionary words by features. Where documents hold analysed forms, a lemma also stands for its forms."""
    places, distinct = count_tokens([words])
    shares, numbers = lexicon.shares(distinct), dict(zip(distinct, count()))
    readings = [(numbers[lemma], form, p) for form, own in analyses.items() for lemma, p in own if lemma in numbers]
    if readings:
        lemmas, forms, weights = zip(*readings, strict=True)
        readers = sparse.csr_array((weights, (lemmas, range(len(forms)))), shape=(len(distinct), len(forms)))
        inflected = readers @ lexicon.shares(forms)
        shares = widened(shares, len(lexicon)).maximum(inflected.minimum(1))
    return shares[places.indices]
