"""The fit from which a run starts: a new model's, or a trained one's with more words."""

from collections.abc import Mapping
from dataclasses import replace
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np
from gensim.corpora import Dictionary

from ..common.languages import language_codes
from ..concepts import ConceptMap
from ..concepts.concept_map import check_concepts
from ..engine.bags import Bags
from .fit import Fit, Label, untrained
from .priors import SeedWords, read_alpha, read_eta, seed_boosts
from .resources import Resources
from .settings import MOST_TOPICS, Settings, by_language, is_by_language, whole
from .supervision import Supervision
from .vocabulary import check_extends, copy_dictionary, numbered_words, words_of

DEFAULT_TOPICS = 100
NO_LANGUAGE = "und"


class Inputs(NamedTuple):
    """A corpus, read once, with what came with it."""

    dictionaries: dict[str, Dictionary]
    bags: dict[str, Bags]
    supervision: Supervision

    @classmethod
    def read(
        cls, sizes: Mapping[str, int | None], corpus: Any, id2word: Any, labels: Any, links: Any, resources: Resources
    ) -> "Inputs":
        """`sizes` has each language's number of words so far, or None for a new model."""
        languages = tuple(sizes)
        given = by_language(id2word, languages, "id2word")
        dictionaries = {language: copy_dictionary(words, _named(language)) for language, words in given.items()}
        sizes = {**sizes, **{language: len(dictionary) for language, dictionary in dictionaries.items()}}
        if len(languages) > 1 and (missing := [language for language in languages if sizes[language] is None]):
            raise ValueError(f"id2word has no Dictionary for {missing[0]}. Give one for each language of the corpus.")
        bags = {
            language: resources.read(documents, sizes[language], _named(language))
            for language, documents in by_language(corpus, languages, "corpus").items()
        }
        labels, links = by_language(labels, languages, "labels"), by_language(links, languages, "links")
        return cls(
            dictionaries,
            bags,
            Supervision.read(labels, links, {name: len(part.lengths) for name, part in bags.items()}),
        )


def languages_of(corpus: Any, id2word: Any, concepts: ConceptMap | None) -> tuple[str, ...]:
    """The languages of a new model, in the order of its corpus."""
    check_concepts(concepts)
    if corpus is None and id2word is None:
        raise ValueError("Give a corpus, or id2word and then a corpus to update().")
    if isinstance(corpus, Mapping) and not is_by_language(corpus):
        raise ValueError("corpus must map languages to bags of words, as in {'en': [...], 'es': [...]}.")
    if is_by_language(id2word) and isinstance(next(iter(id2word.values())), Integral):
        raise ValueError("id2word maps ids to words, and this maps words to ids. Give the Dictionary itself.")
    for value in (corpus, id2word):
        if is_by_language(value):
            language_codes(list(value))
            return tuple(value)
    return concepts.languages if concepts is not None and len(concepts.languages) == 1 else (NO_LANGUAGE,)


