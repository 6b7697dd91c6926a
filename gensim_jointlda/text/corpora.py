"""From each language's documents to what a model trains on."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import partial
from typing import TYPE_CHECKING, Any

from .._native.tokens import only_tokens
from ..common.languages import language_code, language_codes
from ..common.notes import warn
from ..common.options import worker_count
from ..common.progress import progress_bar
from ..concepts import ConceptMap
from ..concepts.concept_map import Normaliser, check_concepts
from .collecting import uncollected
from .compounds import link_through_parts
from .documents import Document
from .fitting import fit_to_corpus, fit_to_tokens
from .frames import as_corpora, as_documents
from .learning import read_corpus
from .limits import Candidates, Limits, too_common
from .linking import link_borrowed_words, link_inflected_words
from .mislabelling import watched
from .morphology.analysers import is_spaced, languages_for, table_of
from .notes import DocumentNotes
from .preparation import Preparation
from .rules import rules_for

if TYPE_CHECKING:
    from gensim.corpora import Dictionary
    from gensim.matutils import Sparse2Corpus

Text = str | Sequence[str] | Document
LIMITS = {option.name for option in fields(Limits)} - {"too_common"}
TEXT_OPTIONS = {option.name for option in fields(Preparation)} - {"language", "entries", "usage"}
MOST_THREADS = 16  # Each holds some 15 MB while it works on a block.
TYPED_OPTIONS = ("extra_stop_words", "phrases", "stop_words")


@dataclass
class Prepared:
    """What `prepare_corpora` returns. All but `concepts` are keyed by language code, with rows in the order given.

    `metadata` has each document's own dict, with its date under "date". Those that are empty are one object.
    `limits` are the limits on each vocabulary as they were applied.
    """

    corpus: dict[str, "Sparse2Corpus"] = field(default_factory=dict)
    id2word: dict[str, "Dictionary"] = field(default_factory=dict)
    concepts: ConceptMap | None = None
    preparations: dict[str, Preparation | None] = field(default_factory=dict)
    ids: dict[str, list[Any]] = field(default_factory=dict)
    labels: dict[str, list[Sequence[str]]] = field(default_factory=dict)
    pairs: dict[str, list[str | None]] = field(default_factory=dict)
    metadata: dict[str, list[dict[str, Any]]] = field(default_factory=dict)
    limits: dict[str, Limits] = field(default_factory=dict)


def prepare_corpora(
    texts: Mapping[str, Iterable[Text]] | Iterable[Any],
    concepts: ConceptMap | None = None,
    *,
    progress: bool | None = None,
    seeds: Mapping[str, Collection[str]] | None = None,
    workers: int | None = None,
    **options: Any,
) -> Prepared:
    """Turn documents into bags of words, and write the dictionary's entries as the same tokens.

    Each language's documents are read once and not kept. Empty documents keep their rows.

    Parameters
    ----------
    texts
        For each language: raw strings, lists of final tokens, `Document` objects, records or a data frame. Or one
        frame or stream of records with a language column.
    concepts
        The dictionary. Its multi-word entries are joined in the texts.
    progress
        Whether to show a progress bar. By default one appears in a terminal or notebook, after two seconds.
    seeds
        For each language, the seed words that a model will get. Those of several words are joined.
    workers
        The threads for the passes over a large corpus, by default every core. The result does not depend on them.
    **options
        The options of `Preparation`, and the limits `no_below`, `no_above` and `keep_n` as in gensim's
        `filter_extremes`, which by default follow the size of the corpus. Each is one value, or `{language: value}`.

    Examples
    --------
    >>> prepared = prepare_corpora({"en": ["Red houses", ""], "es": ["Casas rojas"]})
    >>> list(prepared.id2word["es"].values()), len(prepared.corpus["en"])
    (['casa', 'rojo'], 2)
    """
    if not (texts := as_corpora(texts)):
        raise ValueError("texts must map each language to its documents, as in {'en': [...], 'es': [...]}.")
    check_concepts(concepts)
    workers = min(worker_count(workers), MOST_THREADS)
    languages = language_codes(list(texts))
    settings = _options_by_language(options, languages)
    seeds = {language_code(language): words for language, words in (seeds or {}).items()}
    jobs = [_Job(language, settings[language], concepts, seeds.get(language, ())) for language in languages]
    normalisers = {
        job.language: job.read(docs, languages, progress, workers)
        for job, docs in zip(jobs, texts.values(), strict=True)
    }
    for name in sorted(TEXT_OPTIONS & options.keys()):
        meant = [language for language in languages if name in settings[language]]
        if meant and name != "morphology" and not any(job.has_raw_text for job in jobs if job.language in meant):
            raise ValueError(f"The {meant[0]!r} documents are final tokens, so {name} cannot apply. Give raw text.")
    _report_unmatched(jobs)
    return _linked(jobs, concepts, normalisers)


@uncollected()
def _linked(jobs: Sequence["_Job"], concepts: ConceptMap | None, normalisers: Mapping[str, Normaliser]) -> Prepared:
    """Fit the dictionary to the languages that were read, and apply the limits."""
    prepared, vocabularies = Prepared(), {job.language: job.candidates.words for job in jobs}
    only_segments = len(jobs) == 1 and rules_for(jobs[0].language).lexicon_segments
    if concepts is not None and (
        concepts.synsets or concepts.analyses or len(concepts.languages) > 1 or not only_segments
    ):
        concepts = link_inflected_words(concepts.normalised(normalisers), vocabularies)
        prepared.concepts = link_borrowed_words(concepts, vocabularies, {job.language: job.preparation for job in jobs})
    dropped = too_common({job.language: job.candidates for job in jobs}, prepared.concepts)
    if prepared.concepts is not None:
        phrases = {job.language: job.words_of_phrases() for job in jobs}
        prepared.concepts = link_through_parts(prepared.concepts, vocabularies, phrases)
    for job in jobs:
        job.finish(dropped[job.language], prepared)
    return prepared


def _report_unmatched(jobs: Sequence["_Job"]) -> None:
    """Warn of the user's words that match nothing in any language that they were given for."""
    for name in TYPED_OPTIONS:
        found = [job.matches(name) for job in jobs if job.has_raw_text]
        matched = {word for own in found for word, matches in own.items() if matches}
        if missing := sorted({word for own in found for word in own} - matched):
            more = f" and {len(missing) - 10:,} more" if len(missing) > 10 else ""
            listed = ", ".join(map(repr, missing[:10]))
            warn(f"These {name} match nothing in the texts: {listed}{more}.")


