"""The rules for a language written with spaces, which other languages adjust."""

import pkgutil
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property

from ..phrases import Phrases
from ..spelling import spell
from ..words import Piece


class Rules:
    """How one language is split, spelled and lemmatised. Nothing is loaded before it is used."""

    joiner = "_"  # Between the words of a phrase.
    has_tagger = False
    lexicon_segments = False  # Whether the dictionary is what finds the words of a text.
    stop_edges = False

    def __init__(self, code: str, lemma_code: str | None = None, content_words: str = "") -> None:
        self.code = code
        self._lemma_code = lemma_code or code
        self._content_words = content_words

    def pieces(self, text: str, tagged: bool = False) -> Sequence[Piece]:
        """Parts of `text`, in order, that are short and recur, so that their analysis can be cached."""
        return text.split()

    def entry_pieces(self, entry: str) -> Sequence[Piece]:
        """The same for a dictionary entry."""
        return self.pieces(entry)

    def plain_words(self, entries: Iterable[str]) -> dict[str, str]:
        """The spelling of those entries that are one word and need no analysis, if that is quick to find for many."""
        return {}

    def spell(self, form: str) -> str:
        return spell(form)

    def lemma(self, word: str) -> str:
        """The lemma of a spelled word. It never depends on letter case, so texts and dictionaries agree."""
        lemma = self.look_up(word)
        return self.spell(lemma) if lemma else word

    def look_up(self, word: str) -> str | None:
        return self._lemmatizer(word)

    def stop_words(self) -> set[str]:
        """spaCy's stop words, less those that often carry a topic."""
        import spacy.lang

        if self.code not in {module.name for module in pkgutil.iter_modules(spacy.lang.__path__) if module.ispkg}:
            return set()
        return set(spacy.util.get_lang_class(self.code).Defaults.stop_words) - set(self._content_words.split())

    def phrase(self, words: Iterable[str]) -> str:
        """How a phrase is shown."""
        return self.joiner.join(words)

    def phrases(self, tokens: Mapping[str, str]) -> Phrases:
        return Phrases(tokens, self.joiner, self.stop_edges)

    @cached_property
    def _lemmatizer(self) -> Callable[[str], str | None]:
        from simplemma.strategies import DefaultStrategy
        from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

        if self._lemma_code not in SUPPORTED_LANGUAGES:
            return lambda word: None
        get_lemma = DefaultStrategy().get_lemma
        return lambda word: get_lemma(word, self._lemma_code)
