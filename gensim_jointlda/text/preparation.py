"""Preparation: one language's raw text to tokens, and its dictionary entries to the same tokens."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, fields, replace
from functools import cached_property
from itertools import chain, groupby, repeat, tee
from typing import TYPE_CHECKING, Any

import numpy as np

from .._native.tokens import only_tokens, places_of
from ..common.languages import language_code
from .markup import SOCIAL, original_offsets, unescaped
from .migration import VERSION, migrated
from .morphology import analysers
from .morphology.preparing import Morphology
from .phrase_book import PhraseBook
from .phrases import Sieve, Spans
from .pipelines import load_pipeline, tag_texts
from .recutting import Recutter
from .rules import Rules, Segmented, rules_for
from .usage import Usage
from .word_cache import FUNCTION_POS, NOUNS, WordCache, wildcard
from .words import BOUNDARY, CONTINUED, Parts, Piece, Stop, Tagged, merge

if TYPE_CHECKING:
    from spacy.language import Language

    from ..concepts import ConceptMap

MAX_COMPOUND_WORDS = 3
POS_TAGS = FUNCTION_POS | NOUNS | {"ADJ", "ADV", "INTJ", "NUM", "SYM", "VERB", "X"}


@dataclass(frozen=True)
class Preparation:
    """How one language's raw text becomes tokens. A model trained from raw text keeps one for each language.

    Parameters
    ----------
    language
        A code or an English name.
    pipeline
        The name of an installed, trained spaCy pipeline, for lemmas in context and parts of speech.
    lemmatize
        Whether tokens are lemmas or word forms.
    names, collocations
        Whether a corpus teaches its names and acronyms with their capitals, and its frequent phrases.
    stop_words, extra_stop_words
        Words to drop in place of the language's function words, and beside them. Each may be several words or hold `*`.
    social
        Which of "hashtags", "handles" and "emoji" to keep as tokens.
    segment
        Whether to use the language's segmenter. Turn it off for text whose words already have spaces between them.
    numbers
        Whether to keep numbers of two or more digits.
    pos
        The Universal Dependencies tags to keep, such as `["NOUN", "PROPN"]`. All content words by default.
    compounds
        Whether to join two or three nouns in a row into one token.
    phrases
        Phrases to join into one token, in any inflection. They may hold `*`.
    morphology
        Keep word forms, and let the model choose among their lemmas. True takes the built-in analyser; others are
        "hspell", the path of a Hunspell .dic file or of a .conllu file, and a function from a form to its lemmas.
    entries, usage
        The dictionary's words, and what was learned from the corpus. `prepare_corpora` fills these in.

    Examples
    --------
    >>> next(Preparation("en", phrases=["European Union"]).tokens(["The European Union's banks"]))
    ['european_union', 'bank']
    """

    language: str
    _: KW_ONLY
    pipeline: str | None = None
    lemmatize: bool = True
    names: bool = True
    collocations: bool = True
    stop_words: Collection[str] | None = field(default=None, repr=False)
    extra_stop_words: Collection[str] = field(default=(), repr=False)
    social: Collection[str] = ()
    segment: bool = True
    numbers: bool = True
    pos: Collection[str] = ()
    compounds: bool = False
    phrases: Collection[str] = field(default=(), repr=False)
    morphology: Any = False
    entries: Collection[str] = field(default=(), repr=False)
    usage: Usage = field(default=Usage(), repr=False, hash=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "language", language_code(self.language))
        for name in (
            "extra_stop_words",
            "phrases",
            "entries",
            "social",
            *(() if self.stop_words is None else ("stop_words",)),
        ):
            object.__setattr__(self, name, _sorted_words(name, getattr(self, name)))
        object.__setattr__(self, "pos", tuple(sorted({tag.upper() for tag in _sorted_words("pos", self.pos)})))
        if unknown := set(self.pos) - POS_TAGS:
            raise ValueError(f"Unknown parts of speech {sorted(unknown)}. Choose among {', '.join(sorted(POS_TAGS))}.")
        if unknown := set(self.social) - SOCIAL.keys():
            raise ValueError(f"social cannot keep {sorted(unknown)}. Choose among {', '.join(SOCIAL)}.")
        for name in ("lemmatize", "names", "collocations", "segment", "numbers", "compounds"):
            if not isinstance(getattr(self, name), bool):
                raise ValueError(f"{name} must be True or False, not {getattr(self, name)!r}.")
        if not isinstance(self.pipeline, str | None):
            raise ValueError("pipeline is the name of an installed spaCy pipeline, such as 'en_core_web_sm'.")
        object.__setattr__(self, "morphology", analysers.as_source(self.morphology, self.language))
        if self.morphology and (self.pipeline or not self.lemmatize):
            raise ValueError("morphology lets the model choose lemmas. Leave out pipeline and lemmatize=False.")

    def tokens(self, texts: Iterable[str], parts: Parts | None = None) -> Iterator[list[str]]:
        """The tokens of each text, streamed. `parts` collects the words that each joined token was made of."""
        return (self.tokens_of(pieces, parts) for pieces in self.pieces(texts))

    def spans(self, texts: Iterable[str]) -> Iterator[list[tuple[int, int, str]]]:
        """The tokens of each text as (start, end, token), with offsets into the text as it was given."""
        texts, again = tee(_checked(texts))
        for pieces, given in zip(self.pieces(texts), again, strict=True):
            text, offsets = unescaped(given), original_offsets(given)
            words = self.cache.words(pieces)
            self.join(words, pieces)
            forms = chain.from_iterable(map(self.cache.trimmed_forms, pieces))
            places: list[list[int]] = []
            end, is_open = 0, False
            for form, word in zip(forms, words, strict=True):
                start = text.index(form, end)
                end = start + len(form)
                if word is not CONTINUED and (is_open := type(word) is str):
                    places.append([offsets[start], 0])
                if is_open:
                    places[-1][1] = offsets[end]
            tokens = self.cache.shown(only_tokens(words))
            yield [(start, end, token) for (start, end), token in zip(places, tokens, strict=True)]

    def normalise(self, entries: Iterable[str]) -> list[str | None]:
        """The token that each dictionary entry gives in a text, or None for a stop word or a whole sentence."""
        if self.morphology:
            return list(map(self.analysis.normalise, entries))
        tokens = [self.phrase_book.token(entry) or "" for entry in entries]
        return [token or None for token in self.cache.shown(tokens)]

    def analyses(self, tokens: Iterable[str], concepts: "ConceptMap | None" = None) -> "ConceptMap":
        """With `morphology`: the tokens' candidate lemmas, added to `concepts`, to give to a model."""
        if not self.morphology:
            raise ValueError("The tokens have no candidate lemmas. Set the option morphology.")
        return self.analysis.concepts(tokens, concepts)

    def pieces(self, texts: Iterable[str]) -> Iterator[Sequence[Piece]]:
        """Split each text, and tag it if the options need that."""
        texts = map(unescaped, _checked(texts))
        if self.pipeline:
            return tag_texts(self._nlp, texts)
        if self.needs_tags and not self.rules.has_tagger and not self.morphology:
            raise ValueError(
                f"Parts of speech and compounds in {self.language!r} need a trained spaCy pipeline. Use one, as in "
                "pipeline='en_core_web_sm' or --pipeline en=en_core_web_sm, or set the option for other languages only."
            )
        return map(self._split, texts)

    def tokens_of(self, pieces: Sequence[Piece], parts: Parts | None = None) -> list[str]:
        """The tokens of a text that is already split."""
        words = self.cache.words(pieces)
        self.join(words, pieces, parts)
        return self.cache.shown(only_tokens(words))

    def join(self, words: list[str], pieces: Sequence[Piece], parts: Parts | None = None) -> Spans:
        """Merge the phrases and compounds among the words of some pieces in place, and return where phrases were."""
        if self.morphology:
            self.analysis.join(words, parts)
            return []
        if self.stop_words is None:
            self.rules.restore_nouns(words, self.extra_stop_words)
        spans = self.phrase_book.join(words, parts)
        if self.compounds and pieces:
            self._join_compounds(words, pieces, parts)
        return spans

    def sieve(self, words: list[str]) -> Sieve | None:
        """What finds the places where `join` can act, in texts of these words. With None, it can act anywhere."""
        if self.morphology or self.compounds or (phrases := self.phrase_book.sieve(words)) is None:
            return None
        grammar = self.rules.grammar
        if not grammar.nouns_after_articles:
            return phrases
        is_noun, is_article = np.zeros(len(words), bool), np.fromiter(map(grammar.articles.__contains__, words), bool)
        is_noun[places_of(words, Stop, grammar.nouns_after_articles)] = True

        def with_nouns(numbers: np.ndarray) -> np.ndarray:
            """A function word that becomes a noun needs its article, and may then be part of any phrase."""
            passed, nouns = phrases(numbers), np.flatnonzero(is_noun.take(numbers[1:-1])) + 1
            nouns = nouns[is_article[numbers[nouns - 1]]]
            passed[nouns - 1] = passed[nouns] = True
            return passed

        return with_nouns

    def rejoin(self, words: Sequence[str]) -> list[str]:
        """The tokens for the `parts` of a phrase that this preparation does not join."""
        joined = list(words)
        self.join(joined, ())
        return self.cache.shown(only_tokens(joined))

    def matches(self, typed: str, keys: Collection[str], joined: Parts) -> bool:
        """Whether a stop word or a phrase matches a corpus that has these keys of words and these joined tokens."""
        if "*" in typed and any(map(re.compile(wildcard(self.rules.spell(typed))).match, keys)):
            return True
        if any(key in keys for key in self.cache.keys_of(typed)):
            return True
        if self.morphology:
            return self.analysis.normalise(typed) in set(map(self.analysis.forms.best, [*keys, *joined]))
        return self.phrase_book.matches(typed, joined) or self.phrase_book.token(typed) in keys

    def limited_to(self, joined: Parts, vocabulary: Collection[str] = ()) -> "Preparation":
        """A copy that joins only these phrases and compounds, so that others count as words.

        It keeps the entries that give a token of `vocabulary`, which a segmenter must go on leaving whole.
        """
        if self.rules.lexicon_segments:
            return self
        if self.morphology:
            limited = replace(self, phrases=(), entries=self.analysis.entries_for(joined), compounds=False)
            limited.analysis.forms.update(self.analysis.forms)
            return limited
        book = self.phrase_book
        keys = {key for key, token in book.tokens.items() if token in joined or token in vocabulary}

        def kept(entries: Iterable[str]) -> list[str]:
            return [entry for entry in entries if book.keys.get(entry) in keys]

        # Any inflection of a joined phrase gives its token, whichever entry it was written after.
        phrases = {book.key(list(words)): token for token, words in joined.items()}
        phrases |= {key: token for key, token in book.tokens.items() if token in joined and type(token) is str}
        entries = kept(self.entries) if self.rules.has_segmenter else ()
        usage = replace(self.usage, phrases=phrases)
        return replace(self, phrases=kept(self.phrases), entries=entries, usage=usage, compounds=False)

    def to_config(self) -> dict[str, Any]:
        """The options as JSON values. The function words are spelled out, so a new list does not change a model."""
        config = {option.name: getattr(self, option.name) for option in fields(self)}
        usage = replace(self.usage, function_words=tuple(sorted(self._default_function_words)))
        config |= {"usage": usage.to_config(), "version": VERSION}
        config["morphology"] = analysers.to_config(self.morphology)
        return {name: list(value) if isinstance(value, tuple) else value for name, value in config.items()}

    @classmethod
    def from_config(cls, config: Mapping[str, Any], words: Sequence[str] = ()) -> "Preparation":
        """The inverse of `to_config`. Nothing is imported or loaded before the first text.

        `words` is the vocabulary that it was saved with, to which a config of an earlier version is fitted.
        """
        try:
            options = migrated(config, words)
            options["usage"] = Usage.from_config(options["usage"])
            return cls(**options)
        except (KeyError, TypeError) as error:
            raise ValueError(f"The stored text preparation is damaged or from a newer version: {error}.") from error

    def __reduce__(self) -> tuple[Any, ...]:
        # Segmenters cannot be pickled, and caches need not be.
        return Preparation.from_config, (self.to_config() | {"morphology": self.morphology},)

    @cached_property
    def analysis(self) -> Morphology:
        """With `morphology`: what finds the candidate lemmas."""
        return Morphology(
            self.language,
            analysers.open_analyser(self.morphology, self.rules),
            self.rules,
            replace(self.usage, lemmas={form: lemma for form, lemma in self.usage.lemmas.items() if not lemma}),
            [*self.function_words, *self._dropped],
            [*self.phrases, *self.entries],
            numbers=self.numbers,
            pos=self.pos,
            compounds=self.compounds,
            social=self.social,
        )

    @cached_property
    def rules(self) -> Rules:
        # An analyser and a pipeline take Korean and Vietnamese as they are written, with spaces.
        spaces_suffice = bool(self.morphology or self.pipeline) and self.language in analysers.ALSO_SPACED
        return rules_for(self.language, self.segment and not spaces_suffice)

    @cached_property
    def cache(self) -> WordCache:
        """What gives the word for each form."""
        if self.morphology:
            return self.analysis.cache
        options = {name: getattr(self, name) for name in ("lemmatize", "numbers", "pos", "social")}
        function_words = set(self.function_words).difference(self._dropped)
        return WordCache(self.rules, self.usage, function_words, self._dropped, **options)

    @cached_property
    def phrase_book(self) -> PhraseBook:
        """What joins the phrases."""
        # Some function words are several words, such as `sin_embargo`.
        cut = [] if self.rules.has_segmenter else [word for word in self.function_words if "_" in word]
        return PhraseBook(self.cache, self.phrases, self.entries, [*self._dropped, *cut], self.usage.phrases)

    @property
    def function_words(self) -> Collection[str]:
        """The language's list, or `stop_words`."""
        return self._default_function_words if self.stop_words is None else self.stop_words

    @property
    def needs_tags(self) -> bool:
        return bool(self.pos) or self.compounds

    @property
    def splits_at_spaces(self) -> bool:
        """Whether the `pieces` of a text are those of the plain rules, and nothing more."""
        rules = self.rules
        return not (self.pipeline or self.needs_tags or self.social or rules.has_segmenter or rules.lexicon_segments)

    @property
    def _default_function_words(self) -> Collection[str]:
        return self.rules.function_words() if self.usage.function_words is None else self.usage.function_words

    @cached_property
    def _dropped(self) -> list[str]:
        """The user's stop words. Unlike function words, they are dropped even where they are names."""
        own = self.rules.function_words() if self.stop_words else ()
        return [*self.extra_stop_words, *(word for word in self.stop_words or () if word not in own)]

    @cached_property
    def _nlp(self) -> "Language":
        return load_pipeline(str(self.pipeline), self.rules.code)

    @cached_property
    def _recut(self) -> Recutter | None:
        typed = [*self.phrases, *self.extra_stop_words]
        entries = () if self.usage.vocabulary else self.entries
        return (
            Recutter(self.rules, typed, entries) if isinstance(self.rules, Segmented) and (typed or entries) else None
        )

    def _split(self, text: str) -> Sequence[Piece]:
        pieces: Sequence[Piece]
        if social := self.cache.social:
            parts = enumerate(social.split(text))
            pieces = [
                piece for n, part in parts for piece in ([part] if n % 2 else self.rules.pieces(part, self.needs_tags))
            ]
        else:
            pieces = self.rules.pieces(text, self.needs_tags)
        return self._recut(pieces) if self._recut else pieces

    def _join_compounds(self, words: list[str], pieces: Sequence[Piece], parts: Parts | None) -> None:
        tags = [piece.pos if isinstance(piece, Tagged) else "" for piece in pieces for _ in self.cache[piece]]
        following = [*words[1:], BOUNDARY]
        nouns = [
            tag in NOUNS and type(word) is str and after is not CONTINUED
            for tag, word, after in zip(tags, words, following, strict=False)
        ]
        end = 0
        for noun, run in groupby(nouns):
            start, end = end, end + len(list(run))
            if noun and 2 <= end - start <= MAX_COMPOUND_WORDS:
                merge(words, start, end, self.rules.phrase(words[start:end]), parts)


class _SortedWords(tuple[str, ...]):
    """Words that are already checked, so that a copy of a preparation does not sort a whole dictionary again."""

    __slots__ = ()


def _sorted_words(name: str, words: Iterable[str]) -> tuple[str, ...]:
    if isinstance(words, _SortedWords):
        return words
    listed = None if isinstance(words, str) or not isinstance(words, Iterable) else list(words)
    if listed is None or not all(map(isinstance, listed, repeat(str))):
        raise ValueError(f"{name} must be a list of strings, not {words!r:.60}.")
    return _SortedWords(dict.fromkeys(sorted(listed)))


def _checked(texts: Iterable[str]) -> Iterator[str]:
    if isinstance(texts, str):
        raise ValueError("Expected a list of texts but got one string. Put it in a list: [text].")
    for number, text in enumerate(texts):
        if not isinstance(text, str):
            raise ValueError(f"Text number {number} is {text!r:.60}, not a string. Give '' for an empty document.")
        yield text
