"""Preparation: one language's raw text to tokens, and its dictionary entries to the same tokens."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, fields, replace
from functools import cached_property
from itertools import filterfalse, groupby, tee
from typing import TYPE_CHECKING, Any

from .._native.tokens import only_tokens
from ..common.languages import language_code
from .lexicon import FUNCTION_POS, NOUNS, Lexicon
from .morphology import analysers
from .morphology.preparing import Morphology
from .phrases import Phrases
from .pipelines import load_pipeline, tag_texts
from .rules import Rules, rules_for
from .spelling import split_forms
from .words import BOUNDARY, CONTINUED, Parts, Piece, Stop, Tagged, merge, text_of

if TYPE_CHECKING:
    from spacy.language import Language

    from ..concepts import ConceptMap

MAX_PHRASE_WORDS = 6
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
        Whether tokens are lemmas or word forms. Both are in lower case.
    stop_words, extra_stop_words
        Words to drop in place of spaCy's list, and beside it.
    numbers
        Whether to keep numbers of two or more digits.
    pos
        The Universal Dependencies tags to keep, such as `["NOUN", "PROPN"]`. All content words by default.
    compounds
        Whether to join two or three nouns in a row into one token.
    phrases
        Dictionary entries to join into one token, in any inflection.
    morphology
        Keep word forms, and let the model choose among their lemmas. True takes the built-in analyser; others are
        "hspell", the path of a Hunspell .dic file or of a .conllu file, and a function from a form to its lemmas.

    Examples
    --------
    >>> next(Preparation("en", phrases=["European Union"]).tokens(["The European Union's banks"]))
    ['european_union', 'bank']
    """

    language: str
    _: KW_ONLY
    pipeline: str | None = None
    lemmatize: bool = True
    stop_words: Collection[str] | None = field(default=None, repr=False)
    extra_stop_words: Collection[str] = field(default=(), repr=False)
    numbers: bool = True
    pos: Collection[str] = ()
    compounds: bool = False
    phrases: Collection[str] = field(default=(), repr=False)
    morphology: Any = False

    def __post_init__(self) -> None:
        object.__setattr__(self, "language", language_code(self.language))
        for name in ("extra_stop_words", "phrases", *(() if self.stop_words is None else ("stop_words",))):
            object.__setattr__(self, name, _sorted_words(name, getattr(self, name)))
        object.__setattr__(self, "pos", tuple(sorted({tag.upper() for tag in _sorted_words("pos", self.pos)})))
        if unknown := set(self.pos) - POS_TAGS:
            raise ValueError(f"Unknown parts of speech {sorted(unknown)}. Choose among {', '.join(sorted(POS_TAGS))}.")
        for name in ("lemmatize", "numbers", "compounds"):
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
        for pieces, text in zip(self.pieces(texts), again, strict=True):
            spans: list[tuple[int, int, str]] = []
            forms = (form for piece in pieces for form in split_forms(text_of(piece)))
            end = 0
            for form, word in zip(forms, self._words(pieces, None), strict=True):
                start = text.index(form, end)
                end = start + len(form)
                if word is CONTINUED:
                    spans[-1] = (spans[-1][0], end, spans[-1][2])
                elif type(word) is str:
                    spans.append((start, end, word))
            yield spans

    def normalise(self, entries: Iterable[str]) -> list[str | None]:
        """The token that each dictionary entry gives in a text, or None for a stop word or a whole sentence."""
        if self.morphology:
            return list(map(self.analysis.normalise, entries))
        known, tokens = self._phrase_keys
        keys = (known[entry] if entry in known else self._key(self._entry_words(entry)) for entry in entries)
        return [tokens.get(key, key) or None for key in keys]

    def analyses(self, tokens: Iterable[str], concepts: "ConceptMap | None" = None) -> "ConceptMap":
        """With `morphology`: the tokens' candidate lemmas, added to `concepts`, to give to a model."""
        if not self.morphology:
            raise ValueError("The tokens have no candidate lemmas. Set the option morphology.")
        return self.analysis.concepts(tokens, concepts)

    def pieces(self, texts: Iterable[str]) -> Iterator[Sequence[Piece]]:
        """Split each text, and tag it if the options need that."""
        if self.pipeline:
            return tag_texts(self._nlp, _checked(texts))
        if self.needs_tags and not self.rules.has_tagger and not self.morphology:
            raise ValueError(
                f"Parts of speech and compounds in {self.language!r} need a trained spaCy pipeline. Use one, as in "
                "pipeline='en_core_web_sm' or --pipeline en=en_core_web_sm, or set the option for other languages only."
            )
        return (self.rules.pieces(text, self.needs_tags) for text in _checked(texts))

    def tokens_of(self, pieces: Sequence[Piece], parts: Parts | None = None) -> list[str]:
        """The tokens of a text that is already split."""
        return only_tokens(self._words(pieces, parts))

    def rejoin(self, words: Sequence[str]) -> list[str]:
        """The tokens for the `parts` of a phrase that this preparation does not join."""
        joined = list(words)
        (self.analysis if self.morphology else self._phrases).join(joined)
        return only_tokens(joined)

    def limited_to(self, vocabulary: Collection[str], parts: Parts) -> "Preparation":
        """A copy that joins only the phrases and compounds that `vocabulary` has, so that others count as words."""
        if self.rules.lexicon_segments:
            return self
        if self.morphology:
            return self.analysis.limited_to(vocabulary, parts)
        keys, tokens = self._phrase_keys
        joined = {token for token in parts if token in vocabulary}
        phrases = {entry: tokens[key] for entry, key in keys.items() if tokens.get(key) in joined}
        compounds = [" ".join(parts[token]) for token in joined.difference(phrases.values())]
        return replace(self, phrases=[*phrases, *compounds], compounds=False)

    def to_config(self) -> dict[str, Any]:
        """The options as JSON values. The stop words are spelled out, so a new spaCy does not change a saved model."""
        config = {option.name: getattr(self, option.name) for option in fields(self)}
        config["stop_words"], config["morphology"] = self._listed_stop_words, analysers.to_config(self.morphology)
        return {name: list(value) if isinstance(value, tuple) else value for name, value in config.items()}

    @classmethod
    def from_config(cls, config: Mapping[str, Any]) -> "Preparation":
        """The inverse of `to_config`. Nothing is imported or loaded before the first text."""
        try:
            return cls(**config)
        except TypeError as error:
            raise ValueError(f"The stored text preparation is damaged or from a newer version: {error}.") from error

    def __reduce__(self) -> tuple[Any, ...]:
        # Segmenters cannot be pickled, and caches need not be.
        return Preparation.from_config, (self.to_config() | {"morphology": self.morphology},)

    @cached_property
    def analysis(self) -> Morphology:
        return Morphology(self, [*self._listed_stop_words, *self.extra_stop_words])

    @cached_property
    def rules(self) -> Rules:
        return rules_for(self.language)

    @property
    def needs_tags(self) -> bool:
        return bool(self.pos) or self.compounds

    @cached_property
    def _nlp(self) -> "Language":
        return load_pipeline(str(self.pipeline), self.rules.code)

    @cached_property
    def _listed_stop_words(self) -> tuple[str, ...]:
        return tuple(sorted(self.rules.stop_words()) if self.stop_words is None else self.stop_words)

    @cached_property
    def _lexicon(self) -> Lexicon:
        stop_words = [*self._listed_stop_words, *self.extra_stop_words]
        return Lexicon(self.rules, stop_words, lemmatize=self.lemmatize, numbers=self.numbers, pos=self.pos)

    @cached_property
    def _phrase_keys(self) -> tuple[dict[str, str], dict[str, str]]:
        """Each phrase's key, which is its lemmas, and each key's token, which is its shortest phrase as written."""
        rules, stop_words, as_written = self.rules, self._lexicon.stop_words, {}
        keys = {entry: "" if word in stop_words else word for entry, word in rules.plain_words(self.phrases).items()}
        tokens = {key: key for key in keys.values() if key}
        for entry in sorted(filterfalse(keys.__contains__, self.phrases), key=len):
            words = self._entry_words(entry)
            key = keys[entry] = self._key(words)
            if not key or key in tokens:
                continue
            if rules.joiner not in key:
                if rules.lexicon_segments:
                    tokens[key] = key
            elif len(words) == 1:
                tokens[key] = key
            else:
                forms = [form for piece in rules.entry_pieces(entry) for form in split_forms(text_of(piece))]
                tokens[key] = token = rules.phrase(rules.spell(form) for form in forms[self._core(words)])
                as_written[token] = token  # A tagger leaves the words of a name as they are.
        return keys, as_written | tokens

    @cached_property
    def _phrases(self) -> Phrases:
        return self.rules.phrases(self._phrase_keys[1])

    def _entry_words(self, entry: str) -> list[str]:
        return self._lexicon.words(self.rules.entry_pieces(entry))

    def _core(self, words: list[str]) -> slice:
        """An entry without the stop words around it: `to run`, `the Alps`."""
        places = [place for place, word in enumerate(words) if type(word) is not Stop]
        if places and self.rules.stop_edges:
            places = [place for place, word in enumerate(words) if word is not BOUNDARY]
        return slice(places[0], places[-1] + 1) if places else slice(0)

    def _key(self, words: list[str]) -> str:
        if len(words) == 1:
            return "" if type(words[0]) is Stop else str(words[0])
        core = words[self._core(words)]
        return str(self.rules.joiner.join(core)) if len(core) <= MAX_PHRASE_WORDS and all(core) else ""

    def _words(self, pieces: Sequence[Piece], parts: Parts | None) -> list[str]:
        if self.morphology:
            return self.analysis.words(pieces, parts)
        words = self._lexicon.words(pieces)
        self._phrases.join(words, parts)
        if self.compounds:
            self._join_compounds(words, pieces, parts)
        return words

    def _join_compounds(self, words: list[str], pieces: Sequence[Piece], parts: Parts | None) -> None:
        tags = [piece.pos if isinstance(piece, Tagged) else "" for piece in pieces for _ in self._lexicon[piece]]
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


def _sorted_words(name: str, words: Iterable[str]) -> tuple[str, ...]:
    listed = None if isinstance(words, str) or not isinstance(words, Iterable) else list(words)
    if listed is None or not all(isinstance(word, str) for word in listed):
        raise ValueError(f"{name} must be a list of strings, not {words!r:.60}.")
    return tuple(dict.fromkeys(sorted(listed)))


def _checked(texts: Iterable[str]) -> Iterator[str]:
    if isinstance(texts, str):
        raise ValueError("Expected a list of texts but got one string. Put it in a list: [text].")
    for number, text in enumerate(texts):
        if not isinstance(text, str):
            raise ValueError(f"Text number {number} is {text!r:.60}, not a string. Give '' for an empty document.")
        yield text
