"""Reads one language's documents once: learns from their raw text, and counts their tokens."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import groupby, repeat

import numpy as np

from ..._native.tokens import numbered, token_numbers
from ...common.threads import on_threads
from ..collecting import uncollected
from ..counting import Counts, count_block
from ..markup import unescaped
from ..phrase_book import PhraseKeys
from ..phrases import Sieve
from ..preparation import Preparation
from ..spelling import HYPHENS
from ..words import Parts, Piece, Tagged, text_of
from .collocations import FEWEST_NAMES, PhraseFinder
from .evidence import Evidence
from .readings import correct_lemmas, foreign_function_words
from .stream import END, Block, FormStream

Content = str | Sequence[str]


@dataclass
class CountedCorpus:
    """A corpus's counts, by the keys of its tokens, and what else was found in it.

    Parameters
    ----------
    preparation
        The one that was given, with what it has learned except `shown`.
    shown
        How each token is written, if that is not its key.
    parts
        The words that each joined token was made of.
    tokens_of_forms
        The token that most uses of each form gave, by the form's key. Stop words give themselves.
    """

    preparation: Preparation
    counts: Counts
    has_raw_text: bool
    shown: dict[str, str] = field(default_factory=dict)
    parts: Parts = field(default_factory=dict)
    tokens_of_forms: dict[str, str] = field(default_factory=dict)


def read_corpus(
    preparation: Preparation,
    contents: Iterable[Content],
    languages: Collection[str] = (),
    settled: Collection[str] = (),
    workers: int = 1,
) -> CountedCorpus:
    """Count raw texts and final tokens, with a row for each.

    `languages` are those of the run. A form that gives one of the `settled` tokens goes on doing so.
    """
    stream, rows = FormStream(preparation.cache, workers), bytearray()

    def final_tokens() -> Iterator[Sequence[str]]:
        split = partial(map, unescaped) if preparation.splits_at_spaces else preparation.pieces
        for is_raw, run in groupby(contents, key=lambda content: isinstance(content, str)):
            for content in split(run) if is_raw else run:  # type: ignore[arg-type]
                if is_raw:
                    stream.add(content)
                rows.append(is_raw)
                yield () if is_raw else content  # type: ignore[misc]

    final = Counts.of(final_tokens(), workers)
    if not any(rows):
        return CountedCorpus(preparation, final, False)
    stream.close()
    with uncollected():
        reading = _Learner(preparation, stream, languages, settled).read()
    reading.counts.spread(np.frombuffer(rows, bool))
    if final.words:
        reading.counts.add(final)
    return reading


class _Learner:
    def __init__(
        self, preparation: Preparation, stream: FormStream, others: Collection[str], settled: Collection[str]
    ) -> None:
        self._stream, self._rules = stream, preparation.rules
        self._evidence = evidence = Evidence(stream, preparation.cache)
        self._lemmas = self._read_forms(preparation, others, settled)
        # The lemmas of all forms are at hand, so they need not be looked up again.
        informed = replace(preparation, usage=replace(preparation.usage, lemmas=self._lemmas))
        self._words = list(map(informed.cache.word, evidence.forms))
        self._uses = evidence.form_counts
        self._shown = {} if preparation.morphology else self._spellings(preparation)
        self._preparation = informed
        if not preparation.morphology:
            self._preparation = self._with_lemmas(preparation)
            usage = replace(self._preparation.usage, phrases={**self._phrases(), **preparation.usage.phrases})
            self._preparation = replace(self._preparation, usage=usage)

    def read(self) -> CountedCorpus:
        """Count the tokens of the raw texts."""
        parts: Parts = {}
        uses: Counter[tuple[str, bytes]] = Counter()
        counts = self._count(parts, uses)
        for token, forms in dict(sorted(uses, key=lambda use: uses[use] * self._preference(use[1]))).items():
            if written := self._as_written(forms):
                self._shown[token] = written
        return CountedCorpus(self._preparation, counts, True, self._shown, parts, self._tokens_of_forms())

    def _tokens_of_forms(self) -> dict[str, str]:
        words, keys = _objects(self._words), _objects(self._evidence.keys)[self._evidence.number_of_form]
        ranked = np.argsort(self._uses + np.array([type(word) is str for word in self._words]) * self._uses.max())
        ranked = ranked[words.astype(bool)[ranked]]
        return dict(zip(keys[ranked].tolist(), words[ranked].tolist(), strict=True))

    def _read_forms(
        self, preparation: Preparation, others: Collection[str], settled: Collection[str]
    ) -> dict[str, str]:
        cache, evidence = preparation.cache, self._evidence
        words = [] if preparation.morphology else [word for word in evidence.written if word[0] != " "]
        self._usual = dict(zip(words, map(cache.usual_lemma, words), strict=True))
        lemmas = dict(self._usual)
        if lemmas:
            correct_lemmas(lemmas, evidence, cache, preparation.names)
        if preparation.stop_words is None:
            # English turns up in the text of every other language.
            lemmas |= foreign_function_words(evidence, cache, [*others, "en"] if cache.function_words else others)
        if settled:
            written = list(lemmas)
            tokens = cache.shown(list(map(cache.word, written)))
            for word in (word for word, token in zip(written, tokens, strict=True) if token in settled):
                lemmas[word] = cache.lemma(word)
        return lemmas | dict(preparation.usage.lemmas)

    def _with_lemmas(self, preparation: Preparation) -> Preparation:
        """The preparation with those lemmas that give another word than its rules alone do."""
        key, usual = self._rules.key, self._usual
        learned = {
            written: lemma
            for written, lemma in self._lemmas.items()
            if lemma != (own := usual.get(written)) and (own is None or key(lemma) != key(own))
        }
        return replace(preparation, usage=replace(preparation.usage, lemmas=learned))

    def _spellings(self, preparation: Preparation) -> dict[str, str]:
        """How most uses of each word write its lemma."""
        rules, evidence = self._rules, self._evidence
        votes: dict[str, dict[str, int]] = defaultdict(dict)  # For the spellings that are not the word itself.
        plain: dict[str, int] = {}
        rows = zip(evidence.forms, evidence.number_of_form.tolist(), self._words, self._uses.tolist(), strict=True)
        for form, number, word, uses in rows:
            written = evidence.written[number]
            if type(word) is not str or written[0] == " ":
                continue
            lemma = self._spelling(preparation, form, written, word)
            if lemma == word:
                plain[word] = plain.get(word, 0) + uses
            elif rules.spell(lemma) == word:
                votes[word][lemma] = votes[word].get(lemma, 0) + uses
        best = ((word, max(reversed(own), key=own.__getitem__)) for word, own in votes.items())
        return {word: lemma for word, lemma in best if votes[word][lemma] > plain.get(word, 0)}

    def _spelling(self, preparation: Preparation, form: Piece, written: str, word: str) -> str:
        """How one form writes its word."""
        rules, lemma = self._rules, self._lemmas[written] or written
        if lemma == word and word.isalpha() and preparation.lemmatize:
            return word
        if isinstance(form, Tagged) and form.lemma and rules.key(lemma) != word:
            lemma = rules.tidy(form.lemma)
        if not preparation.lemmatize:
            lemma = rules.lower(written) if lemma.islower() else written
        if written.islower() or not preparation.names:
            lemma = rules.lower(lemma)
        if lemma.islower() or not preparation.names:
            lemma = lemma.replace(" ", "_")
        return lemma.replace("'", "’") if "'" in lemma and "’" in text_of(form) else lemma

    def _phrases(self) -> dict[str, str]:
        preparation, rules, words, forms = self._preparation, self._rules, self._words, self._evidence.forms
        if not preparation.collocations:
            return {}
        # A rare word is in no frequent phrase, and needs no key.
        numbers = numbered(words, {})
        frequent = np.flatnonzero(np.bincount(numbers, self._uses)[numbers] >= FEWEST_NAMES)
        own = _objects([word and " " + word for word in words])
        own[frequent] = _objects(PhraseKeys(preparation.cache).of(_objects(words)[frequent].tolist()))
        lemmas = map(self._lemmas.get, self._evidence.written, repeat(""))
        is_name = np.array([lemma != lemma.lower() for lemma in lemmas])[self._evidence.number_of_form]
        finder = PhraseFinder(self._evidence, words, own.tolist(), is_name)
        found = [
            *finder.collocations(rules),
            *(finder.names(rules) if preparation.names and rules.joiner == "_" else ()),
        ]
        return {
            rules.joiner.join(own[form] for form in phrase): rules.phrase(
                self._part(forms[n], words[n]) for n in phrase
            )
            for phrase in found
        }

    def _part(self, form: Piece, word: str) -> str:
        """A phrase's token has its words as written, since `human rights` is not `human right`."""
        return self._rules.spell(text_of(form)) if self._rules.joiner == "_" else str(word)

    def _count(self, parts: Parts, uses: Counter[tuple[str, bytes]]) -> Counts:
        """The counts of each raw text. `uses` counts the forms that each phrase had."""
        preparation, workers = self._preparation, self._stream.workers
        ids: dict[str, int] = {}
        words_of, forms_of = _objects(self._words), _objects(self._evidence.forms)
        tokens_of, sieve = token_numbers(self._words, ids), preparation.sieve(self._words)
        has_spellings = self._rules.joiner == "_" and preparation.names

        def sifted(block: Block) -> tuple[Block, np.ndarray, np.ndarray]:
            forms, starts = block
            return (tokens_of.take(forms), starts), *_stretches(forms, sieve)

        def joined() -> Iterator[tuple[np.ndarray, np.ndarray, int]]:
            # A sign ends each document, so no phrase runs on into the next.
            for (tokens, starts), places, numbers in on_threads(sifted, self._stream.drain(), workers):
                words, is_word = words_of[numbers].tolist(), numbers != END
                spans = preparation.join(words, forms_of[numbers].tolist() if preparation.compounds else (), parts)
                if has_spellings:
                    packed, size = numbers.tobytes(), numbers.itemsize
                    uses.update([(words[start], packed[start * size : end * size]) for start, end in spans])
                tokens[places[is_word]] = token_numbers(words, ids)[is_word]
                yield tokens, starts, len(ids)

        counts = Counts(list(on_threads(lambda block: count_block(*block), joined(), workers)), list(ids), workers)
        counts.drop_unused()
        return counts

    def _preference(self, numbers: bytes) -> int:
        """In a language that declines names, the uninflected forms of one are shown unless they are rare."""
        forms, evidence = np.frombuffer(numbers, np.intc).tolist(), self._evidence
        keys = [evidence.keys[evidence.number_of_form[form]] for form in forms]
        return 10 if self._rules.grammar.declines and keys == [self._words[form] for form in forms] else 1

    def _as_written(self, numbers: bytes) -> str:
        """A name or a hyphenated word as the text has it, and nothing for any other phrase."""
        forms = [text_of(self._evidence.forms[form]) for form in np.frombuffer(numbers, np.intc).tolist()]
        text = ""
        for form in forms:
            written = self._rules.tidy(form) or form
            text = text.removesuffix(" ") if written[0] in "':" else text
            text += written + ("-" if form[-1] in HYPHENS else "" if written[-1] == "'" else " ")
        text = text.rstrip(" -")
        first = self._lemmas.get(self._rules.tidy(forms[0]), "")
        if text[1:].islower() and first.islower():  # The capital begins a sentence.
            text = self._rules.lower(text)
        return text if not text.islower() and text != text.lower() or " " not in text else ""


def _objects(items: Sequence[Piece]) -> np.ndarray:
    return np.fromiter(items, object, len(items))


def _stretches(block: np.ndarray, sieve: Sieve | None) -> tuple[np.ndarray, np.ndarray]:
    """The places and forms of the stretches in which each form may join the next, with an `END` after each."""
    if sieve is None:
        return np.arange(len(block)), block
    joins_next = sieve(block)
    is_inside = np.append(joins_next, False) | np.append(False, joins_next)
    places = np.flatnonzero(is_inside | np.roll(is_inside, 1))
    return places, np.where(is_inside[places], block[places], END)
