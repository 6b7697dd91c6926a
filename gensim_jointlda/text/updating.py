"""More documents for a vocabulary that a model already has."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple

from scipy import sparse

from .frames import as_documents
from .learning import read_corpus
from .limits import Limits
from .notes import DocumentNotes
from .preparation import Preparation

if TYPE_CHECKING:
    from gensim.corpora import Dictionary


class Addition(NamedTuple):
    """New documents by the old words followed by `new_words`, and the preparation with the names that they taught."""

    counts: sparse.csr_matrix
    new_words: list[str]
    preparation: Preparation | None
    notes: DocumentNotes


def read_addition(
    documents: Iterable[Any],
    language: str,
    vocabulary: "Dictionary",
    preparation: Preparation | None,
    limits: Limits | None,
    languages: Collection[str],
) -> Addition:
    """Count more documents. The forms of known words keep their tokens, and new words must be within the limits.

    `limits` are those that made the vocabulary, if they are known. `languages` are all of the model's.
    """
    notes, words = DocumentNotes(), sorted(vocabulary.token2id, key=vocabulary.token2id.__getitem__)
    contents = notes.contents(as_documents(documents, language), language)
    given = preparation or Preparation(language)
    reading = read_corpus(
        replace(given, collocations=False),
        contents if preparation else _final(contents, language),
        languages,
        set(words),
    )
    counts, known = reading.counts, vocabulary.token2id
    tokens = given.cache.shown(counts.words) if reading.has_raw_text else counts.words
    shown = {
        key: reading.shown[key]
        for key, token in zip(counts.words, tokens, strict=True)
        if key in reading.shown and token not in known
    }
    if reading.has_raw_text:
        counts = counts.merged([shown.get(key, token) for key, token in zip(counts.words, tokens, strict=True)])
    # Only a model from raw text is known to have had limits, if it has not kept them.
    new_words = (limits or Limits(keep_n=None, too_common=None if preparation else ())).additions(counts, vocabulary)
    counts.keep([*words, *new_words])
    if reading.has_raw_text:
        added = set(new_words)
        shown = {key: word for key, word in shown.items() if word in added}
        usage = replace(given.usage, lemmas=reading.preparation.usage.lemmas, shown={**given.usage.shown, **shown})
        preparation = replace(given, usage=usage)
    return Addition(counts.matrix(), new_words, preparation, notes)


def _final(contents: Iterable[str | Sequence[str]], language: str) -> Iterable[Sequence[str]]:
    for content in contents:
        if isinstance(content, str):
            raise ValueError(
                f"The model was trained on tokens or bags of words in {language}, so it does not know how to split raw "
                "text. Give tokens prepared as its training documents were, or train with JointLdaModel.from_texts()."
            )
        yield content