def _options_by_language(options: Mapping[str, Any], languages: Sequence[str]) -> dict[str, dict[str, Any]]:
    settings: dict[str, dict[str, Any]] = {language: {} for language in languages}
    for name, value in options.items():
        if name not in LIMITS | TEXT_OPTIONS:
            raise ValueError(f"Unknown option {name!r}. The options are {', '.join(sorted(LIMITS | TEXT_OPTIONS))}.")
        chosen = languages_for(value, languages) if name == "morphology" else languages
        for language, own in (value if isinstance(value, Mapping) else dict.fromkeys(chosen, value)).items():
            if language_code(language) not in settings:
                raise ValueError(f"{name} is set for {language!r}, but the documents are in {', '.join(languages)}.")
            settings[language_code(language)][name] = own
    return settings


class _Job:
    """One language's part of `prepare_corpora`. Making it checks the options, before any language is read."""

    def __init__(
        self, language: str, options: dict[str, Any], concepts: ConceptMap | None, seeds: Collection[str]
    ) -> None:
        self.language, self._notes = language, DocumentNotes()
        self._limits = Limits(**{name: options[name] for name in LIMITS & options.keys()})
        given = self._given = Preparation(language, **{name: options[name] for name in TEXT_OPTIONS & options.keys()})
        analyses = concepts.analyses.get(language) if concepts and is_spaced(language) else None
        if analyses and not options.keys() & {"morphology", "lemmatize", "pipeline"}:
            given = replace(given, morphology=table_of(analyses))  # Or lemmatising would hide the forms from them.
        entries = concepts.words(language) if concepts else ()
        self._start = replace(given, phrases=[*given.phrases, *seeds], entries=entries)
        self.preparation: Preparation | None = None

    @property
    def has_raw_text(self) -> bool:
        return self._reading.has_raw_text

    def read(
        self, documents: Iterable[Text], languages: Sequence[str], progress: bool | None, workers: int
    ) -> Normaliser:
        """Count the documents of this one of the `languages`, and return how to write its dictionary entries."""
        language, documents = self.language, as_documents(documents, self.language)
        with progress_bar(documents, f"Reading {language}", " documents", show=progress) as shown:
            contents = self._notes.contents(shown, language)
            contents = watched(contents, language, languages, lambda code: rules_for(code).function_words())
            self._reading = read_corpus(self._start, contents, languages, workers=workers)
        if not self._notes.ids:
            raise ValueError(f"There are no documents in {language!r}.")
        self._counts = self._reading.counts
        if self.has_raw_text or self._given.morphology:
            self.preparation = self._with_spellings(self._split_rare_phrases())
        self.candidates = self._candidates()
        if self.preparation is None:
            return partial(fit_to_tokens, vocabulary=self.candidates.words, rules=self._start.rules)
        if self.preparation.morphology:
            return self.preparation.normalise
        return partial(fit_to_corpus, vocabulary=self.candidates.words, corpus=self._reading)

    def matches(self, option: str) -> dict[str, bool]:
        """Whether the texts have each word of one of the options that the user typed."""
        preparation, seen, parts = self._reading.preparation, self._reading.tokens_of_forms, self._reading.parts
        typed = getattr(self._given, option) or ()
        keys = {*seen, *seen.values()} if typed else set()
        return {word: preparation.matches(word, keys, parts) for word in typed}

    def words_of_phrases(self) -> dict[str, list[str]]:
        """The content words of each joined token, or in Tibetan its runs of syllables."""
        if self.preparation is None or self.preparation.morphology:
            return {}
        rules, shown, kept, found = self._start.rules, self._reading.shown, set(self.candidates.words), {}
        for token, words in self._reading.parts.items():
            parts = only_tokens(words)
            if rules.lexicon_segments:
                parts = [rules.phrase(words[a:b]) for a in range(len(words)) for b in range(a + 2, len(words) + 1)]
            if shown.get(token, token) in kept:
                found[shown.get(token, token)] = [shown.get(part, part) for part in parts if part != token]
        return found

    def finish(self, dropped: Collection[str], into: Prepared) -> None:
        """Fill in this language, without the `dropped` words."""
        from gensim.matutils import Sparse2Corpus

        language, counts, notes, preparation = self.language, self._counts, self._notes, self.preparation
        too_common = self._tokens_of(sorted(dropped))
        counts.keep(self._tokens_of(self._limits.select(self.candidates, dropped)))
        if not counts.words:
            raise ValueError(
                f"No words are left in the {len(notes.ids):,} documents in {language!r}. Check that they hold text in "
                "that language, and relax any limits on words or parts of speech."
            )
        into.id2word[language] = counts.dictionary()
        into.corpus[language] = Sparse2Corpus(counts.matrix(), documents_columns=False)
        into.ids[language] = [number if own is None else own for number, own in enumerate(notes.ids)]
        into.labels[language], into.pairs[language], into.metadata[language] = notes.labels, notes.pairs, notes.metadata
        into.limits[language] = replace(self._limits, no_below=self.candidates.no_below, too_common=too_common)
        if preparation and preparation.morphology:
            into.concepts = preparation.analyses(counts.words, into.concepts)
        into.preparations[language] = preparation

    def _candidates(self) -> Candidates:
        """With morphology the limits count each form's likeliest lemma, so that a rare form of a common one stays."""
        counts, preparation = self._counts, self._reading.preparation
        if preparation.morphology:
            counts = counts.merged(list(map(preparation.analysis.forms.best, counts.words)))
        return self._limits.candidates(counts)

    def _tokens_of(self, candidates: list[str]) -> list[str]:
        if not self._start.morphology:
            return candidates
        lemmas, best = set(candidates), self._reading.preparation.analysis.forms.best
        return sorted(word for word in self._counts.words if best(word) in lemmas)

    @uncollected()
    def _split_rare_phrases(self) -> Preparation:
        """Count a phrase that the limits would drop as its words, and return the preparation that does the same."""
        counts, parts = (
            self._counts,
            {token: words for token, words in self._reading.parts.items() if type(token) is str},
        )
        kept = set(self._tokens_of(self._candidates().words))
        preparation = self._reading.preparation.limited_to({token: parts[token] for token in parts.keys() & kept}, kept)
        rare = () if preparation.rules.lexicon_segments else parts.keys() - kept
        if split := {token: preparation.rejoin(parts[token]) for token in rare}:
            rows = [split.get(word, [word]) for word in counts.words]
            counts.rewrite(list(dict.fromkeys(word for row in rows for word in row)), rows)
        return preparation

    def _with_spellings(self, preparation: Preparation) -> Preparation:
        """Rename the words of the vocabulary to how they are written, and return the preparation that does the same."""
        spellings, counts = self._reading.shown, self._counts
        if not spellings:
            return preparation
        shown = {word: spellings[word] for word in self._candidates().words if word in spellings}
        counts.rename(list(map(shown.get, counts.words, counts.words)))
        return replace(preparation, usage=replace(preparation.usage, shown=shown))
