"""What a model trained from raw text remembers, and how it takes more."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ..common.languages import language_codes
from ..common.options import by_language
from ..concepts import ConceptMap
from ..priors.arguments import seeds_by_language
from ..priors.vectors import VectorPrior
from ..text import Prepared, prepare_corpora
from ..text.frames import as_corpora
from ..text.seeds import seed_tokens
from ..text.updating import read_addition
from ..topics.result import Result
from ..topics.vocabulary import copy_dictionary
from ..training.encoding import watching
from .own_columns import with_own_columns


def prepare(
    texts: Any, concepts: ConceptMap | None, preparation: Mapping[str, Any] | None, options: Mapping[str, Any]
) -> Prepared:
    """The corpora for a model with these `options`, whose seeds of several words are joined in the texts."""
    texts = as_corpora(texts)
    seeds: dict[str, list[str]] = defaultdict(list)
    for given in options["seed_words"].values() if isinstance(options.get("seed_words"), Mapping) and texts else ():
        for language, words in seeds_by_language(given, language_codes(list(texts))).items():
            seeds[language] += words
    shared = {name: options.get(name) for name in ("progress", "workers")}
    return prepare_corpora(texts, concepts, seeds=seeds, **shared | dict(preparation or {}))


def training_options(prepared: Prepared, options: Mapping[str, Any]) -> dict[str, Any]:
    """`options` with the documents' own labels and links where asked for, and seed words written as tokens."""
    options = with_own(options, prepared.labels, prepared.pairs)
    reads_metadata = any(options.get(name) is not None for name in ("document_prior", "prevalence"))
    options = with_own_columns(options, prepared, reads_metadata)
    if isinstance(seeds := options.get("seed_words"), Mapping):
        options["seed_words"] = {name: _as_tokens(words, prepared) for name, words in seeds.items()}
    return options


def with_own(options: Mapping[str, Any], labels: Mapping[str, list], pairs: Mapping[str, list]) -> dict[str, Any]:
    """`options` with `labels=True` and `links=True` spelled out."""
    options = dict(options)
    for name, own, field in (("labels", labels, "label"), ("links", pairs, "pair")):
        if options.get(name) is True and not any(map(any, own.values())):
            raise ValueError(f"{name}=True takes each document's {field}, but no document has one.")
        if isinstance(options.get(name), bool):
            options[name] = own if options[name] else None
    return options


def remembering(result: Result, prepared: Prepared) -> Result:
    """`result` with the preparation and limits of each language that was read, and the ids of its latest documents."""
    parts = {name: replace(result.languages[name], preparation=own) for name, own in prepared.preparations.items()}
    parts |= {name: replace(parts[name], limits=own) for name, own in prepared.limits.items()}
    return with_last_ids(replace(result, languages=result.languages | parts), prepared.ids)


def with_last_ids(result: Result, ids: Mapping[str, list[Any]]) -> Result:
    """Name each language's latest documents. A document without an id goes by its number."""
    parts = dict(result.languages)
    for language, latest in ids.items():
        named = (parts[language].ids or [])[: len(parts[language].lengths) - len(latest)]
        named += [None] * (len(parts[language].lengths) - len(latest) - len(named)) + latest
        plain = [
            number if id_ is None else id_ if isinstance(id_, str | int) else str(id_)
            for number, id_ in enumerate(named)
        ]
        parts[language] = replace(parts[language], ids=plain)
    return replace(result, languages=parts)


def additions(result: Result, texts: Any, options: Mapping[str, Any]) -> tuple[dict[str, Any], Prepared]:
    """The arguments of `update` for new texts, with vocabularies extended by their words, and what to remember."""
    if "id2word" in options:
        raise ValueError("update_texts extends the vocabulary itself. Leave out id2word, or call update().")
    added, corpus = Prepared(), {}
    texts = as_corpora(texts) if len(result.languages) > 1 else texts
    texts = by_language(texts, tuple(result.languages), "texts")
    if any(isinstance(prior, VectorPrior) for prior in result.priors):
        texts, options = watching(texts, options)
    for language, documents in texts.items():
        part = result.languages[language]
        corpus[language], new_words, added.preparations[language], notes = read_addition(
            documents, language, part.dictionary, part.preparation, part.limits, result.languages
        )
        dictionary = added.id2word[language] = copy_dictionary(part.dictionary, language)
        dictionary.token2id |= {word: number for number, word in enumerate(new_words, len(part.words))}
        added.ids[language], added.labels[language], added.pairs[language] = notes.ids, notes.labels, notes.pairs
        added.metadata[language] = notes.metadata
    options = with_own_columns(options, added, any(prior.reads_documents for prior in result.priors))
    return with_own(options, added.labels, added.pairs) | {"corpus": corpus, "id2word": added.id2word}, added


def _as_tokens(seeds: Any, prepared: Prepared) -> dict[str, list[str]]:
    return {
        language: seed_tokens(words, prepared.id2word[language].token2id, language, prepared.preparations[language])
        for language, words in seeds_by_language(seeds, tuple(prepared.corpus)).items()
    }
