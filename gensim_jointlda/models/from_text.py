"""What a model trained from raw text remembers, and how it takes more."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from ..common.values import check_documents
from ..text import Document, Prepared
from ..text.counting import Counts
from .documents import tokenize
from .fit import Fit
from .priors import seeds_by_language
from .settings import by_language
from .vocabulary import copy_dictionary

# A word joins a trained model once this many new documents have it.
NEW_WORD_DOCUMENTS = 2


def training_options(prepared: Prepared, options: Mapping[str, Any]) -> dict[str, Any]:
    """`options` with the documents' own labels and links where asked for, and seed words written as tokens."""
    options = with_own(options, prepared.labels, prepared.pairs)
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


def remembering(fit: Fit, prepared: Prepared) -> Fit:
    """`fit` with each language's preparation and document ids."""
    parts = {name: replace(part, preparation=prepared.preparations[name]) for name, part in fit.languages.items()}
    return with_last_ids(replace(fit, languages=parts), prepared.ids)


def with_last_ids(fit: Fit, ids: Mapping[str, list[Any]]) -> Fit:
    """Name each language's latest documents. A document without an id goes by its number."""
    parts = dict(fit.languages)
    for language, latest in ids.items():
        named = (parts[language].ids or [])[: len(parts[language].lengths) - len(latest)]
        named += [None] * (len(parts[language].lengths) - len(latest) - len(named)) + latest
        plain = [
            number if id_ is None else id_ if isinstance(id_, str | int) else str(id_)
            for number, id_ in enumerate(named)
        ]
        parts[language] = replace(parts[language], ids=plain)
    return replace(fit, languages=parts)


def additions(fit: Fit, texts: Any, options: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, list[Any]]]:
    """The arguments of `update` for new texts, with vocabularies extended by their words, and the texts' ids."""
    if "id2word" in options:
        raise ValueError("update_texts extends the vocabulary itself. Leave out id2word, or call update().")
    corpus, id2word = {}, {}
    noted: dict[str, list[Document]] = {}
    for language, documents in by_language(texts, tuple(fit.languages), "texts").items():
        part = fit.languages[language]
        check_documents(documents)
        counts = Counts(tokenize(fit, language, _noting(documents, noted.setdefault(language, []))))
        found = counts.dictionary()
        seen = {word: found.dfs[number] for word, number in found.token2id.items()}
        new = [word for word in seen if seen[word] >= NEW_WORD_DOCUMENTS and word not in part.dictionary.token2id]
        dictionary = id2word[language] = copy_dictionary(part.dictionary, language)
        dictionary.token2id |= {word: number for number, word in enumerate(new, len(part.words))}
        counts.rewrite([*part.words, *new], ([word] for word in counts.words))
        corpus[language] = counts.matrix()
    labels, pairs, ids = (
        {language: [getattr(document, field) for document in documents] for language, documents in noted.items()}
        for field in ("labels", "pair", "id")
    )
    return with_own(options, labels, pairs) | {"corpus": corpus, "id2word": id2word}, ids


def _noting(documents: Iterable[Any], noted: list[Document]) -> Iterator[Any]:
    """Keeps what is known about each document, without its text."""
    bare = Document()
    for document in documents:
        noted.append(replace(document, text=None, tokens=None) if isinstance(document, Document) else bare)
        yield document


def _as_tokens(seeds: Any, prepared: Prepared) -> dict[str, list[str]]:
    tokens = {}
    for language, words in seeds_by_language(seeds, tuple(prepared.corpus)).items():
        preparation = prepared.preparations[language]
        normal = preparation.normalise(words) if preparation else words
        known = prepared.id2word[language].token2id
        if preparation and preparation.morphology:
            tokens[language] = preparation.analysis.forms_of(words, known)
            continue
        tokens[language] = [word if word in known else token or word for word, token in zip(words, normal, strict=True)]
    return tokens