def new_fit(
    languages: tuple[str, ...],
    inputs: Inputs,
    settings: Settings,
    concepts: ConceptMap | None,
    num_topics: int | None,
    alpha: Any,
    eta: Any,
    seed_words: SeedWords | None,
) -> Fit:
    """An untrained fit."""
    dictionaries = {
        language: inputs.dictionaries.get(language) or numbered_words(max(1, len(inputs.bags[language].frequencies)))
        for language in languages
    }
    words = {language: words_of(dictionary) for language, dictionary in dictionaries.items()}
    if not isinstance(seed_words, Mapping | None):
        raise ValueError("seed_words must map a name for each topic to its words: {'sport': {'en': ['goal', 'team']}}.")
    seeds: dict[Any, Any] = dict(seed_words or {})
    inputs.supervision.note_unused()
    labels = inputs.supervision.distinct_labels()
    if settings.topics_per_label != 1 and inputs.bags and not labels:
        raise ValueError("topics_per_label needs labels=.")
    topic_labels = _topic_labels(labels, list(seeds), settings, num_topics)
    topics = len(topic_labels)
    alpha, alpha_rule = read_alpha(alpha, topics, len(languages))
    eta, learn_eta, boosts = read_eta(eta, topics, {language: len(words[language]) for language in languages})
    frequencies = {
        language: inputs.bags[language].frequencies if language in inputs.bags else np.zeros(len(words[language]))
        for language in languages
    }
    seeded = {topic: seeds[label] for topic, label in enumerate(topic_labels) if label in seeds}
    for language, table in seed_boosts(seeded, words, frequencies, topics).items():
        boosts[language] = boosts[language] + table if language in boosts else table
    parts = {name: untrained(dictionaries[name], words[name], topics, boosts.get(name)) for name in languages}
    settings = replace(
        settings, alpha_rule=alpha_rule, learn_eta=learn_eta, label_topics=len(labels) * settings.topics_per_label
    )
    return Fit(parts, settings, alpha, eta, concepts, topic_labels)


def extended(fit: Fit, dictionaries: Mapping[str, Dictionary]) -> Fit:
    """`fit` with longer vocabularies, to train from. Its estimates still cover the old words only."""
    parts = dict(fit.languages)
    for language, dictionary in dictionaries.items():
        part = parts[language]
        check_extends(dictionary.id2token, part.words, _named(language))
        frequencies = np.pad(part.frequencies, (0, len(dictionary) - len(part.words)))
        parts[language] = replace(part, dictionary=dictionary, words=words_of(dictionary), frequencies=frequencies)
    return replace(fit, languages=parts)


def renamed(fit: Fit, id2word: Any) -> Fit:
    """`fit` with other spellings for its word ids."""
    (language, part), dictionary = next(iter(fit.languages.items())), copy_dictionary(id2word, "the model")
    words = words_of(dictionary)
    if len(words) != len(part.words):
        raise ValueError(f"The model has {len(part.words):,} words, not {len(words):,}. To add words, use update().")
    if words != part.words and fit.concepts is not None:
        raise ValueError("The model's concepts refer to its words, so they cannot be renamed.")
    terms = words if part.terms == part.words else part.terms
    return replace(fit, languages={language: replace(part, dictionary=dictionary, words=words, terms=terms)})


def without_needless_sweeps(start: Fit, inputs: Inputs) -> Fit:
    """If labels leave no token a choice, the first sweep already has the exact counts."""
    settings, documents = start.settings, sum(len(bags.lengths) for bags in inputs.bags.values())
    forced = len(start.alpha) == settings.label_topics and settings.topics_per_label == 1 and len(start.languages) == 1
    learns = start.concepts is not None or settings.alpha_rule == "learned" or settings.learn_eta
    if settings.sweeps is None and forced and not learns and inputs.supervision.fixes_every_topic(documents):
        return replace(start, settings=replace(settings, sweeps=max(1, settings.passes)))
    return start


def _topic_labels(
    labels: list[Label], seeded: list[Label], settings: Settings, num_topics: int | None
) -> list[Label | None]:
    if wrong := [name for name in seeded if not isinstance(name, str | int)]:
        raise ValueError(f"A topic in seed_words is named by text or a whole number, not by {wrong[0]!r}.")
    named = [label for label in labels for _ in range(settings.topics_per_label)]
    named += [name for name in seeded if name not in labels]
    if num_topics is None:
        num_topics = len(named) if labels else max(DEFAULT_TOPICS, len(named))
    topics = whole("num_topics", num_topics, 1, MOST_TOPICS)
    if topics < len(named):
        raise ValueError(f"The labels and seed words take {len(named)} topics, so num_topics={topics} is too few.")
    return [*named, *[None] * (topics - len(named))]


def _named(language: str) -> str:
    return "the corpus" if language == NO_LANGUAGE else f"the {language} corpus"
