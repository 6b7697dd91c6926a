"""What a model knows of its languages, in terms of features: its dictionary, and how common each word is."""

import numpy as np
from scipy import sparse

from ..models import JointLdaModel
from .collection import Collection
from .features import Lexicon, count_tokens, widened
from .links import Usage

LEARNED_STRENGTH = 0.5
PRIOR_DOCUMENTS = 10  # How many indexed documents the model's word frequencies are worth.


def dictionary_entries(model: JointLdaModel, source: str, target: str, lexicon: Lexicon) -> sparse.csr_array:
    """Source features by target features: the model's given and learned entries, spread over the words' parts."""
    vocabularies = [lexicon.shares(_vocabulary(model, language)) for language in (source, target)]
    if source == target:
        return sparse.csr_array((len(lexicon), len(lexicon)), dtype=np.float32)
    found = model.word_links(source, target)
    new = np.flatnonzero(found.learned)
    blocks = [(vocabularies[0][found.source[new]], vocabularies[1][found.target[new]], LEARNED_STRENGTH)]
    # The dictionary as given also has the rare words that the model's vocabulary leaves out.
    if model.concepts is not None and (given := model.concepts.weighted_pairs(source, target)):
        *columns, weights = zip(*given, strict=True)
        words = [count_tokens([column]) for column in columns]
        left, right = (lexicon.shares(distinct)[matrix.indices] for matrix, distinct in words)
        blocks.append((left, right, np.array(weights)[:, None] / max(weights)))
    width = len(lexicon)
    products = [widened(left, width).T @ (widened(right, width) * strength) for left, right, strength in blocks]
    return sum(products[1:], products[0]).tocsr().astype(np.float32)


def usage(model: JointLdaModel, language: str, documents: Collection, lexicon: Lexicon) -> Usage:
    """Document frequencies from the indexed documents, leaning on the model's corpus when they are few."""
    holds = (lexicon.shares(_vocabulary(model, language)) > 0).astype(float)
    per_document = model.word_counts(language) @ holds / max(len(model.training_lengths(language)), 1)
    counts = np.zeros(len(lexicon))
    counts[: documents.postings.shape[0]] = np.diff(documents.postings.indptr)
    total = len(documents) + PRIOR_DOCUMENTS
    rate = (counts + PRIOR_DOCUMENTS * per_document / (1 + per_document) + 0.5) / (total + 1)
    return Usage(rate, counts + per_document > 0, total)


def _vocabulary(model: JointLdaModel, language: str) -> list[str]:
    id2word = model.view(language).id2word
    return [id2word[word] for word in range(len(id2word))]
